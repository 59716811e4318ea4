// New Song. `descant new` writes it, so that there is one first song for every front end.
import { execFile } from "node:child_process";
import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { commands, type Disposable, type LogOutputChannel, Uri, window } from "vscode";
import { MessageType } from "vscode-languageclient/node";
import { showWhole } from "./messages";
import { localFolders } from "./program";
import type { Setup } from "./setup/setup";

export function registerNewSong(setup: Setup, log: LogOutputChannel): Disposable {
  return commands.registerCommand("descant.newSong", async () => {
    const program = setup.program() ?? (await setup.offer());
    if (!program) return;
    const chosen = await window.showSaveDialog({
      title: "New Song",
      saveLabel: "Create",
      defaultUri: Uri.file(freeName()),
      filters: { Songs: ["song"] },
    });
    if (!chosen) return;
    const path = /\.song$/i.test(chosen.fsPath) ? chosen.fsPath : `${chosen.fsPath}.song`;
    try {
      const env = { ...process.env, PYTHONUTF8: "1" };
      await promisify(execFile)(program, ["new", path], { env, windowsHide: true });
    } catch (error) {
      const { stderr, message } = error as Error & { stderr?: string };
      const why = (stderr || message).trim().replace(/^error: /, "");
      void showWhole(log, MessageType.Error, `No song was made: ${why}`);
      return;
    }
    await window.showTextDocument(Uri.file(path), { preview: false });
  });
}

function freeName(): string {
  const folder = [...localFolders(), join(homedir(), "Music")].find(existsSync) ?? homedir();
  for (let number = 1; ; number++) {
    const path = join(folder, number === 1 ? "My Song.song" : `My Song ${number}.song`);
    if (!existsSync(path)) return path;
  }
}
