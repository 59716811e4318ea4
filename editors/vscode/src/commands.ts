// The palette's commands. `descant.build` and `descant.open` are the server's own ids.
import {
  commands,
  Disposable,
  type LogOutputChannel,
  type TextDocument,
  Uri,
  window,
  workspace,
} from "vscode";
import { ExecuteCommandRequest } from "vscode-languageclient/node";
import { isSong } from "./client";
import type { Server } from "./server";

/** Menus pass the file that was clicked; the palette and keys pass nothing. */
export async function songToActOn(clicked: unknown): Promise<TextDocument | undefined> {
  const song =
    clicked instanceof Uri
      ? await workspace.openTextDocument(clicked)
      : (window.activeTextEditor?.document ?? onlySongInSight());
  if (song && isSong(song)) return song;
  void window.showInformationMessage("Open a .song file first.");
  return undefined;
}

/** For when the focus is in no text, but in the walkthrough or a panel beside the song. */
function onlySongInSight(): TextDocument | undefined {
  const songs = new Set(window.visibleTextEditors.map(({ document }) => document).filter(isSong));
  return songs.size === 1 ? [...songs][0] : undefined;
}

export function registerCommands(server: Server, log: LogOutputChannel): Disposable {
  const onSong =
    (command: string, ...options: object[]) =>
    async (clicked: unknown) => {
      const song = await songToActOn(clicked);
      if (!song) return undefined;
      const client = await server.running();
      // The server shows the outcome itself.
      return client?.sendRequest(ExecuteCommandRequest.type, {
        command,
        arguments: [client.code2ProtocolConverter.asUri(song.uri), ...options],
      });
    };

  return Disposable.from(
    commands.registerCommand("descant.buildSong", onSong("descant.build")),
    commands.registerCommand("descant.forceBuildSong", onSong("descant.build", { force: true })),
    commands.registerCommand("descant.openSong", onSong("descant.open")),
    commands.registerCommand("descant.pullSong", onSong("descant.pull")),
    commands.registerCommand("descant.restartServer", () => server.restart()),
    commands.registerCommand("descant.showLog", () => log.show()),
  );
}
