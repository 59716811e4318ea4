// One open panel: carries the page's questions to the server, and the editor's events to the page.

import { type Uri, type WebviewPanel, window, workspace } from "vscode";
import { ErrorCodes, ResponseError } from "vscode-languageclient/node";
import { isSong } from "./client";
import { TOO_OLD } from "./execute";
import { panelHtml } from "./panelHtml";
import {
  type Answer,
  type FromPanel,
  LIVE,
  PAGE,
  type Page,
  type Part,
  type Question,
  type ToPanel,
} from "./protocol";
import type { Server } from "./server";
import { ShownSong } from "./shownSong";

const TYPING_PAUSE = 150;
const NOT_RUNNING =
  "Descant is not running, so there is no roll. “Descant: Restart Language Server” starts it.";
const FAILED = "That failed. “Descant: Show Log” may say why.";

export class Panel {
  song: ShownSong;
  private content: Page | string | undefined;
  private isReady = false;
  private isPlaying = false;
  private isClosed = false;
  /** Whether the server's sound is still the page's. It makes only one at a time. */
  private ownsSound = false;
  /** What is to be played once the page has loaded. */
  private awaitedPart: Part | undefined;
  private typing: NodeJS.Timeout | undefined;

  constructor(
    readonly view: WebviewPanel,
    song: Uri,
    private readonly server: Server,
    private readonly assets: Uri,
    private readonly onPlaying: (isPlaying: boolean) => void,
  ) {
    this.song = this.named(song);
    view.webview.options = { enableScripts: true, localResourceRoots: [assets] };
    let wasVisible = view.visible;
    const songFiles = workspace.createFileSystemWatcher("**/*.song", false, true);
    const listeners = [
      view.webview.onDidReceiveMessage((message: FromPanel) => this.receive(message)),
      view.onDidChangeViewState(() => {
        if (view.visible && !wasVisible) this.redraw();
        wasVisible = view.visible;
      }),
      workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
        if (this.song.isAt(document.uri) && contentChanges.length) this.redrawSoon();
      }),
      workspace.onDidCloseTextDocument(({ uri }) => this.song.isAt(uri) && this.redrawSoon()),
      // A song with no tab may be deleted or put back, and no document then tells of it.
      songFiles,
      songFiles.onDidDelete((uri) => this.song.isAt(uri) && this.redrawSoon()),
      songFiles.onDidCreate((uri) => this.song.isAt(uri) && this.redrawSoon()),
      workspace.onDidRenameFiles(({ files }) => {
        const renamed = files.find(({ oldUri }) => this.song.isAt(oldUri));
        if (renamed) this.show(renamed.newUri);
      }),
      window.onDidChangeTextEditorSelection(() => this.followCursor()),
      window.onDidChangeActiveTextEditor((editor) => {
        if (!editor) return;
        this.song.removeOutline();
        if (isSong(editor.document)) this.show(editor.document.uri);
      }),
    ];
    view.onDidDispose(() => {
      this.isClosed = true;
      for (const listener of listeners) listener.dispose();
      clearTimeout(this.typing);
      this.song.removeOutline();
      this.notePlaying(false);
    });
    void this.load();
  }

  /** Whether the song's roll is in sight, or on its way. */
  shows(uri: string): boolean {
    return this.view.visible && this.song.isAt(uri) && typeof this.content !== "string";
  }

  show(song: Uri): void {
    if (this.song.isAt(song)) return;
    this.stop();
    this.song = this.named(song);
    this.post({ kind: "showing", song: song.toString() });
    this.followCursor();
  }

  play(part: Part): void {
    if (this.isReady) this.post({ kind: "play", part });
    else this.awaitedPart = part;
  }

  stop(): void {
    this.awaitedPart = undefined;
    this.ownsSound = false;
    this.post({ kind: "stop" });
  }

  /** Gets the page from the server. One that is showing already stays, with its selection. */
  async load(): Promise<void> {
    const content = await this.fetchPage();
    if (this.isClosed) return;
    if (JSON.stringify(content) === JSON.stringify(this.content)) return this.redraw();
    this.content = content;
    this.isReady = false;
    this.notePlaying(false);
    if (typeof content === "string") this.awaitedPart = undefined;
    this.view.webview.html = panelHtml(this.view.webview, this.assets, content);
  }

  private async fetchPage(): Promise<Page | string> {
    const client = await this.server.running();
    try {
      return client ? await client.sendRequest<Page>(PAGE, {}) : NOT_RUNNING;
    } catch (error) {
      const isUnknown = error instanceof ResponseError && error.code === ErrorCodes.MethodNotFound;
      return isUnknown ? TOO_OLD : NOT_RUNNING;
    }
  }

  private named(uri: Uri): ShownSong {
    const song = new ShownSong(uri, this.view);
    this.view.title = `Preview ${song.name}`;
    return song;
  }

  private async receive(message: FromPanel): Promise<void> {
    if (message.kind === "ready") {
      this.isReady = true;
      this.notePlaying(false);
      this.post({ kind: "showing", song: this.song.uri.toString() });
      this.followCursor();
      if (this.awaitedPart) this.play(this.awaitedPart);
      this.awaitedPart = undefined;
    } else if (message.kind === "ask") {
      const answer = await this.answer(message.question).catch((problem: Error) => ({
        error: problem.message,
      }));
      this.post({ kind: "answer", id: message.id, answer });
    } else if (message.kind === "playing") {
      this.notePlaying(message.isPlaying);
    } else {
      await workspace.textDocuments.find(({ uri }) => this.song.isAt(uri))?.save();
    }
  }

  private async answer({ method, params }: Question): Promise<Answer> {
    const { song } = this;
    if (method === "undo") {
      await song.undo(params.redo === true);
      this.redraw();
      return {};
    }
    if (method === "audio") this.ownsSound = true;
    if (method === "stop" && !this.ownsSound) return {};
    const document = await song.document();
    if (method === "gesture") await song.reopen();
    const client = await this.server.running();
    if (!client) return { error: NOT_RUNNING };
    const textDocument = client.code2ProtocolConverter.asTextDocumentIdentifier(document);
    const answer = await client
      .sendRequest<Answer>(LIVE, { textDocument, method, params })
      .catch((): Answer => ({ error: FAILED }));
    if (method === "reveal" && answer.range) {
      this.post({ kind: "cursor", position: answer.range.start });
      await song.reveal(answer.range);
    }
    return answer;
  }

  private redrawSoon(): void {
    this.song.removeOutline();
    clearTimeout(this.typing);
    this.typing = setTimeout(() => {
      this.redraw();
      this.followCursor();
    }, TYPING_PAUSE);
  }

  private redraw(): void {
    clearTimeout(this.typing);
    this.typing = undefined;
    if (this.view.visible || this.isPlaying) this.post({ kind: "changed" });
  }

  /** Only while the user is in the text: a gesture or an undo in the roll moves its cursor too. */
  private followCursor(): void {
    const editor = window.activeTextEditor;
    if (!editor || !this.song.isAt(editor.document.uri) || this.song.hasBorrowedFocus) return;
    if (this.typing || this.view.active || !this.view.visible) return;
    const { line, character } = editor.selection.start;
    this.post({ kind: "cursor", position: { line, character } });
  }

  private notePlaying(isPlaying: boolean): void {
    this.isPlaying = isPlaying;
    this.onPlaying(isPlaying);
  }

  private post(message: ToPanel): void {
    if (!this.isClosed) void this.view.webview.postMessage(message);
  }
}
