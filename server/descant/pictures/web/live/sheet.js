// The rows in the page: what lies where, and which part of them is in sight.
import { html } from "../elements.js";
import { pointIn, pointOnScreen, RowView } from "../rows.js";
import {
  beatOfX,
  clamp,
  HAIR,
  onsetOf,
  pitchOfY,
  Roll,
  reachOfX,
  xOfBeat,
  yOfPitch,
} from "./roll.js";

const CLEARANCE = 24;

function withElement(row) {
  const template = html("template");
  // Descant has escaped the song's text.
  template.innerHTML = row.svg;
  const svg = template.content.firstElementChild;
  // A title would be a tooltip over every note.
  svg.querySelector("title")?.remove();
  svg.setAttribute("aria-hidden", "true");
  return { ...row, svg };
}

/** The ruler is the top lane, which has the bar numbers, and all above it. */
function zoneOf(row, x, y) {
  if (y < row.top + row.lane) return "ruler";
  if (y >= row.bottom || x >= row.right) return "gap";
  return x < row.left ? "keys" : "grid";
}

export class Sheet {
  element = html("div", {
    class: "sheet",
    tabindex: 0,
    role: "application",
    "aria-label": "Piano roll. The arrow keys choose and move notes. Press ? for all the keys.",
  });
  view = new RowView(this.element);
  roll = new Roll();

  /** Shows a roll, and leaves alone the rows that come as only a key. */
  show(answer) {
    const held = new Map(this.roll.rows.map((row) => [row.key, row]));
    const rows = answer.rows.map((row) => held.get(row.key) ?? withElement(row));
    const kept = new Set(rows);
    for (const row of held.values()) if (!kept.has(row)) row.svg.remove();
    let next = this.element.firstChild;
    for (const { svg } of rows) {
      if (svg === next) next = next.nextSibling;
      else this.element.insertBefore(svg, next);
    }
    this.roll = new Roll({ ...answer, rows });
    this.view.rows = rows;
  }

  /** A row's boxes, each with its `note`. */
  boxesOf(row) {
    row.noteBoxes ??= this.view.boxesOf(row).map((box) => ({
      ...box,
      y: box.shape.y.baseVal.value,
      height: box.shape.height.baseVal.value,
      note: row.notes[box.shape.dataset.note],
      marks: {},
    }));
    return row.noteBoxes;
  }

  /** Gives a class to the shapes of the notes that pass a test, and takes it from the others. */
  mark(name, isMarked) {
    for (const row of this.roll.rows) {
      for (const { shape, note, marks } of this.boxesOf(row)) {
        const is = isMarked(note);
        // Asking the shape would take longer than all else in a redraw.
        if (is !== Boolean(marks[name])) marks[name] = shape.classList.toggle(name, is);
      }
    }
  }

  /** The row at a height in the window, or the nearest. */
  rowAtHeight(clientY) {
    const { rows } = this.roll;
    return rows.find(({ svg }) => svg.getBoundingClientRect().bottom > clientY) ?? rows.at(-1);
  }

  /** Where a pointer is in a row. The pitch goes on past its lanes, and `reach` past its ends. */
  placeOf(pointer, row = this.rowAtHeight(pointer.clientY)) {
    const { x, y } = pointIn(row, pointer);
    const zone = zoneOf(row, x, y);
    const reach = clamp(reachOfX(row, x), 0, this.roll.rows.at(-1).end);
    const pitch = clamp(pitchOfY(row, y), 0, 127);
    return { row, x, y, zone, beat: beatOfX(row, x), reach, pitch };
  }

  /** The corner of a note, in the window. */
  cornerOf(note) {
    const row = this.roll.rowAt(onsetOf(note));
    return pointOnScreen(row, xOfBeat(row, onsetOf(note)), yOfPitch(row, note.pitch));
  }

  bringIntoSight(note) {
    const { x, y } = this.cornerOf(note);
    const { left, top } = this.element.getBoundingClientRect();
    const beyond = (at, room) => at - clamp(at, CLEARANCE, room - 2 * CLEARANCE);
    const { clientWidth, clientHeight } = this.element;
    this.element.scrollBy(beyond(x - left, clientWidth), beyond(y - top, clientHeight));
  }

  bringBeatIntoSight(beat) {
    const row = this.roll.rowAt(beat);
    this.view.bringIntoSight(row, xOfBeat(row, beat));
  }

  #depthOf(row) {
    return row.svg.getBoundingClientRect().top - this.element.getBoundingClientRect().top;
  }

  /** Where the reader is: at the first of some beats that is in sight, or else at the top row. */
  bookmark(beats) {
    if (!this.roll.rows.length) return null;
    const { top, bottom } = this.element.getBoundingClientRect();
    const [first, last] = [this.rowAtHeight(top), this.rowAtHeight(bottom)];
    const beat = beats.find((each) => each >= first.start && each < last.end - HAIR) ?? first.start;
    return { beat, depth: this.#depthOf(this.roll.rowAt(beat)) };
  }

  returnTo({ beat, depth }) {
    const row = this.roll.rowAt(beat);
    if (!row) return;
    const height = row.svg.getBoundingClientRect().height;
    this.element.scrollBy(0, this.#depthOf(row) - Math.max(depth, 1 - height));
  }
}
