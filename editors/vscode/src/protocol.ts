// What the server adds to the protocol, and what the extension and its panel say to each other.
export const PLAY = "descant.play";
export const STOP = "descant.stop";
export const PAGE = "descant/page";
export const LIVE = "descant/live";
/** The answer that moves a renamed song's project too. */
export const TAKE_ALONG = "Take it along";

export interface Position {
  line: number;
  character: number;
}

export interface Range {
  start: Position;
  end: Position;
}

/** With none of these, the whole song. */
export interface Part {
  position?: Position;
  section?: Position;
  beat?: number;
}

/** The answer to `descant.play`. */
export interface Played {
  noDevice?: boolean;
}

/** The answer to `descant/page`. The script defines `mountLive`. */
export interface Page {
  script: string;
  style: string;
}

/** One of the page's questions, which `descant/live` answers. */
export interface Question {
  method: string;
  params: { redo?: boolean };
}

/** Only the fields that the extension reads. The rest is between the server and its page. */
export interface Answer {
  error?: string;
  range?: Range;
}

export type PageEvent =
  | { kind: "changed" }
  | { kind: "song" }
  | { kind: "cursor"; position: Position }
  | { kind: "play"; part: Part }
  | { kind: "stop" };

/** What VS Code keeps of the panel while the window reloads. */
export interface PanelState {
  song?: string;
  view?: unknown;
}

export type ToPanel =
  PageEvent | { kind: "showing"; song: string } | { kind: "answer"; id: number; answer: Answer };

export type FromPanel =
  | { kind: "ready" }
  | { kind: "ask"; id: number; question: Question }
  | { kind: "playing"; isPlaying: boolean }
  | { kind: "save" };
