// One drawing of the song, as Descant sent it: its rows, its notes and its timing.
import { between } from "../rows.js";

/** Beats closer than this are the same beat, since thirds are not exact. */
export const HAIR = 1e-6;

export const onsetOf = (note) => note.written[0];
export const endOf = (note) => note.written[1];
export const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** The beats that some notes cover. */
export function spanOf(notes) {
  return {
    start: notes.reduce((first, note) => Math.min(first, onsetOf(note)), Infinity),
    end: notes.reduce((last, note) => Math.max(last, endOf(note)), -Infinity),
  };
}

const beatWidth = (row) => (row.right - row.left) / (row.end - row.start);
export const xOfBeat = (row, beat) =>
  row.left + (clamp(beat, row.start, row.end) - row.start) * beatWidth(row);
/** The beat at an x, as if the row went on to either side. */
export const reachOfX = (row, x) => row.start + (x - row.left) / beatWidth(row);
export const beatOfX = (row, x) => clamp(reachOfX(row, x), row.start, row.end);
/** The top of a pitch's lane. */
export const yOfPitch = (row, pitch) => row.top + (row.highest - pitch) * row.lane;
export const pitchOfY = (row, y) => row.highest - Math.floor((y - row.top) / row.lane);

export class Roll {
  #notes = new Map();

  constructor({ stamp, editable = false, voices = [], keys = [], end = 0, rows = [] } = {}) {
    Object.assign(this, { stamp, editable, voices, keys, end, rows });
    for (const row of rows) for (const note of row.notes) this.#notes.set(note.id, note);
  }

  /** The notes that there still are of some ids, in the order of time. */
  notes(ids = this.#notes.keys()) {
    const found = [...ids].map((id) => this.#notes.get(id)).filter(Boolean);
    return found.sort((one, other) => onsetOf(one) - onsetOf(other));
  }

  notesOf(voice) {
    return this.notes().filter((note) => note.voice === voice);
  }

  inkOf(voice) {
    return this.voices.find(({ name }) => name === voice)?.ink ?? "voice0";
  }

  /** A pitch's name, as the key at a beat spells it. */
  pitchName(pitch, beat) {
    const { names } = this.keys.findLast((key) => key.beat <= beat + HAIR) ?? this.keys[0];
    const octaves = Math.floor(pitch / 12) - 5;
    return names[pitch % 12].replace(/\d$/, (octave) => Number(octave) + octaves);
  }

  rowAt(beat) {
    return this.rows.findLast(({ start }) => start <= beat + HAIR) ?? this.rows[0];
  }

  rowsDuring(start, end) {
    return this.rows.filter((row) => row.start < end - HAIR && row.end > start + HAIR);
  }

  barAt(beat) {
    const { bars } = this.rowAt(beat);
    return bars.findLast((bar) => bar.beat <= beat + HAIR) ?? bars[0];
  }

  secondsAt(beat) {
    const row = this.rowAt(beat);
    return row ? between(row.stops, 1, xOfBeat(row, beat)) : 0;
  }

  beatAt(seconds) {
    const row = this.rows.findLast(({ stops }) => stops[0][0] <= seconds) ?? this.rows[0];
    return row ? beatOfX(row, between(row.stops, 0, seconds)) : 0;
  }
}
