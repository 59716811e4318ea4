// The voices under the toolbar: each one's colour, whether new notes go to it, and its solo.
import { drawn, html } from "../elements.js";

export class Voices {
  element = html("div", { class: "voices", role: "group", "aria-label": "Voices" });
  #app;
  #shown;
  #chips = [];

  constructor(app) {
    this.#app = app;
  }

  update() {
    const { sheet, selection, settings } = this.#app;
    const { voices } = sheet.roll;
    if (JSON.stringify(voices) !== this.#shown) {
      this.#shown = JSON.stringify(voices);
      this.#chips = voices.map((voice) => this.#chip(voice));
      this.element.replaceChildren(...this.#chips.map(({ element }) => element));
    }
    // One voice has nothing to be chosen from, unless its solo must be turned off.
    this.element.hidden = voices.length < 2 && !this.#app.player.solo.length;
    for (const { name, choose, solo } of this.#chips) {
      choose.setAttribute("aria-pressed", name === selection.voice);
      solo.setAttribute("aria-pressed", settings.solo.includes(name));
    }
  }

  #chip({ name, ink }) {
    const { settings, selection, queue } = this.#app;
    const dot = drawn("circle", { class: ink, cx: 5, cy: 5, r: 5 });
    const swatch = drawn("svg", { width: 10, height: 10, "aria-hidden": "true" }, dot);
    const choose = html("button", { class: "voice", title: `Add notes to ${name}` }, swatch, name);
    const solo = html("button", { title: `Solo ${name}`, "aria-label": `Solo ${name}` }, "S");
    choose.addEventListener("click", () =>
      queue.add(() => {
        if (name !== selection.voice) selection.set([]);
        settings.set({ voice: name });
      }),
    );
    solo.addEventListener("click", () => settings.toggleSolo(name));
    return { name, choose, solo, element: html("div", {}, choose, solo) };
  }
}
