// Sends a command to a server that may be of an earlier release than the extension.
import { ExecuteCommandRequest, type LanguageClient } from "vscode-languageclient/node";

export const TOO_OLD =
  "The descant program on this computer is older than this extension, and can't do this. " +
  "Update it, then run “Descant: Restart Language Server”. " +
  "“Descant: Show Log” says which program is in use.";

export async function execute<T>(client: LanguageClient, command: string, args: unknown[]) {
  const known = client.initializeResult?.capabilities.executeCommandProvider?.commands;
  if (!known?.includes(command)) throw new Error(TOO_OLD);
  return (await client.sendRequest(ExecuteCommandRequest.type, { command, arguments: args })) as T;
}
