// Joins the roll to the editor's cursor, both ways.
import { onsetOf } from "./roll.js";

// In milliseconds: a move of the editor's cursor this soon after the roll's own doing is its echo.
const ECHO = 1500;

export class TextLink {
  #app;
  #marked = new Set();
  #position;
  #revealed;
  #actedAt = -Infinity;

  constructor(app) {
    this.#app = app;
    app.drawing.watch(() => this.#mark());
    app.queue.watch(() => {
      this.#actedAt = performance.now();
    });
  }

  /** Of the notes that a held key runs over, only the latest waits to be shown. */
  async reveal(note, part) {
    const isAsking = Boolean(this.#revealed);
    this.#revealed = { note: note.id, part };
    if (isAsking) return;
    for (let asked; asked !== this.#revealed; ) {
      asked = this.#revealed;
      await this.#app.ask("reveal", asked);
    }
    this.#revealed = undefined;
  }

  forget() {
    this.#position = undefined;
    this.#marked.clear();
  }

  /** Outlines what is sung at the editor's cursor, and lets Play start there. */
  async follow(position) {
    const { ask, drawing, sheet, player, playhead } = this.#app;
    const isEcho = document.hasFocus() && performance.now() - this.#actedAt < ECHO;
    this.#position = position;
    await drawing.settled;
    if (position !== this.#position) return;
    const { notes = [], beat } = await ask("at", { position });
    if (position !== this.#position) return;
    this.#marked = new Set(notes);
    this.#mark();
    const soundings = sheet.roll.notes(notes);
    // Text that is sung twice stays at the sounding that was clicked.
    const isThere = soundings.some((note) => onsetOf(note) === playhead.beat);
    if (isEcho || isThere || typeof beat !== "number" || !sheet.roll.rows.length) return;
    playhead.put(soundings.length ? onsetOf(soundings[0]) : beat);
    if (player.state !== "playing") sheet.bringBeatIntoSight(playhead.beat);
  }

  #mark() {
    this.#app.sheet.mark("marked", ({ id }) => this.#marked.has(id));
  }
}
