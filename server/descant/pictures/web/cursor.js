// The line that shows where the sound is, and the outline of the notes under it.
import { drawn, setAttributes } from "./elements.js";

export class Cursor {
  #line = drawn("rect", { id: "cursor", width: 2, rx: 1 });
  #sounding = [];
  #followedSecond;
  #wasInSight;

  constructor(view) {
    this.view = view;
  }

  moveTo(seconds, { isSounding, isFollowed }) {
    const place = this.view.placeOfSecond(seconds);
    if (!place) return this.remove();
    const { row, x } = place;
    setAttributes(this.#line, { x: x - 1, y: row.top - 3, height: row.bottom - row.top + 6 });
    if (this.#line.parentNode !== row.svg) row.svg.append(this.#line);
    const boxes = isSounding ? this.view.boxesOf(row) : [];
    this.#outline(boxes.filter((box) => box.x <= x && x < box.x + box.width));
    if (isFollowed) this.#follow(row, x);
  }

  /** Makes the next move that is followed scroll to the cursor, wherever the reader has gone. */
  findAgain() {
    this.#followedSecond = undefined;
  }

  remove() {
    this.#outline([]);
    this.#line.remove();
  }

  #outline(boxes) {
    for (const box of this.#sounding) box.shape.classList.toggle("sounding", boxes.includes(box));
    for (const box of boxes) box.shape.classList.toggle("sounding", true);
    this.#sounding = boxes;
  }

  /** Scrolls when the cursor starts a row or runs out of sight, and leaves the reader free between. */
  #follow(row, x) {
    const [[rowsSecond]] = row.stops;
    const isInSight = !this.view.wayTo(row, x).left;
    if (rowsSecond !== this.#followedSecond || (this.#wasInSight && !isInSight)) {
      this.view.bringIntoSight(row, x, "smooth");
    }
    this.#followedSecond = rowsSecond;
    this.#wasInSight = isInSight;
  }
}
