// The palette's way to the server's list of keys.
import { commands, type Disposable, window } from "vscode";
import { bringToFront, songToActOn } from "./songs";

export function registerTransposing(): Disposable {
  return commands.registerCommand("descant.transpose", async (clicked: unknown) => {
    const song = await songToActOn(clicked);
    if (!song) return;
    if (window.activeTextEditor?.document !== song) await bringToFront(song.uri);
    const list = { kind: "refactor.rewrite.transpose", apply: "never" };
    await commands.executeCommand("editor.action.codeAction", list);
  });
}
