// Shows what is too long for a notice: an answer in full, and a song beside an earlier text of it.
import { basename } from "node:path";
import { commands, Uri, ViewColumn, type WebviewPanel, window, workspace } from "vscode";
import type { Answer } from "./questions";

const SCHEME = "descant-earlier";
const STYLE = `body { max-width: 46em; line-height: 1.5; overflow-wrap: anywhere }
  h1 { font-size: 1.15em } ul { padding-left: 1.3em } li { margin: 0.5em 0 }
  .aside { color: var(--vscode-descriptionForeground) }`;

function escaped(text: string): string {
  return text.replace(/[&<>"]/g, (sign) => `&#${sign.charCodeAt(0)};`);
}

function page({ message, remarks, differences }: Answer): string {
  const items = (differences ?? remarks).map((line) => `<li>${escaped(line)}</li>`);
  const asides = differences ? remarks.map((line) => `<p class="aside">${escaped(line)}</p>`) : [];
  return `<!doctype html><html lang="en"><meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
    <style>${STYLE}</style>
    <h1>${escaped(message)}</h1>${asides.join("")}<ul>${items.join("")}</ul></html>`;
}

export class Reports {
  private panel: WebviewPanel | undefined;
  private shown = 0;
  private readonly texts = new Map<string, string>();
  private readonly subscriptions = [
    workspace.registerTextDocumentContentProvider(SCHEME, {
      provideTextDocumentContent: (uri) => this.texts.get(uri.query),
    }),
    workspace.onDidCloseTextDocument(({ uri }) => {
      if (uri.scheme === SCHEME) this.texts.delete(uri.query);
    }),
  ];

  /** In one panel beside the song, which keeps the keyboard. */
  show(title: string, answer: Answer): void {
    if (!this.panel) {
      const place = { viewColumn: ViewColumn.Beside, preserveFocus: true };
      this.panel = window.createWebviewPanel("descant.report", title, place, {
        enableFindWidget: true,
        localResourceRoots: [],
      });
      this.panel.onDidDispose(() => {
        this.panel = undefined;
      });
    }
    this.panel.title = title;
    this.panel.webview.html = page(answer);
    this.panel.reveal(undefined, true);
  }

  /** The song's side of the view is the song itself, so a single change can be taken back there. */
  async showChanges(earlier: { title: string; text: string }, song: Uri): Promise<void> {
    const query = String(++this.shown);
    this.texts.set(query, earlier.text);
    const then = Uri.from({ scheme: SCHEME, path: song.path, query });
    const title = `${earlier.title} ↔ ${basename(song.fsPath)}`;
    await commands.executeCommand("vscode.diff", then, song, title);
  }

  dispose(): void {
    this.panel?.dispose();
    for (const each of this.subscriptions) each.dispose();
  }
}
