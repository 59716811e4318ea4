// Sends gestures and undo to Descant, and selects what they leave. Call these from the queue.

import { onsetOf } from "./roll.js";

// In milliseconds. An editor may tell Descant of an undo a little after it has done it.
const UNDO_PATIENCE = 600;
const READING_TIME = 5000;
const SELECTIONS_KEPT = 200;

export class Editor {
  #app;
  // The last answer to "here or everywhere?", and the run of gestures that it holds for.
  #answered;
  // What was selected in each text that was left, by its stamp.
  #selections = new Map();
  #onNewText;
  // When each notice of the last few gestures came.
  #told = new Map();

  constructor(app) {
    this.#app = app;
    app.drawing.watch((before) => before.stamp !== app.sheet.roll.stamp && this.#onNewText?.());
  }

  /** Whether notes can be changed. If not, the user is told. */
  mayEdit() {
    const { sheet, notices } = this.#app;
    if (!sheet.roll.editable) notices.insist("roll");
    return sheet.roll.editable;
  }

  /** Makes the next gesture ask its own question. */
  endRun() {
    this.#answered = undefined;
  }

  /**
   * Answers whether the gesture was made. Gestures of one `run`, such as several presses of a key,
   * ask "here or everywhere?" only once.
   */
  async make(gesture, { run } = {}) {
    const app = this.#app;
    const { stamp } = app.sheet.roll;
    if (!this.mayEdit()) return this.refuse();
    this.#rememberSelection();
    if (!run || this.#answered?.run !== run) this.endRun();
    let answer = await app.drawing.askGesture({ stamp, gesture, scope: this.#answered?.scope });
    if (answer.question) {
      const scope = await app.question.ask(answer.question);
      if (!scope) return this.refuse();
      this.#answered = { run, scope };
      answer = await app.drawing.askGesture({ stamp, gesture, scope });
    }
    if (answer.error) {
      app.drawing.refresh();
      return this.refuse(answer.error);
    }
    if (!answer.roll) await app.drawing.refresh();
    this.#tell(answer.notice);
    app.selection.set(answer.selected);
    if (app.selection.head) app.playhead.put(onsetOf(app.selection.notes[0]));
    return true;
  }

  /** Drops what waits behind a gesture that was not made, since that was meant for its result. */
  refuse(message = "") {
    this.endRun();
    this.#app.queue.clear();
    this.#tell(message, message ? "error" : "note");
    return false;
  }

  /** Answers whether there was anything to undo. */
  async undo(redo) {
    const { ask, drawing, notices, selection, sheet } = this.#app;
    this.endRun();
    this.#rememberSelection();
    const isRedrawn = new Promise((resolve) => {
      this.#onNewText = resolve;
    });
    const { error } = await ask("undo", { redo });
    if (error) return this.refuse(error);
    this.#told.clear();
    notices.set("action", "");
    await drawing.refresh();
    await Promise.race([isRedrawn, new Promise((done) => setTimeout(done, UNDO_PATIENCE))]);
    selection.set(this.#selections.get(sheet.roll.stamp) ?? selection.ids);
    if (selection.head) sheet.bringIntoSight(selection.head);
    return true;
  }

  /** A notice that a note was lost must not be wiped away by the next of some quick keys. */
  #tell(message, weight = "note") {
    const now = performance.now();
    for (const [told, at] of this.#told) if (now - at > READING_TIME) this.#told.delete(told);
    const earlier = [...this.#told.keys()].filter((told) => told !== message);
    const lines = [...earlier.map((told) => `Earlier: ${told}`), message].filter(Boolean);
    if (message && weight === "note") this.#told.set(message, now);
    this.#app.notices.set("action", lines.join("\n"), weight);
  }

  #rememberSelection() {
    const { stamp } = this.#app.sheet.roll;
    this.#selections.delete(stamp);
    this.#selections.set(stamp, this.#app.selection.ids);
    const [oldest] = this.#selections.keys();
    if (this.#selections.size > SELECTIONS_KEPT) this.#selections.delete(oldest);
  }
}
