// Lays the parts out in the page, and keeps each showing what is so.
import { html } from "../elements.js";
import { readout } from "./readout.js";
import { Toolbar } from "./toolbar.js";
import { Voices } from "./voices.js";

const DOING = { preparing: "Preparing the sound…", held: "Ready. Press Play." };

export function frame(element, app) {
  const { sheet, settings, selection, drawing, player, queue, overlays, pointer } = app;
  const [toolbar, voices] = [new Toolbar(app), new Voices(app)];
  const line = html("p", { class: "readout", "aria-live": "polite" });
  const header = html("header", {}, toolbar.element, voices.element);
  const footer = html("footer", {}, app.question.element, app.notices.element, line);
  element.classList.add("live");
  element.replaceChildren(header, sheet.element, footer, app.lyricBox.element, app.keyList);

  // After a click on a button the keys still go to the roll, and Space does not press it again.
  for (const bar of [header, app.notices.element]) {
    bar.addEventListener("mousedown", (event) => {
      if (!event.target.closest("button")) return;
      event.preventDefault();
      app.lyricBox.close();
      if (!app.question.isOpen) sheet.element.focus();
    });
  }

  function showControls() {
    toolbar.update();
    voices.update();
    element.dataset.state = player.state;
    const text = DOING[player.state] ?? readout(sheet.roll, selection.notes);
    if (line.textContent !== text) line.textContent = text;
  }

  function showSelection() {
    sheet.mark("selected", (note) => selection.has(note));
    showControls();
  }

  function showSettings() {
    const { solo } = player;
    sheet.mark("silent", ({ voice }) => solo.length > 0 && !solo.includes(voice));
    overlays.showGrid(settings.step);
    overlays.showLoop(settings.loop);
    showControls();
  }

  drawing.watch(() => {
    showSelection();
    showSettings();
    const { scrollWidth, clientWidth } = sheet.element;
    sheet.element.classList.toggle("wide", scrollWidth > clientWidth);
  });
  selection.watch(showSelection);
  settings.watch(["grid", "loop", "solo"], showSettings);
  settings.watch(["voice", "isDrawing", "hearsPitch"], showControls);
  player.watch(showControls);
  queue.watch(() => {
    if (!queue.isBusy && !pointer.isDragging) overlays.showGhosts([]);
  });
  showControls();
}
