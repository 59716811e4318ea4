// Has the server offer to take a project along when its song is renamed or moved in VS Code.
import { type Disposable, type Uri, workspace } from "vscode";
import type { Server } from "./server";

const SONG = /\.song$/i;

export function registerMoving(server: Server): Disposable {
  return workspace.onDidRenameFiles(async ({ files }) => {
    for (const { oldUri, newUri } of files) {
      if (!isSongFile(oldUri) || !isSongFile(newUri)) continue;
      if (!(await hasProject(oldUri)) && !(await hasProject(newUri))) continue;
      // A question may stay unanswered, and must not hold up the next one.
      void server.execute("descant.moveProject", newUri.toString(), { from: oldUri.toString() });
    }
  });
}

function isSongFile(uri: Uri): boolean {
  return uri.scheme === "file" && SONG.test(uri.path);
}

function hasProject(song: Uri): Thenable<boolean> {
  return workspace.fs.stat(song.with({ path: song.path.replace(SONG, ".svp") })).then(
    () => true,
    () => false,
  );
}
