// Runs in the preview panel, and joins the server's page to the extension.
import type { Answer, FromPanel, PageEvent, PanelState, Question, ToPanel } from "../src/protocol";

declare function acquireVsCodeApi(): {
  postMessage(message: FromPanel): void;
  getState(): PanelState | undefined;
  setState(state: PanelState): void;
};
declare function mountLive(element: Element, host: object): void;

const DARK_THEMES = ["vscode-dark", "vscode-high-contrast"];

const extension = acquireVsCodeApi();
const listeners: ((event: PageEvent) => void)[] = [];
const unanswered = new Map<number, (answer: Answer) => void>();
let questions = 0;

function ask(method: string, params: Question["params"] = {}): Promise<Answer> {
  const id = ++questions;
  extension.postMessage({ kind: "ask", id, question: { method, params } });
  return new Promise((resolve) => unanswered.set(id, resolve));
}

function remember(change: PanelState): void {
  extension.setState({ ...extension.getState(), ...change });
}

function receive(message: ToPanel): void {
  if (message.kind === "answer") {
    unanswered.get(message.id)?.(message.answer);
    unanswered.delete(message.id);
  } else if (message.kind === "showing") {
    const before = extension.getState()?.song;
    remember({ song: message.song });
    if (before && before !== message.song) receive({ kind: "song" });
  } else {
    for (const listener of listeners) listener(message);
  }
}

function takeTheme(): void {
  const isDark = DARK_THEMES.includes(document.body.dataset.vscodeThemeKind ?? "");
  document.documentElement.dataset.theme = isDark ? "dark" : "light";
}

function routeKey(event: KeyboardEvent): void {
  const isCommand = (event.ctrlKey || event.metaKey) && !event.shiftKey && !event.altKey;
  if (isCommand && event.key.toLowerCase() === "s") {
    event.preventDefault();
    extension.postMessage({ kind: "save" });
  }
  // VS Code listens on the window, and would run its own command for a key that the roll used.
  if (event.defaultPrevented) event.stopPropagation();
}

/** VS Code's own Undo and Redo commands reach a panel only as this call. */
function routeUndo(): void {
  const inTextBox = document.execCommand.bind(document);
  document.execCommand = (command, ...rest) => {
    const isTyping = document.activeElement?.matches("input");
    if (isTyping || !["undo", "redo"].includes(command)) return inTextBox(command, ...rest);
    void ask("undo", { redo: command === "redo" });
    return true;
  };
}

takeTheme();
new MutationObserver(takeTheme).observe(document.body, {
  attributeFilter: ["data-vscode-theme-kind"],
});
addEventListener("message", ({ data }: MessageEvent<ToPanel>) => receive(data));
// Without the server's page there is only a message, but the song is still remembered.
const live = document.querySelector("#live");
if (live) {
  mountLive(live, {
    ask,
    listen: (listener: (event: PageEvent) => void) => listeners.push(listener),
    load: () => extension.getState()?.view,
    save: (view: unknown) => remember({ view }),
    onPlaying: (isPlaying: boolean) => extension.postMessage({ kind: "playing", isPlaying }),
  });
  // After the page's own listeners.
  document.addEventListener("keydown", routeKey);
  routeUndo();
}
extension.postMessage({ kind: "ready" });
