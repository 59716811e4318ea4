// What the page draws over the rows: the ruler, the grid's lines, the loop, and the ghosts of a drag.
import { drawn } from "../elements.js";
import { HAIR, xOfBeat, yOfPitch } from "./roll.js";

const CLOSEST_LINES = 5;

/** Shapes that are replaced together. */
class Layer {
  #shapes = [];

  clear() {
    for (const shape of this.#shapes) shape.remove();
    this.#shapes = [];
  }

  add(row, shape) {
    this.#shapes.push(row.svg.appendChild(shape));
  }

  /** Adds a box between two beats. */
  addBox(row, { start, end }, attributes) {
    const x = xOfBeat(row, start);
    this.add(row, drawn("rect", { x, width: xOfBeat(row, end) - x, ...attributes }));
  }
}

function rulerOf({ left, right, top, lane }) {
  return drawn("rect", { class: "ruler", x: left, y: top, width: right - left, height: lane });
}

export class Overlays {
  #sheet;
  #loop = new Layer();
  #ghosts = new Layer();
  #isLifting = false;

  constructor(sheet) {
    this.#sheet = sheet;
  }

  showGrid(step) {
    for (const row of this.#sheet.roll.rows.filter((each) => each.gridStep !== step)) {
      if (!row.gridStep) row.svg.prepend(rulerOf(row));
      row.gridStep = step;
      row.gridLines?.remove();
      if (xOfBeat(row, row.start + step) - row.left < CLOSEST_LINES) continue;
      const lines = row.bars.flatMap(({ beat, beats }) =>
        Array.from({ length: Math.ceil(beats / step - HAIR) - 1 }, (_, count) => {
          const x = Math.round(xOfBeat(row, beat + (count + 1) * step)) + 0.5;
          return `M${x} ${row.top}V${row.bottom}`;
        }),
      );
      row.gridLines = drawn("path", { class: "grid-lines", d: lines.join("") });
      row.svg.prepend(row.gridLines);
    }
  }

  showLoop(loop) {
    this.#loop.clear();
    for (const row of loop ? this.#sheet.roll.rowsDuring(loop.start, loop.end) : []) {
      const { top, bottom } = row;
      this.#loop.addBox(row, loop, { class: "loop", y: top, height: row.lane });
      this.#loop.addBox(row, loop, { class: "looped", y: top, height: bottom - top });
    }
  }

  /** Each ghost has a `start`, an `end`, a `pitch` and a `voice`, and its note's `id`. The first is named. */
  showGhosts(ghosts) {
    const { roll } = this.#sheet;
    this.#ghosts.clear();
    const lifted = new Set(ghosts.map(({ id }) => id));
    if (lifted.size || this.#isLifting) this.#sheet.mark("lifted", ({ id }) => lifted.has(id));
    this.#isLifting = lifted.size > 0;
    for (const ghost of ghosts) {
      for (const row of roll.rowsDuring(ghost.start, ghost.end)) {
        const y = yOfPitch(row, ghost.pitch);
        const look = { class: `ghost ${roll.inkOf(ghost.voice)}`, y, height: row.lane, rx: 3 };
        this.#ghosts.addBox(row, ghost, look);
        if (ghost !== ghosts[0]) continue;
        const place = { class: "ghost-name", x: xOfBeat(row, ghost.start) + 2, y: y - 4 };
        this.#ghosts.add(row, drawn("text", place, roll.pitchName(ghost.pitch, ghost.start)));
      }
    }
  }
}
