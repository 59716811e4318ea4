// Reopens a song in another encoding, for the server's quick fix.
import { commands, type Disposable, Uri, window, workspace } from "vscode";

const NAMES: Record<string, string> = { cp932: "shiftjis", cp949: "euckr", cp950: "cp950" };

/** VS Code's name for one of Python's codecs. */
function encodingOf(codec: string): string {
  return NAMES[codec] ?? codec.replace(/^cp/, "windows").replaceAll(/[-_]/g, "");
}

async function reopen(address: string, codec: string): Promise<void> {
  const song = await workspace.openTextDocument(Uri.parse(address));
  // VS Code's own list asks before it drops unsaved text, and is the only way before 1.100.
  if (song.isDirty || !("encoding" in song)) {
    await window.showTextDocument(song);
    await commands.executeCommand("workbench.action.editor.changeEncoding");
    return;
  }
  const openIn = workspace.openTextDocument as (uri: Uri, options: object) => Thenable<unknown>;
  await openIn(song.uri, { encoding: encodingOf(codec) });
}

export function registerReopening(): Disposable {
  return commands.registerCommand("descant.reopenInEncoding", reopen);
}
