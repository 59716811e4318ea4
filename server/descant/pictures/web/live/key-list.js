// The list of keys.
import { html } from "../elements.js";
import { GROUPS } from "./commands.js";
import { printed } from "./keys.js";

function line({ help, keys, partner = [] }) {
  const shown = [keys[0], ...partner.slice(0, 1)].map((key) => html("kbd", {}, printed(key)));
  return html("div", {}, html("dt", {}, help), html("dd", {}, ...shown));
}

export function keyList() {
  const groups = Object.entries(GROUPS).map(([title, commands]) => {
    const lines = commands.filter(({ help }) => help).map(line);
    return html("section", {}, html("h2", {}, title), html("dl", {}, ...lines));
  });
  const close = html("button", { class: "worded" }, "Close");
  const mouse =
    "Drag a note to move it, or its edge to resize it. Double-click a note to type its lyric, " +
    "or the grid to add one. Drag along the bar numbers to loop.";
  const dialog = html(
    "dialog",
    { "aria-label": "Keys" },
    html("div", { class: "lead-in" }, html("p", {}, mouse), close),
    html("div", { class: "columns" }, ...groups),
  );
  close.addEventListener("click", () => dialog.close());
  dialog.addEventListener("keydown", (event) => {
    if (!["Escape", "?"].includes(event.key)) return;
    event.preventDefault();
    dialog.close();
  });
  return dialog;
}
