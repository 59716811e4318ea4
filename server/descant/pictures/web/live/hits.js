// What a pointer is on.
import { endOf, HAIR, onsetOf } from "./roll.js";

// In pixels: how near is near enough to a note, and how wide its edges are.
const REACH = { mouse: { near: 2, edge: 7 }, touch: { near: 12, edge: 14 } };

function distanceTo({ x, y, width, height }, place) {
  const beyond = (at, start, size) => Math.max(start - at, 0, at - start - size);
  return Math.hypot(beyond(place.x, x, width), beyond(place.y, y, height));
}

/** The middle of even a short note is left for moving it. A note's end at a row's end is no edge. */
function edgeOf({ x, width, note }, place, widest) {
  const edge = Math.min(widest, width / 4);
  if (place.x > x + width - edge && endOf(note) < place.row.end + HAIR) return "end";
  if (place.x < x + edge && onsetOf(note) > place.row.start - HAIR) return "start";
}

/** A place in the sheet, with the `note` that is there, its `edge`, and the `part` to reveal. */
export function hitAt({ sheet, selection }, event) {
  const place = sheet.placeOf(event);
  const { near, edge } = REACH[event.pointerType] ?? REACH.mouse;
  const { voice } = selection;
  // Of notes in unison, the chosen voice's is meant, and then the one on top.
  const [box] = sheet
    .boxesOf(place.row)
    .filter((each) => distanceTo(each, place) <= near)
    .reverse()
    .sort(
      (one, other) =>
        distanceTo(one, place) - distanceTo(other, place) ||
        (other.note.voice === voice) - (one.note.voice === voice),
    );
  const isInRow = place.row.svg.contains(event.target);
  const sung = isInRow ? place.row.notes[event.target.dataset.lyric] : undefined;
  if (sung && (!box || distanceTo(box, place))) return { ...place, note: sung, part: "syllable" };
  if (!box) return place;
  const part = sung === box.note ? "syllable" : "note";
  return { ...place, note: box.note, part, edge: edgeOf(box, place, edge) };
}
