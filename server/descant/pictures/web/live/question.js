// Asks whether a gesture is meant only here, or everywhere that its text is sung.
import { html, worded } from "../elements.js";

export class Question {
  element = html("div", {
    class: "question",
    role: "alertdialog",
    "aria-labelledby": "question",
    hidden: "",
  });
  #app;
  #resolve;

  constructor(app) {
    this.#app = app;
    this.element.addEventListener("keydown", (event) => this.#onKey(event));
  }

  get isOpen() {
    return Boolean(this.#resolve);
  }

  /** Gives "here" or "everywhere", or nothing if the user cancels. */
  ask({ message, here, everywhere }) {
    const answers = [[here, "here"], [everywhere, "everywhere"], ["Cancel"]];
    const buttons = answers.map(([title, scope]) => {
      const kind = scope === "here" ? "worded primary" : "worded";
      const button = html("button", { class: kind }, ...worded(title));
      button.addEventListener("click", () => this.answer(scope));
      return button;
    });
    this.element.replaceChildren(html("p", { id: "question" }, ...worded(message)), ...buttons);
    this.element.hidden = false;
    const answered = new Promise((resolve) => {
      this.#resolve = resolve;
    });
    // Someone who is typing lyrics would answer it by accident.
    if (!this.#app.lyricBox.isOpen) this.focus();
    return answered;
  }

  focus() {
    this.element.querySelector("button").focus();
  }

  answer(scope) {
    if (!this.isOpen) return;
    if (this.element.contains(document.activeElement)) this.#app.sheet.element.focus();
    this.element.hidden = true;
    this.#resolve(scope);
    this.#resolve = undefined;
  }

  /** Other keys go on to the roll, and wait there for the answer. */
  #onKey(event) {
    const buttons = [...this.element.querySelectorAll("button")];
    const isPlain = !(event.shiftKey || event.ctrlKey || event.metaKey || event.altKey);
    const arrow = isPlain && !event.repeat && { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    const step = event.key === "Tab" ? (event.shiftKey ? -1 : 1) : arrow;
    if (step) buttons.at((buttons.indexOf(event.target) + step) % buttons.length).focus();
    else if (!(event.key === "Enter" && event.repeat)) return;
    event.preventDefault();
  }
}
