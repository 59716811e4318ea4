import { EventEmitter, type ExtensionContext, Uri, window, workspace } from "vscode";
import { isSong } from "./client";
import { registerCommands } from "./commands";
import { registerMcpServer } from "./mcp";
import { registerPlayback } from "./playback";
import { Preview } from "./preview";
import { onDidChangeSurroundings } from "./program";
import { registerReopening } from "./reopen";
import { Server } from "./server";
import { registerTransposing } from "./transpose";

let server: Server | undefined;

export function activate(context: ExtensionContext): void {
  const log = window.createOutputChannel("Descant", { log: true });
  const programChanged = new EventEmitter<void>();
  // A start may be the first sign that Descant has been installed.
  const songServer = new Server(log, () => programChanged.fire());
  server = songServer;
  const preview = new Preview(songServer, Uri.joinPath(context.extensionUri, "dist"));

  // The MCP provider also activates the extension, in windows that may never hold a song.
  let hasSeenSong = false;
  function startForFirstSong(): void {
    if (hasSeenSong) return;
    hasSeenSong = workspace.textDocuments.some(isSong);
    if (hasSeenSong) void songServer.running();
  }

  context.subscriptions.push(
    log,
    programChanged,
    registerCommands(songServer, log),
    preview,
    registerPlayback(songServer, preview),
    registerReopening(),
    registerTransposing(),
    registerMcpServer(programChanged.event),
    workspace.onDidOpenTextDocument(startForFirstSong),
    onDidChangeSurroundings(() => {
      programChanged.fire();
      if (hasSeenSong) void songServer.running();
    }),
  );
  startForFirstSong();
}

export function deactivate(): Promise<void> | undefined {
  return server?.stop();
}
