// How the user has set the view, which the host keeps through a reload.
import { GRIDS } from "./grid.js";

// A row holds whole bars, so a smaller step would often change nothing.
// Each gives rows of another length.
const ZOOMS = [0.25, 0.35, 0.5, 0.7, 1, 1.4, 2, 2.8, 4];
const USUAL = {
  zoom: 1,
  grid: "1/8",
  isDrawing: false,
  hearsPitch: true,
};
const OF_ONE_SONG = {
  // Its `start` and `end` in beats.
  loop: null,
  solo: [],
  voice: null,
  // A beat, and how far its row is below the top of the view.
  scroll: null,
};

const stepAlong = (choices, now, by) => choices[choices.indexOf(now) + by] ?? now;

export class Settings {
  #host;
  #listeners = [];

  constructor(host) {
    this.#host = host;
    Object.assign(this, USUAL, OF_ONE_SONG, host.load());
    if (!GRIDS.has(this.grid)) this.grid = USUAL.grid;
    if (!ZOOMS.includes(this.zoom)) this.zoom = USUAL.zoom;
  }

  /** The grid's step, in beats. */
  get step() {
    return GRIDS.get(this.grid);
  }

  /** Calls a listener whenever one of some settings changes. */
  watch(names, listener) {
    this.#listeners.push({ names, listener });
  }

  set(values) {
    const isNew = (name) => JSON.stringify(values[name]) !== JSON.stringify(this[name]);
    const changed = Object.keys(values).filter(isNew);
    if (!changed.length) return;
    Object.assign(this, values);
    this.#host.save({ ...this });
    for (const { names, listener } of this.#listeners) {
      if (names.some((name) => changed.includes(name))) listener();
    }
  }

  forgetSong() {
    this.set(OF_ONE_SONG);
  }

  zoomBy(steps) {
    this.set({ zoom: stepAlong(ZOOMS, this.zoom, steps) });
  }

  refineGridBy(steps) {
    this.set({ grid: stepAlong([...GRIDS.keys()], this.grid, steps) });
  }

  toggleSolo(voice) {
    const others = this.solo.filter((name) => name !== voice);
    this.set({ solo: this.solo.includes(voice) ? others : [...others, voice] });
  }
}
