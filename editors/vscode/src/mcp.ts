// Offers `descant mcp` to the editor's AI assistant, confined to the workspace's folders.
import * as vscode from "vscode";
import { localFolders } from "./program";
import type { Setup } from "./setup/setup";

/** What VS Code 1.101 added. The typings are those of the oldest supported version. */
interface McpApi {
  McpStdioServerDefinition?: new (label: string, command: string, args: string[]) => object;
  lm?: {
    registerMcpServerDefinitionProvider?(
      id: string,
      provider: {
        onDidChangeMcpServerDefinitions: vscode.Event<void>;
        provideMcpServerDefinitions(): object[];
      },
    ): vscode.Disposable;
  };
}

export function registerMcpServer(setup: Setup, changed: vscode.Event<void>): vscode.Disposable {
  const { lm, McpStdioServerDefinition } = vscode as McpApi;
  if (!lm?.registerMcpServerDefinitionProvider || !McpStdioServerDefinition) {
    return vscode.Disposable.from();
  }
  return lm.registerMcpServerDefinitionProvider("descant", {
    onDidChangeMcpServerDefinitions: changed,
    provideMcpServerDefinitions() {
      const program = setup.program();
      const roots = localFolders().flatMap((folder) => ["--root", folder]);
      if (!vscode.workspace.isTrusted || program === undefined || roots.length === 0) return [];
      return [new McpStdioServerDefinition("Descant", program, ["mcp", ...roots])];
    },
  });
}
