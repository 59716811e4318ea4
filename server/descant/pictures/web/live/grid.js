// The steps that notes snap to. They are counted from each bar line.
import { HAIR } from "./roll.js";

/** Each grid's step in quarter notes, from coarse to fine. */
export const GRIDS = new Map([
  ["1/2", 2],
  ["1/4", 1],
  ["1/4 triplet", 2 / 3],
  ["1/8", 1 / 2],
  ["1/8 triplet", 1 / 3],
  ["1/16", 1 / 4],
  ["1/16 triplet", 1 / 6],
  ["1/32", 1 / 8],
]);

export function lineBefore(roll, beat, step) {
  const bar = roll.barAt(beat);
  return bar.beat + Math.floor((beat - bar.beat) / step + HAIR) * step;
}

export function lineAfter(roll, beat, step) {
  const bar = roll.barAt(beat);
  return Math.min(lineBefore(roll, beat, step) + step, bar.beat + bar.beats);
}

export function nearestLine(roll, beat, step) {
  const [before, after] = [lineBefore(roll, beat, step), lineAfter(roll, beat, step)];
  return beat - before <= after - beat ? before : after;
}

/** How far an edge goes when it is pulled by some beats. One that is off the grid may stay there. */
export function snappedShift(roll, edge, pull, step) {
  const shift = nearestLine(roll, edge + pull, step) - edge;
  const stays = Math.abs(shift) < HAIR || Math.abs(pull) <= Math.abs(shift - pull);
  return stays ? 0 : shift;
}
