import { EventEmitter, type ExtensionContext, Uri, window, workspace } from "vscode";
import { isSong } from "./client";
import { registerCommands } from "./commands";
import { registerFileCommands } from "./files";
import { registerMcpServer } from "./mcp";
import { registerMoving } from "./moving";
import { registerNewSong } from "./newSong";
import { registerPlayback } from "./playback";
import { Preview } from "./preview";
import { onDidChangeSurroundings } from "./program";
import { registerReopening } from "./reopen";
import { Server } from "./server";
import { Extras } from "./setup/extras";
import { Setup } from "./setup/setup";
import { registerStatus } from "./setup/status";
import { registerTransposing } from "./transpose";
import { registerTemplate } from "./typing";

let server: Server | undefined;

export function activate(context: ExtensionContext): void {
  const log = window.createOutputChannel("Descant", { log: true });
  const programChanged = new EventEmitter<void>();
  const setup = new Setup(context, log);
  // A start may be the first sign that Descant has been installed.
  const songServer = new Server(log, setup, () => programChanged.fire());
  server = songServer;
  const extras = new Extras(setup, context.globalState);
  songServer.prepareClients((client) => extras.listenTo(client));
  const preview = new Preview(songServer, Uri.joinPath(context.extensionUri, "dist"));

  // The MCP provider also activates the extension, in windows that may never hold a song.
  let hasSeenSong = false;
  function startForFirstSong(): void {
    if (hasSeenSong) return;
    hasSeenSong = workspace.textDocuments.some(isSong);
    if (!hasSeenSong) return;
    void songServer.running();
    void setup.update();
  }

  function followProgram(): void {
    programChanged.fire();
    if (hasSeenSong) void songServer.running();
  }

  context.subscriptions.push(
    log,
    programChanged,
    registerCommands(songServer, log),
    preview,
    registerPlayback(songServer, preview),
    registerReopening(),
    registerMoving(songServer),
    registerTransposing(),
    registerTemplate(),
    setup,
    extras,
    registerNewSong(setup, log),
    registerStatus(setup, programChanged.event),
    registerFileCommands(songServer, log),
    registerMcpServer(setup, programChanged.event),
    workspace.onDidOpenTextDocument(startForFirstSong),
    onDidChangeSurroundings(followProgram),
    setup.onDidChange(followProgram),
  );
  startForFirstSong();
}

export function deactivate(): Promise<void> | undefined {
  return server?.stop();
}
