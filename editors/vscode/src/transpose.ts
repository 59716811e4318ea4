// The palette's way to the server's list of keys.
import { commands, type Disposable, window } from "vscode";
import { songToActOn } from "./commands";

export function registerTransposing(): Disposable {
  return commands.registerCommand("descant.transpose", async (clicked: unknown) => {
    const song = await songToActOn(clicked);
    if (!song) return;
    if (window.activeTextEditor?.document !== song) await window.showTextDocument(song);
    const list = { kind: "refactor.rewrite.transpose", apply: "never" };
    await commands.executeCommand("editor.action.codeAction", list);
  });
}
