// What keys and buttons do to the selection. Each is run from the queue.
import { lineBefore } from "./grid.js";
import { endOf, HAIR, onsetOf, spanOf } from "./roll.js";

const USUAL_LENGTH = 1;
const USUAL_PITCH = 60;

/** Lets the user hear a note that they have picked, and makes it the place that Play starts from. */
export function attendTo(app, note, part = "note") {
  app.editor.endRun();
  app.tone.sound(note.pitch);
  app.playhead.put(onsetOf(note));
  app.textLink.reveal(note, part);
}

export function pick(app, note, { extending = false } = {}) {
  if (!note) return;
  if (extending) app.selection.extendTo(note);
  else app.selection.set([note.id]);
  app.sheet.bringIntoSight(note);
  attendTo(app, note);
}

export function step(app, by, { extending = false } = {}) {
  const { selection, playhead } = app;
  const from = extending ? selection.head : selection.notes.at(by > 0 ? -1 : 0);
  if (!from) return pick(app, selection.noteFrom(playhead.beat));
  const notes = app.sheet.roll.notesOf(from.voice);
  const next = selection.neighbourOf(from, by) ?? notes.at(by > 0 ? -1 : 0);
  pick(app, next, { extending });
}

export function pickEnd(app, index, options) {
  pick(app, app.sheet.roll.notesOf(app.selection.voice).at(index), options);
}

export function selectAll(app, notes) {
  app.editor.endRun();
  app.selection.set(notes.map(({ id }) => id));
}

export function nextVoice(app, by) {
  const { selection, settings, sheet, playhead } = app;
  const names = sheet.roll.voices.map(({ name }) => name);
  const voice = names.at((names.indexOf(selection.voice) + by) % names.length);
  const beat = selection.head ? onsetOf(selection.head) : playhead.beat;
  selection.set([]);
  settings.set({ voice });
  pick(app, selection.noteFrom(beat));
}

/** Makes a gesture on the selected notes, and answers whether it was made. */
export async function onSelection(app, gesture, options) {
  const { editor, selection, sheet } = app;
  if (!editor.mayEdit()) return editor.refuse();
  if (!selection.head) return editor.refuse("Select a note first.");
  const wasOne = selection.ids.length === 1;
  const isMade = await editor.make({ ...gesture, notes: selection.ids }, options);
  if (isMade && wasOne && selection.head) sheet.bringIntoSight(selection.head);
  return isMade;
}

export async function move(app, { steps = 0, semitones = 0 }) {
  const gesture = { kind: "move", beats: steps * app.settings.step, semitones };
  const isMade = await onSelection(app, gesture, { run: "nudge" });
  if (isMade && semitones && app.selection.head) app.tone.sound(app.selection.notes[0].pitch);
}

export function resize(app, edge, steps) {
  const gesture = { kind: "resize", edge, beats: steps * app.settings.step };
  return onSelection(app, gesture, { run: "nudge" });
}

/** Cuts at the playhead if that is inside a selected note, and otherwise cuts each in half. */
export function split(app) {
  const { beat } = app.playhead;
  const isCut = (note) => onsetOf(note) + HAIR < beat && beat < endOf(note) - HAIR;
  const { notes } = app.selection;
  return onSelection(app, { kind: "split", at: notes.every(isCut) ? beat : undefined });
}

export async function remove(app) {
  const [first] = app.selection.notes;
  const isMade = await onSelection(app, { kind: "delete" });
  // The arrow keys go on from the gap.
  if (isMade) app.playhead.put(onsetOf(first));
}

/** A length for a new note, cut short where its voice's next note starts. */
export function lengthWithRoom(app, onset, wanted = Math.max(USUAL_LENGTH, app.settings.step)) {
  const notes = app.sheet.roll.notesOf(app.selection.voice);
  const next = notes.find((note) => onsetOf(note) > onset + HAIR);
  return next ? Math.min(wanted, onsetOf(next) - onset) : wanted;
}

export async function add(app, { onset, length, pitch }) {
  const { editor, selection, sheet } = app;
  const isMade = await editor.make({ kind: "add", voice: selection.voice, onset, length, pitch });
  if (isMade && selection.head) sheet.bringIntoSight(selection.head);
}

/** Adds a note like the one before it, in the first rest after the selection or the playhead. */
export function addNext(app) {
  const { editor, selection, sheet, playhead, settings, tone } = app;
  if (!editor.mayEdit()) return editor.refuse();
  const notes = sheet.roll.notesOf(selection.voice);
  let onset = selection.head
    ? spanOf(selection.notes).end
    : lineBefore(sheet.roll, playhead.beat, settings.step);
  for (const note of notes) if (onsetOf(note) < onset + HAIR) onset = Math.max(onset, endOf(note));
  const model = notes.findLast((note) => onsetOf(note) < onset) ?? notes[0];
  const pitch = model?.pitch ?? USUAL_PITCH;
  tone.sound(pitch);
  const length = lengthWithRoom(app, onset, model && endOf(model) - onsetOf(model));
  return add(app, { onset, length, pitch });
}
