// Import, export, compare and restore. The server does the work, and says what there is to ask.
import { basename, extname } from "node:path";
import {
  commands,
  Disposable,
  env,
  extensions,
  type LogOutputChannel,
  Uri,
  ViewColumn,
  window,
  workspace,
} from "vscode";
import { MessageType } from "vscode-languageclient/node";
import { showWhole } from "./messages";
import { type Answer, converse } from "./questions";
import { Reports } from "./reports";
import type { Server } from "./server";
import { bringToFront, songToActOn } from "./songs";

/** The Explorer's menu is the one list of the formats here, and a test holds it to the server's. */
function importableExtensions(): string[] {
  const { contributes } = extensions.getExtension("descant.descant")?.packageJSON ?? {};
  const menu: { command: string; when: string }[] = contributes.menus["explorer/context"];
  const item = menu.find((each) => each.command === "descant.importFile");
  return item?.when.match(/\((.*)\)/)?.[1]?.split("|") ?? [];
}

async function fileToImport(): Promise<Uri | undefined> {
  const chosen = await window.showOpenDialog({
    title: "Import as a Song",
    openLabel: "Import",
    filters: { "Projects, scores and lyrics": importableExtensions(), "All files": ["*"] },
  });
  return chosen?.[0];
}

export function registerFileCommands(server: Server, log: LogOutputChannel): Disposable {
  const reports = new Reports();
  const tell = (message: string, ...titles: string[]) =>
    showWhole(
      log,
      MessageType.Info,
      message,
      titles.map((title) => ({ title })),
    );

  async function importFile(clicked: unknown): Promise<void> {
    const file = clicked instanceof Uri ? clicked : await fileToImport();
    const answer = file && (await converse(server, "descant.import", file));
    if (!answer?.uri) return;
    const song = await workspace.openTextDocument(Uri.parse(answer.uri));
    await window.showTextDocument(song, { preview: false, viewColumn: ViewColumn.One });
    if (answer.inBuffer) await song.save();
    if (answer.remarks.length === 0) void tell(answer.message);
    else reports.show(`Import of ${basename(file?.fsPath ?? "")}`, answer);
  }

  async function exportSong(song: Uri): Promise<void> {
    const answer = await converse(server, "descant.export", song);
    if (answer?.uri) void offerToOpen(Uri.parse(answer.uri), answer);
  }

  async function offerToOpen(file: Uri, answer: Answer): Promise<void> {
    const title = `Export of ${basename(file.fsPath)}`;
    if (answer.remarks.length > 0) reports.show(title, answer);
    const chosen = await tell(answer.message, "Open", "Show in Folder");
    if (chosen?.title === "Open") await open(server, file);
    else if (chosen) {
      await commands.executeCommand(env.remoteName ? "revealInExplorer" : "revealFileInOS", file);
    }
  }

  async function compare(song: Uri): Promise<void> {
    const answer = await converse(server, "descant.compare", song);
    if (!answer) return;
    if (answer.earlier) await reports.showChanges(answer.earlier, song);
    if (answer.differences?.length || answer.remarks.length > 0) {
      reports.show(`Differences: ${basename(song.fsPath)}`, answer);
    } else void tell(answer.message);
  }

  async function restore(song: Uri): Promise<void> {
    const answer = await converse(server, "descant.restore", song);
    if (!answer) return;
    if (answer.inBuffer) await bringToFront(song);
    void tell([answer.message, ...answer.remarks].join(" "));
  }

  const onSong = (act: (song: Uri) => Promise<void>) => async (clicked: unknown) => {
    const song = await songToActOn(clicked);
    if (song) await act(song.uri);
  };

  return Disposable.from(
    reports,
    commands.registerCommand("descant.importFile", importFile),
    commands.registerCommand("descant.exportSong", onSong(exportSong)),
    commands.registerCommand("descant.compareSong", onSong(compare)),
    commands.registerCommand("descant.restoreSong", onSong(restore)),
  );
}

const SHOWN_BY_VS_CODE = [".png", ".lrc", ".srt"];

/** In the system's program for it, unless VS Code shows it well or it is on another machine. */
async function open(server: Server, file: Uri): Promise<void> {
  const kind = extname(file.fsPath).toLowerCase();
  if (env.remoteName && kind === ".html") await showPage(file);
  else if (env.remoteName || SHOWN_BY_VS_CODE.includes(kind)) {
    await commands.executeCommand("vscode.open", file, ViewColumn.Beside);
  } else await converse(server, "descant.openExport", file);
}

/** VS Code itself would show the page's source. */
async function showPage(file: Uri): Promise<void> {
  const page = new TextDecoder().decode(await workspace.fs.readFile(file));
  const options = { enableScripts: true, localResourceRoots: [] };
  const title = basename(file.fsPath);
  window.createWebviewPanel("descant.page", title, ViewColumn.Beside, options).webview.html = page;
}
