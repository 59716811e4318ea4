// The rows of a roll as they lie in a page: from seconds to places, and back.

// Above a row's grid are its section and its chords.
const HEADING = 44;
const SCROLL_MARGIN = 16;

/** Reads between a row's stops of [seconds, x], from the column `from` to the other. */
export function between(stops, from, value) {
  const found = stops.findIndex((stop) => stop[from] > value);
  if (found <= 0) return stops.at(found)[1 - from];
  const [before, after] = stops.slice(found - 1);
  const share = (value - before[from]) / (after[from] - before[from]);
  return before[1 - from] + share * (after[1 - from] - before[1 - from]);
}

/** The place in a row's own pixels of a point in the window. */
export function pointIn(row, { clientX, clientY }) {
  return new DOMPoint(clientX, clientY).matrixTransform(row.svg.getScreenCTM().inverse());
}

/** The place in the window of a point in a row's own pixels. */
export function pointOnScreen(row, x, y) {
  return new DOMPoint(x, y).matrixTransform(row.svg.getScreenCTM());
}

/**
 * Each row has the `svg` that it is drawn in, which rows may share, the `top` and `bottom` of its
 * grid there, and its `stops`. `scroller` is the element that scrolls them.
 */
export class RowView {
  constructor(scroller, rows = []) {
    this.scroller = scroller;
    this.rows = rows;
  }

  /** The row and the x of a second of the song. Nothing if there are no rows. */
  placeOfSecond(seconds) {
    const row = this.rows.findLast(({ stops }) => stops[0][0] <= seconds) ?? this.rows[0];
    return row && { row, x: between(row.stops, 0, seconds) };
  }

  /** The second of the song under a pointer, if that is on a row. */
  secondUnder(pointer) {
    for (const row of this.rows) {
      const { x, y } = pointIn(row, pointer);
      if (row.top - HEADING <= y && y <= row.bottom + 8) return between(row.stops, 1, x);
    }
  }

  /** The boxes of a row's notes. `getBBox` would give zeros in a frame that is not shown yet. */
  boxesOf(row) {
    row.boxes ??= [...row.svg.querySelectorAll("[data-note]")]
      .filter(({ y }) => row.top <= y.baseVal.value && y.baseVal.value < row.bottom)
      .map((shape) => ({ shape, x: shape.x.baseVal.value, width: shape.width.baseVal.value }));
    return row.boxes;
  }

  /** How far to scroll, across and down, to show a row at some x. Each is 0 if it is in sight. */
  wayTo(row, x) {
    const { scroller } = this;
    const isPage = scroller === document.scrollingElement;
    const corner = isPage ? { x: 0, y: 0 } : scroller.getBoundingClientRect();
    const start = pointOnScreen(row, x, row.top - HEADING);
    const [left, top] = [start.x - corner.x, start.y - corner.y];
    const bottom = pointOnScreen(row, x, row.bottom).y - corner.y;
    const covered = Number.parseFloat(getComputedStyle(scroller).scrollPaddingBottom) || 0;
    return {
      left: left >= 0 && left <= scroller.clientWidth ? 0 : left - 4 * SCROLL_MARGIN,
      top: top >= 0 && bottom <= scroller.clientHeight - covered ? 0 : top - SCROLL_MARGIN,
    };
  }

  /** `scrollIntoView` would also scroll whatever holds this page, such as a chat. */
  bringIntoSight(row, x, behavior = "instant") {
    const { left, top } = this.wayTo(row, x);
    if (left || top) this.scroller.scrollBy({ left, top, behavior });
  }
}
