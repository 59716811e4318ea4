// The buttons above the roll.
import { html } from "../elements.js";
import { COMMANDS, perform } from "./commands.js";
import { GRIDS } from "./grid.js";
import { icon } from "./icons.js";
import { printed } from "./keys.js";

const LAYOUT = {
  Playing: ["play", "rewind", "loop", "hear"],
  Grid: ["grid", "draw"],
  History: ["undo", "redo"],
  Notes: ["add", "lyric", "split", "join", "delete"],
  View: ["zoomOut", "zoomIn", "keys"],
};

export class Toolbar {
  #app;
  #buttons = new Map();
  #grid;

  constructor(app) {
    this.#app = app;
    const groups = Object.entries(LAYOUT).map(([title, names]) => {
      const controls = names.map((name) =>
        name === "grid" ? this.#gridList() : this.#button(name),
      );
      return html("div", { role: "group", "aria-label": title }, ...controls);
    });
    this.element = html("div", { class: "toolbar" }, ...groups);
  }

  update() {
    const app = this.#app;
    const { editable } = app.sheet.roll;
    const has = { editing: editable, notes: editable && Boolean(app.selection.head) };
    for (const [{ name, needs, isOn }, button] of this.#buttons) {
      if (needs) button.setAttribute("aria-disabled", !has[needs]);
      if (isOn) button.setAttribute("aria-pressed", isOn(app));
      if (name === "play") button.firstChild.data = app.player.isUnderWay ? "Stop" : "Play";
    }
    this.#grid.value = app.settings.grid;
  }

  #button(name) {
    const command = COMMANDS.find((each) => each.name === name);
    const title = `${command.help} (${printed(command.keys[0])})`;
    const button =
      name === "play"
        ? html("button", { id: "play", class: "worded primary", title }, "Play")
        : html("button", { title, "aria-label": command.help }, icon(name));
    button.addEventListener("click", () => perform(this.#app, command));
    this.#buttons.set(command, button);
    return button;
  }

  #gridList() {
    const { settings, sheet } = this.#app;
    const options = [...GRIDS.keys()].map((name) => html("option", {}, name));
    const list = html("select", { "aria-label": "Grid", title: "Grid ([ and ])" }, ...options);
    let isByPointer = false;
    for (const name of ["pointerdown", "keydown"]) {
      list.addEventListener(name, () => {
        isByPointer = name === "pointerdown";
      });
    }
    list.addEventListener("change", () => {
      settings.set({ grid: list.value });
      // Or the next arrow key would change the grid again.
      if (isByPointer) sheet.element.focus();
    });
    this.#grid = list;
    return list;
  }
}
