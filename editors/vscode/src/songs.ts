// Which song a command is meant for, wherever the focus is.
import { TabInputText, type TextDocument, Uri, window, workspace } from "vscode";
import { isSong } from "./client";

/** What VS Code passes as the file, from a button in a panel's title bar. */
const PANEL_SCHEME = "webview-panel";

let songOfActiveRoll: () => Uri | undefined = () => undefined;

export function letRollNameItsSong(song: () => Uri | undefined): void {
  songOfActiveRoll = song;
}

/** Menus pass the file that was clicked; the palette and keys pass nothing. */
export async function songToActOn(clicked: unknown): Promise<TextDocument | undefined> {
  const isFile = clicked instanceof Uri && clicked.scheme !== PANEL_SCHEME;
  const named = isFile ? clicked : (songOfActiveRoll() ?? window.activeTextEditor?.document.uri);
  const [uri, ...others] = named ? [named] : likelySongs();
  if (others.length) {
    void window.showInformationMessage("Click in the song that you mean first.");
    return undefined;
  }
  const song = uri && (await workspace.openTextDocument(uri));
  if (song && isSong(song)) return song;
  void window.showInformationMessage("Open a .song file first.");
  return undefined;
}

/** Gives the song the focus where it has a tab, so that it does not cover the roll. */
export async function bringToFront(song: Uri): Promise<void> {
  const tabs = textTabs().filter(({ uri }) => uri.toString() === song.toString());
  const tab = tabs.find(({ group }) => group.isActive) ?? tabs[0];
  await window.showTextDocument(song, { viewColumn: tab?.group.viewColumn, preview: false });
}

/** For when the focus is in no text, but in the walkthrough, which may also cover the song. */
function likelySongs(): Uri[] {
  const inSight = window.visibleTextEditors.map(({ document }) => document).filter(isSong);
  const behind = textTabs().filter(({ uri }) => /\.song$/i.test(uri.path));
  const songs = inSight.length ? inSight : behind;
  return [...new Map(songs.map(({ uri }) => [uri.toString(), uri])).values()];
}

function textTabs() {
  return window.tabGroups.all
    .flatMap(({ tabs }) => tabs)
    .flatMap(({ input, group }) =>
      input instanceof TabInputText ? { uri: input.uri, group } : [],
    );
}
