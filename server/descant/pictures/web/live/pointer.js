// Tells clicks from drags, for a mouse, a pen or a finger.
import { click, doubleClick, dragFrom } from "./clicks.js";
import { hitAt } from "./hits.js";
import { clamp } from "./roll.js";

// In pixels: how far a press may stray and still be a click.
const slackOf = ({ pointerType }) => (pointerType === "touch" ? 9 : 4);
// In milliseconds.
const DOUBLE_TAP = 400;
// A drag this near to the top or the bottom scrolls.
const SCROLLING_EDGE = 16;
const WHEEL_PER_ZOOM = 60;

export class Pointer {
  #app;
  #element;
  // The press under way: its event, its hit, and later its drag, its row and its last event.
  #press;
  #clicks = [];
  #frame;
  #wheeled = 0;

  constructor(app) {
    this.#app = app;
    this.#element = app.sheet.element;
    const on = (name, listener) =>
      this.#element.addEventListener(name, listener, { passive: false });
    on("pointerdown", (event) => this.#down(event));
    on("pointermove", (event) => this.#move(event));
    on("pointerup", (event) => this.#up(event));
    for (const name of ["pointercancel", "contextmenu"]) on(name, () => this.cancel());
    on(
      "dblclick",
      (event) => this.#clicks.at(-1)?.event.pointerType !== "touch" && this.#double(event),
    );
    on("touchend", (event) => this.#isTwice() && this.#double(event));
    on("touchmove", (event) => this.#holdsTouch() && event.cancelable && event.preventDefault());
    on("wheel", (event) => this.#wheel(event));
  }

  get isDragging() {
    return Boolean(this.#press?.drag);
  }

  cancel() {
    const drag = this.#press?.drag;
    this.#press = undefined;
    cancelAnimationFrame(this.#frame);
    drag?.end?.();
    // The ghosts of a drop stay until the notes have taken their place.
    if (!this.#app.queue.isBusy) this.#app.overlays.showGhosts([]);
  }

  /** A finger scrolls, unless it is on a note that was already selected. */
  #holdsTouch() {
    const note = this.#press?.hit.note;
    return this.isDragging || (note && this.#app.selection.has(note));
  }

  #down(event) {
    const { sheet, lyricBox, question } = this.#app;
    this.cancel();
    const isOnScrollBar = event.target === this.#element && this.#isPastRows(event);
    if (event.button || !event.isPrimary || isOnScrollBar || !sheet.roll.rows.length) return;
    // Closing the question may move the rows.
    this.#press = { event, hit: hitAt(this.#app, event) };
    question.answer(undefined);
    lyricBox.close();
    this.#element.setPointerCapture(event.pointerId);
  }

  #isPastRows({ offsetX, offsetY }) {
    return offsetX >= this.#element.clientWidth || offsetY >= this.#element.clientHeight;
  }

  #move(event) {
    const press = this.#press;
    if (!press) return this.#hover(event);
    if (event.pointerId !== press.event.pointerId) return;
    press.last = event;
    if (press.drag) return this.#follow();
    const strayed = Math.hypot(event.x - press.event.x, event.y - press.event.y);
    if (strayed < slackOf(event)) return;
    const isUpright = Math.abs(event.y - press.event.y) >= Math.abs(event.x - press.event.x);
    if (event.pointerType === "touch" && isUpright && !this.#holdsTouch()) return this.cancel();
    this.#clicks = [];
    press.drag = dragFrom(this.#app, press.hit, press.event);
    if (!press.drag) return this.cancel();
    press.rowsBeat = press.hit.row.start;
    this.#follow();
    this.#scrollAtEdge();
  }

  /** A drag stays with its row until it is in another's lanes, so it can go past a row's pitches. */
  #follow() {
    const { sheet } = this.#app;
    const press = this.#press;
    if (!sheet.roll.rows.length) return this.cancel();
    const under = sheet.placeOf(press.last);
    const isOnLanes = ["grid", "keys"].includes(under.zone);
    if (isOnLanes || !(press.hit.note || press.hit.zone === "grid"))
      press.rowsBeat = under.row.start;
    press.drag.move(sheet.placeOf(press.last, sheet.roll.rowAt(press.rowsBeat)), press.last);
  }

  #scrollAtEdge() {
    this.#frame = requestAnimationFrame(() => {
      const { left, right, top, bottom } = this.#element.getBoundingClientRect();
      const { x, y } = this.#press.last;
      const speed = (at, low, high) =>
        clamp((at - clamp(at, low + SCROLLING_EDGE, high - SCROLLING_EDGE)) / 3, -20, 20);
      const [across, down] = [speed(x, left, right), speed(y, top, bottom)];
      this.#scrollAtEdge();
      if (!across && !down) return;
      this.#element.scrollBy(across, down);
      this.#follow();
    });
  }

  #up(event) {
    const press = this.#press;
    if (event.pointerId !== press?.event.pointerId) return;
    if (press.drag) {
      press.drag.drop();
    } else {
      this.#clicks = [this.#clicks.at(-1), press];
      // The pencil's second click must not add a second note.
      const isEcho = this.#isTwice() && this.#app.settings.isDrawing && !press.hit.note;
      if (!isEcho) click(this.#app, press.hit, press.event);
    }
    this.cancel();
  }

  /** Whether the last two clicks were one double click. Not every phone tells of those. */
  #isTwice() {
    const [first, second] = this.#clicks.map((press) => press?.event);
    if (!first || second.timeStamp - first.timeStamp > DOUBLE_TAP) return false;
    return Math.hypot(first.x - second.x, first.y - second.y) < 2 * slackOf(second);
  }

  #double(event) {
    const press = this.#clicks.at(-1);
    this.#clicks = [];
    // The click that follows a tap would take the focus from the lyric's box.
    event.preventDefault();
    if (press) doubleClick(this.#app, press.hit, event);
  }

  /** The shape is set on one row, as setting it on the sheet would restyle every note. */
  #hover(event) {
    const { sheet, settings } = this.#app;
    if (!sheet.roll.rows.length) return;
    const { row, note, edge, zone } = hitAt(this.#app, event);
    const onNote = edge && sheet.roll.editable ? "edge" : "note";
    const onGrid = zone === "grid" && settings.isDrawing ? "pencil" : zone;
    row.svg.setAttribute("data-under", note ? onNote : onGrid);
  }

  /** A pinch on a touchpad comes as a wheel with Ctrl. */
  #wheel(event) {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    this.#wheeled += event.deltaY;
    if (Math.abs(this.#wheeled) < WHEEL_PER_ZOOM) return;
    this.#app.settings.zoomBy(-Math.sign(this.#wheeled));
    this.#wheeled = 0;
  }
}
