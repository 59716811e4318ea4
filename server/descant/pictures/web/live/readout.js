// Says what is selected, for the eye and for a screen reader.
import { endOf, HAIR, onsetOf } from "./roll.js";

const FINEST_SHARE = 48;

/** A number of beats as a musician counts it: 2, 1.5, 2/3 or 1 1/3. */
function counted(beats) {
  const isWhole = (number) => Math.abs(number - Math.round(number)) < HAIR;
  const shares = Array.from({ length: FINEST_SHARE }, (_, at) => at + 1);
  const below = shares.find((each) => isWhole(beats * each));
  if (!below || 8 % below === 0) return `${Number(beats.toFixed(3))}`;
  const whole = Math.floor(beats);
  return `${whole || ""} ${Math.round((beats - whole) * below)}/${below}`.trim();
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
  const place = `bar ${first.number}, beat ${counted(onsetOf(note) - first.beat + 1)}`;
  const beats = endOf(note) - onsetOf(note);
  const length = `${counted(beats)} ${beats > 1 + HAIR ? "beats" : "beat"} long`;
  const pitch = roll.pitchName(note.pitch, onsetOf(note));
  return [note.lyric, pitch, place, length, note.voice].filter(Boolean).join(" · ");
}
