// What a press, a click and a double click do, and which drag a press starts.
import { banding, drawingNote, looping, moving, resizing } from "./drags.js";
import { lineBefore, nearestLine } from "./grid.js";
import { add, attendTo, lengthWithRoom, onSelection, selectAll } from "./note-actions.js";

const togglesNote = (event) => event.ctrlKey || event.metaKey;
const isAdding = (event) => event.shiftKey || togglesNote(event);

function addAt(app, { beat, pitch }) {
  app.tone.sound(pitch);
  app.queue.add(() => {
    const onset = lineBefore(app.sheet.roll, beat, app.settings.step);
    return add(app, { onset, length: lengthWithRoom(app, onset), pitch });
  });
}

function splitAt(app, { note, beat }) {
  app.selection.set([note.id]);
  const at = nearestLine(app.sheet.roll, beat, app.settings.step);
  return onSelection(app, { kind: "split", at });
}

/** The drag that begins at a hit, if any. */
export function dragFrom(app, hit, event) {
  const { selection, queue, editor, settings } = app;
  if (hit.note && !isAdding(event)) {
    if (!editor.mayEdit()) return;
    const drag = (hit.edge ? resizing : moving)(app, hit);
    if (!selection.has(hit.note)) queue.add(() => selection.set([hit.note.id]));
    if (!hit.edge) app.tone.sound(hit.note.pitch);
    return drag;
  }
  if (hit.zone === "ruler" && !hit.note) return looping(app, hit);
  if (hit.zone === "grid" && settings.isDrawing && !isAdding(event)) {
    return editor.mayEdit() ? drawingNote(app, hit) : undefined;
  }
  return banding(app, event, isAdding(event));
}

export function click(app, hit, event) {
  const { selection, queue, settings, sheet } = app;
  const { note, zone } = hit;
  if (note && event.altKey) {
    queue.add(() => splitAt(app, hit));
  } else if (note) {
    queue.add(() => {
      if (togglesNote(event)) selection.toggle(note);
      else if (event.shiftKey) selection.extendTo(note);
      else selection.set([note.id]);
      attendTo(app, note, hit.part);
    });
  } else if (zone === "ruler") {
    app.player.goTo(nearestLine(sheet.roll, hit.beat, settings.step));
  } else if (zone === "keys") {
    app.tone.sound(hit.pitch);
  } else if (zone === "grid" && settings.isDrawing) {
    addAt(app, hit);
  } else if (!isAdding(event)) {
    app.playhead.put(lineBefore(sheet.roll, hit.beat, settings.step));
    queue.add(() => selectAll(app, []));
  }
}

export function doubleClick(app, hit, event) {
  if (isAdding(event) || event.altKey) return;
  if (hit.note) app.lyricBox.open();
  else if (hit.zone === "grid" && !app.settings.isDrawing) addAt(app, hit);
}
