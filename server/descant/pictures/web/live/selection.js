// The notes that gestures act on, and the voice that new notes go to.
import { onsetOf } from "./roll.js";

export class Selection {
  #app;
  #ids = new Set();
  // Extending goes from the anchor to the head.
  #anchor;
  #head;
  #listeners = [];

  constructor(app) {
    this.#app = app;
  }

  watch(listener) {
    this.#listeners.push(listener);
  }

  has(note) {
    return this.#ids.has(note.id);
  }

  /** In the order of time. */
  get notes() {
    return this.#app.sheet.roll.notes(this.#ids);
  }

  get ids() {
    return this.notes.map(({ id }) => id);
  }

  /** The note that was chosen last. */
  get head() {
    return this.#app.sheet.roll.notes([this.#head])[0] ?? this.notes.at(-1);
  }

  get voice() {
    const names = this.#app.sheet.roll.voices.map(({ name }) => name);
    return names.find((name) => name === this.#app.settings.voice) ?? names[0] ?? "lead";
  }

  set(ids, { anchor = ids[0], head = ids.at(-1) } = {}) {
    this.#ids = new Set(ids);
    [this.#anchor, this.#head] = [anchor, head];
    const voices = new Set(this.notes.map(({ voice }) => voice));
    if (voices.size === 1) this.#app.settings.set({ voice: [...voices][0] });
    for (const listener of this.#listeners) listener();
  }

  toggle(note) {
    const others = this.ids.filter((id) => id !== note.id);
    this.set(this.has(note) ? others : [...others, note.id], { anchor: note.id });
  }

  /** Selects from the anchor to a note. In another voice than the anchor's, it adds the note. */
  extendTo(note) {
    const ids = this.#app.sheet.roll.notesOf(note.voice).map(({ id }) => id);
    const [from, to] = [ids.indexOf(this.#anchor), ids.indexOf(note.id)];
    if (from < 0) return this.set([...this.ids, note.id], { anchor: note.id });
    const run = ids.slice(Math.min(from, to), Math.max(from, to) + 1);
    this.set(run, { anchor: this.#anchor, head: note.id });
  }

  /** The note one step on (1) or back (-1) from another, in its voice. */
  neighbourOf(note, step) {
    const notes = this.#app.sheet.roll.notesOf(note.voice);
    return notes[notes.findIndex(({ id }) => id === note.id) + step];
  }

  /** The first note of a voice that starts at a beat or later, or else its last. */
  noteFrom(beat, voice = this.voice) {
    const notes = this.#app.sheet.roll.notesOf(voice);
    return notes.find((note) => onsetOf(note) >= beat) ?? notes.at(-1);
  }
}
