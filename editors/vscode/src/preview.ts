// The one panel beside the text: opens it, and takes it back after the window has reloaded.
import { type Disposable, EventEmitter, Uri, ViewColumn, type WebviewPanel, window } from "vscode";
import { State } from "vscode-languageclient/node";
import { Panel } from "./panel";
import type { PanelState, Part } from "./protocol";
import type { Server } from "./server";
import { letRollNameItsSong } from "./songs";

const VIEW_TYPE = "descant.preview";

export class Preview implements Disposable {
  private panel: Panel | undefined;
  private readonly restoring: Disposable;
  private readonly playingChanged = new EventEmitter<boolean>();
  readonly onDidChangePlaying = this.playingChanged.event;

  constructor(
    private readonly server: Server,
    private readonly assets: Uri,
  ) {
    letRollNameItsSong(() => (this.panel?.view.active ? this.panel.song.uri : undefined));
    // A server that has just started may be another version of Descant, with another page.
    server.prepareClients((client) => {
      client.onDidChangeState(({ newState }) => newState === State.Running && this.panel?.load());
    });
    this.restoring = window.registerWebviewPanelSerializer(VIEW_TYPE, {
      deserializeWebviewPanel: async (view, state: PanelState | undefined) => {
        // A tab is restored only once it is in sight, and another may have been opened by then.
        const song = this.panel?.song.uri ?? (state?.song ? Uri.parse(state.song) : undefined);
        this.panel?.view.dispose();
        if (song) this.adopt(view, song);
        else view.dispose();
      },
    });
  }

  open(song: Uri): void {
    if (this.panel) {
      this.panel.view.reveal(undefined, true);
      this.panel.show(song);
      return;
    }
    const place = { viewColumn: ViewColumn.Beside, preserveFocus: true };
    // Kept while hidden, so that the song plays on.
    const kept = { retainContextWhenHidden: true };
    this.adopt(window.createWebviewPanel(VIEW_TYPE, "Preview", place, kept), song);
  }

  shows(uri: string): boolean {
    return this.panel?.shows(uri) === true;
  }

  play(part: Part): void {
    this.panel?.play(part);
  }

  stop(): void {
    this.panel?.stop();
  }

  /** The panel's tab is left to VS Code, which brings it back with the window. */
  dispose(): void {
    this.restoring.dispose();
    this.playingChanged.dispose();
  }

  private adopt(view: WebviewPanel, song: Uri): void {
    const onPlaying = (isPlaying: boolean) => this.playingChanged.fire(isPlaying);
    this.panel = new Panel(view, song, this.server, this.assets, onPlaying);
    view.onDidDispose(() => {
      this.panel = undefined;
    });
  }
}
