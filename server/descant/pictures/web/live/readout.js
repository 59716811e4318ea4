// Says what is selected, for the eye and for a screen reader.
import { endOf, onsetOf } from "./roll.js";

// The text spells a black key by the song's key, which the page does not know.
const NAMES = "C C♯/D♭ D D♯/E♭ E F F♯/G♭ G G♯/A♭ A A♯/B♭ B".split(" ");
const short = (number) => Number(number.toFixed(2));

export const pitchName = (pitch) => `${NAMES.at(pitch % 12)}${Math.floor(pitch / 12) - 1}`;

/** Beats as a fraction of a whole note, such as 3/8. */
function noteValue(beats) {
  for (let below = 1; below <= 192; below++) {
    const above = (beats / 4) * below;
    if (Math.abs(above - Math.round(above)) < 1e-6) return `${Math.round(above)}/${below}`;
  }
  return `${short(beats / 4)}/1`;
}

export function readout(roll, notes) {
  if (!notes.length) return roll.editable ? "Click a note, or double-click to add one." : "";
  const [first, last] = [notes[0], notes.at(-1)].map((note) => roll.barAt(onsetOf(note)));
  if (notes.length > 1) {
    const bars =
      first.number === last.number ? `bar ${first.number}` : `bars ${first.number}–${last.number}`;
    return `${notes.length.toLocaleString("en")} notes · ${bars}`;
  }
  const [note] = notes;
  const into = onsetOf(note) - first.beat;
  const place = `bar ${first.number}${short(into) ? ` + ${noteValue(into)}` : ""}`;
  const length = `${noteValue(endOf(note) - onsetOf(note))} long`;
  return [note.lyric, pitchName(note.pitch), place, length, note.voice].filter(Boolean).join(" · ");
}
