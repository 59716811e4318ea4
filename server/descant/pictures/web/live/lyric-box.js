// The box in which a lyric is typed, over its note.
//
// Typing never waits for Descant. What is typed joins the queue, and goes to whatever is selected
// when its turn comes; the box catches up with the selection when the queue is empty.
import { html } from "../elements.js";
import { onSelection } from "./note-actions.js";
import { clamp, onsetOf } from "./roll.js";

// The key that ends a composition has this code in Safari, which has cleared `isComposing` by then.
const IME_KEY = 229;

export class LyricBox {
  element = html("input", {
    class: "lyric-box",
    "aria-label": "Lyric",
    autocapitalize: "off",
    autocomplete: "off",
    autocorrect: "off",
    spellcheck: "false",
    enterkeyhint: "done",
    hidden: "",
  });
  #app;
  #isTyped = false;

  constructor(app) {
    this.#app = app;
    const { element } = this;
    element.addEventListener("keydown", (event) => this.#onKey(event));
    for (const name of ["input", "compositionstart"]) {
      element.addEventListener(name, () => {
        this.#isTyped = true;
      });
    }
    // The box stays through a visit to another window, such as the one that holds the words.
    element.addEventListener("blur", () => document.hasFocus() && this.close());
    app.sheet.element.addEventListener("scroll", () => this.#place(), { passive: true });
    app.drawing.watch(() => this.#place());
    app.queue.watch(() => this.#catchUp());
  }

  get isOpen() {
    return !this.element.hidden;
  }

  open() {
    const { editor, queue, selection } = this.#app;
    if (this.isOpen || !editor.mayEdit()) return;
    if (!queue.isBusy && !selection.head) return editor.refuse("Select a note first.");
    this.#empty();
    this.element.readOnly = false;
    this.element.hidden = false;
    this.#place();
    this.element.focus({ preventScroll: true });
    queue.add(() => editor.endRun());
  }

  close({ keeping = true } = {}) {
    if (!this.isOpen) return;
    const { question, sheet } = this.#app;
    const hadFocus = document.activeElement === this.element;
    const text = keeping ? this.#typed() : "";
    this.element.hidden = true;
    if (text) this.#app.queue.add(() => this.#write(text));
    if (question.isOpen) question.focus();
    else if (hadFocus) sheet.element.focus();
  }

  #typed() {
    return this.#isTyped ? this.element.value.trim() : "";
  }

  #empty() {
    this.element.value = "";
    this.#isTyped = false;
  }

  async #write(text) {
    const isMade = await onSelection(this.#app, { kind: "lyric", text }, { run: "lyrics" });
    if (!isMade) this.#halt();
  }

  /**
   * Takes no more words, since they would go to the wrong note. The box stays, or the letters of
   * someone who is still typing would become commands.
   */
  #halt() {
    this.#isTyped = false;
    this.element.readOnly = true;
  }

  #onKey(event) {
    if (event.isComposing || event.keyCode === IME_KEY) return;
    if (event.key === "Tab") this.#goOn(event.shiftKey ? -1 : 1);
    else if (event.key === "Enter") event.repeat || this.close();
    else if (event.key === "Escape") this.close({ keeping: false });
    else return;
    event.preventDefault();
  }

  #goOn(step) {
    const { queue, selection, editor, playhead } = this.#app;
    if (this.element.readOnly) return;
    const text = this.#typed();
    this.#empty();
    if (text) queue.add(() => this.#write(text));
    queue.add(() => {
      const from = selection.notes.at(step > 0 ? -1 : 0);
      const next = from && selection.neighbourOf(from, step);
      if (next) {
        selection.set([next.id]);
        playhead.put(onsetOf(next));
        return;
      }
      const isLeftOut = !queue.isEmpty || this.#typed();
      this.#halt();
      editor.refuse(
        `There are no more notes${isLeftOut ? ", so the last words were left out" : ""}.`,
      );
    });
  }

  #catchUp() {
    const { queue, selection, sheet } = this.#app;
    if (!this.isOpen || queue.isBusy) return;
    const { notes } = selection;
    if (!notes.length) return this.close({ keeping: false });
    sheet.bringIntoSight(notes[0]);
    this.#place();
    if (this.#isTyped) return;
    this.element.value = notes.length === 1 ? notes[0].lyric : "";
    this.element.placeholder = notes.length === 1 ? "" : `${notes.length} notes`;
    this.element.select();
  }

  #place() {
    const { selection, sheet } = this.#app;
    const [note] = this.isOpen ? selection.notes : [];
    if (!note) return;
    const { x, y } = sheet.cornerOf(note);
    const { left, top, bottom } = sheet.element.getBoundingClientRect();
    const { offsetWidth, offsetHeight, style } = this.element;
    const middle = y + sheet.roll.rows[0].lane / 2;
    style.left = `${clamp(x, left, left + sheet.element.clientWidth - offsetWidth)}px`;
    style.top = `${clamp(middle - offsetHeight / 2, top, bottom - offsetHeight)}px`;
  }
}
