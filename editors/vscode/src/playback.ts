// Playing: in the panel if that shows the song, and otherwise by the server, if it has a device.
import { commands, Disposable, StatusBarAlignment, Uri, window } from "vscode";
import type { Preview } from "./preview";
import { type Part, PLAY, type Played, STOP } from "./protocol";
import type { Server } from "./server";
import { songToActOn } from "./songs";

export function registerPlayback(server: Server, preview: Preview): Disposable {
  const stopButton = window.createStatusBarItem("descant.stop", StatusBarAlignment.Left);
  stopButton.name = "Descant";
  stopButton.text = "$(debug-stop) Stop playing";
  stopButton.command = "descant.stopPlaying";
  const playing = { panel: false, server: false };
  function note(who: keyof typeof playing, isPlaying: boolean): void {
    playing[who] = isPlaying;
    if (playing.panel || playing.server) stopButton.show();
    else stopButton.hide();
  }

  let plays = 0;
  async function play(uri: string, part: Part = {}): Promise<void> {
    if (preview.shows(uri)) return preview.play(part);
    preview.stop();
    const turn = ++plays;
    note("server", true);
    // The server answers when the sound has ended, and shows any problem itself.
    const answer = (await server
      .execute(PLAY, uri, part, { canPlay: true })
      .finally(() => turn === plays && note("server", false))) as Played | undefined;
    if (!answer?.noDevice || turn !== plays) return;
    preview.open(Uri.parse(uri));
    preview.play(part);
  }

  async function stop(): Promise<void> {
    preview.stop();
    await server.execute(STOP);
  }

  server.takeOver(PLAY, (uri, part) => play(uri as string, part as Part | undefined));
  server.takeOver(STOP, stop);
  return Disposable.from(
    stopButton,
    preview.onDidChangePlaying((isPlaying) => note("panel", isPlaying)),
    commands.registerCommand("descant.stopPlaying", stop),
    commands.registerCommand("descant.playFromCursor", async () => {
      const song = await songToActOn(undefined);
      const cursor = window.activeTextEditor?.selection.start;
      if (!song || !cursor) return;
      await play(song.uri.toString(), {
        position: { line: cursor.line, character: cursor.character },
      });
    }),
    commands.registerCommand("descant.showPreview", async (clicked: unknown) => {
      const song = await songToActOn(clicked);
      if (!song) return;
      // The panel opens beside the focus, which from the walkthrough would be on top of the song.
      const editor = window.visibleTextEditors.find(({ document }) => document === song);
      if (!window.activeTextEditor) await window.showTextDocument(song, editor?.viewColumn);
      preview.open(song.uri);
    }),
  );
}
