// What each kind of drag shows and does. A drag has `move(place, pointer)`, `drop()` and `end()`,
// which comes last whether it was dropped or given up.
import { html } from "../elements.js";
import { pointIn } from "../rows.js";
import { lineAfter, lineBefore, nearestLine, snappedShift } from "./grid.js";
import { add } from "./note-actions.js";
import { clamp, endOf, HAIR, onsetOf, spanOf } from "./roll.js";

const ghostOf = (note) => ({ ...note, start: onsetOf(note), end: endOf(note) });
const outline = (notes) => notes.map(({ id, pitch, written }) => [id, pitch, written]).join();

/** The notes that go with the one that is held, which comes first. */
function carried({ selection }, held) {
  return [held, ...(selection.has(held) ? selection.notes.filter(({ id }) => id !== held.id) : [])];
}

/** Makes a gesture on notes that were picked up, unless they have changed in the meantime. */
function dropOn({ queue, editor, sheet }, notes, gesture) {
  queue.add(async () => {
    const ids = notes.map(({ id }) => id);
    if (outline(ids.flatMap((id) => sheet.roll.notes([id]))) !== outline(notes)) {
      return editor.refuse("The song changed during the drag, so nothing was moved.");
    }
    await editor.make({ ...gesture, notes: ids });
  });
}

export function moving(app, from) {
  const { sheet, settings, overlays, tone } = app;
  const notes = carried(app, from.note);
  const { start } = spanOf(notes);
  const pitches = notes.map(({ pitch }) => pitch);
  let [beats, semitones] = [0, 0];
  return {
    move(place) {
      const pull = place.reach - from.beat;
      beats = Math.max(snappedShift(sheet.roll, onsetOf(from.note), pull, settings.step), -start);
      // A note may be held outside its lane. In its own row it goes by how far it was pulled.
      const lanes = Math.round((from.y - place.y) / place.row.lane);
      const wanted = place.row === from.row ? lanes : place.pitch - from.note.pitch;
      const rise = clamp(wanted, -Math.min(...pitches), 127 - Math.max(...pitches));
      if (rise !== semitones) tone.sound(from.note.pitch + rise);
      semitones = rise;
      overlays.showGhosts(
        notes.map(ghostOf).map((ghost) => ({
          ...ghost,
          start: ghost.start + beats,
          end: ghost.end + beats,
          pitch: ghost.pitch + semitones,
        })),
      );
    },
    drop: () => (beats || semitones) && dropOn(app, notes, { kind: "move", beats, semitones }),
  };
}

export function resizing(app, from) {
  const { sheet, settings, overlays } = app;
  const { edge } = from;
  const notes = carried(app, from.note);
  const held = ghostOf(from.note)[edge];
  const shortest = Math.min(...notes.map((note) => endOf(note) - onsetOf(note)));
  const inwards = edge === "end" ? -1 : 1;
  let beats = 0;
  return {
    move(place) {
      const { step } = settings;
      beats = snappedShift(sheet.roll, held, place.reach - from.beat, step);
      // No note shrinks to nothing.
      if (beats * inwards > shortest - HAIR) beats = inwards * Math.max(shortest - step, 0);
      if (edge === "start") beats = Math.max(beats, -spanOf(notes).start);
      const ghosts = notes.map(ghostOf).map((ghost) => ({ ...ghost, [edge]: ghost[edge] + beats }));
      overlays.showGhosts(ghosts);
    },
    drop: () => Math.abs(beats) > HAIR && dropOn(app, notes, { kind: "resize", edge, beats }),
  };
}

export function drawingNote(app, from) {
  const { sheet, settings, overlays, selection, queue } = app;
  const { pitch } = from;
  let start;
  let end;
  app.tone.sound(pitch);
  return {
    move({ reach }) {
      const { roll } = sheet;
      start = lineBefore(roll, Math.min(from.beat, reach), settings.step);
      const least = lineAfter(roll, from.beat, settings.step);
      end = Math.max(nearestLine(roll, reach, settings.step), least);
      overlays.showGhosts([{ start, end, pitch, voice: selection.voice }]);
    },
    drop: () => queue.add(() => add(app, { onset: start, length: end - start, pitch })),
  };
}

export function looping({ sheet, settings, overlays }, from) {
  let loop;
  return {
    move({ beat }) {
      const ends = [from.beat, beat].map((each) => nearestLine(sheet.roll, each, 1));
      const [start, end] = [Math.min(...ends), Math.max(...ends)];
      loop = end > start ? { start, end } : null;
      overlays.showLoop(loop);
    },
    drop: () => settings.set({ loop }),
    end: () => overlays.showLoop(settings.loop),
  };
}

export function banding({ sheet, selection, queue, editor }, pointer, isAdding) {
  const { element } = sheet;
  const band = element.appendChild(html("div", { class: "band" }));
  const kept = isAdding ? selection.ids : [];
  const scrolled = { x: element.scrollLeft, y: element.scrollTop };
  let ids = new Set(kept);

  function notesIn(row, corner, opposite) {
    const [least, most] = [pointIn(row, corner), pointIn(row, opposite)];
    const isIn = ({ x, y, width, height }) =>
      x < most.x && x + width > least.x && y < most.y && y + height > least.y;
    return sheet.boxesOf(row).filter(isIn);
  }

  return {
    move(_, { clientX, clientY }) {
      const bounds = element.getBoundingClientRect();
      const xs = [
        pointer.clientX + scrolled.x - element.scrollLeft,
        clamp(clientX, bounds.left, bounds.left + element.clientWidth),
      ];
      const ys = [
        pointer.clientY + scrolled.y - element.scrollTop,
        clamp(clientY, bounds.top, bounds.top + element.clientHeight),
      ];
      const corner = { clientX: Math.min(...xs), clientY: Math.min(...ys) };
      const opposite = { clientX: Math.max(...xs), clientY: Math.max(...ys) };
      const [first, last] = [corner, opposite].map((each) => sheet.rowAtHeight(each.clientY));
      const rows = sheet.roll.rowsDuring(first.start, last.end);
      const boxes = rows.flatMap((row) => notesIn(row, corner, opposite));
      ids = new Set([...kept, ...boxes.map(({ note }) => note.id)]);
      Object.assign(band.style, {
        left: `${corner.clientX - bounds.left + element.scrollLeft}px`,
        top: `${corner.clientY - bounds.top + element.scrollTop}px`,
        width: `${opposite.clientX - corner.clientX}px`,
        height: `${opposite.clientY - corner.clientY}px`,
      });
      sheet.mark("selected", ({ id }) => ids.has(id));
    },
    drop: () =>
      queue.add(() => {
        editor.endRun();
        selection.set([...ids]);
      }),
    end() {
      band.remove();
      sheet.mark("selected", (note) => selection.has(note));
    },
  };
}
