// The buttons' pictures, as strokes on a square of 16.
import { drawn } from "../elements.js";

const LENS = "M11.5 7a4.5 4.5 0 1 1-9 0a4.5 4.5 0 0 1 9 0M10.5 10.5l3.5 3.5M5 7h4";
const STROKES = {
  rewind: "M3.5 3v10M12.5 3.5v9L6 8z",
  loop: "M2.5 8V7a2.5 2.5 0 0 1 2.5-2.5h8M11 2.5l2 2-2 2M13.5 8v1a2.5 2.5 0 0 1-2.5 2.5H3M5 9.5l-2 2 2 2",
  hear: "M2 6v4h2.5L8 13V3L4.5 6zM10.5 6a3 3 0 0 1 0 4M12.5 4a6 6 0 0 1 0 8",
  draw: "M2.5 13.5l.8-3.3 8-8 2.5 2.5-8 8zM9.5 4l2.5 2.5",
  add: "M8 3v10M3 8h10",
  lyric: "M3.5 5V3h9v2M8 3v10M6 13h4",
  split: "M8 2v12M5.5 5.5h-4v5h4zM10.5 5.5h4v5h-4z",
  join: "M1 8h5.5M4 5.5L6.5 8 4 10.5M15 8H9.5M12 5.5L9.5 8l2.5 2.5",
  delete: "M2.5 4.5h11M6 4.5v-2h4v2M4 4.5l.5 9h7l.5-9M6.7 7v4M9.3 7v4",
  undo: "M5.5 3l-3 3 3 3M2.5 6H10a3.5 3.5 0 0 1 0 7H7",
  redo: "M10.5 3l3 3-3 3M13.5 6H6a3.5 3.5 0 0 0 0 7h3",
  zoomOut: LENS,
  zoomIn: `${LENS}M7 5v4`,
  keys: "M1.5 4h13v8.5h-13zM4 7h.5M6.5 7H7M9 7h.5M11.5 7h.5M5 10h6",
  dismiss: "M4 4l8 8M12 4l-8 8",
};

export function icon(name) {
  const attributes = { class: "icon", viewBox: "0 0 16 16", "aria-hidden": "true" };
  return drawn("svg", attributes, drawn("path", { d: STROKES[name] }));
}
