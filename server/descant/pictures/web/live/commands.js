// Everything that a key or a button does. The toolbar and the list of keys are made from this.
//
// `Mod` is Ctrl, or Cmd on a Mac. A command with `run` waits its turn in the queue and is told how
// many presses it stands for; one with `now` does not wait. `held` lets a held key repeat it.
// `needs` says when its button is dimmed, and `isOn` makes the button a switch.
import {
  addNext,
  move,
  nextVoice,
  onSelection,
  pickEnd,
  remove,
  resize,
  selectAll,
  split,
  step,
} from "./note-actions.js";
import { spanOf } from "./roll.js";

/** A command and its opposite, which share a line in the list of keys. */
function pair(help, [backKeys, onKeys], run) {
  const one = (keys, sign) => ({ keys, held: true, run: (app, times) => run(app, sign * times) });
  return [{ ...one(backKeys, -1), help, partner: onKeys }, one(onKeys, 1)];
}
const across = (...prefixes) =>
  ["ArrowLeft", "ArrowRight"].map((key) => prefixes.map((p) => p + key));
const upright = (...prefixes) =>
  ["ArrowDown", "ArrowUp"].map((key) => prefixes.map((p) => p + key));
const flip = (name) => ({
  now: ({ settings }) => settings.set({ [name]: !settings[name] }),
  isOn: ({ settings }) => settings[name],
});

function undoing(redo) {
  async function run({ editor }, times) {
    let left = times;
    while (left && (await editor.undo(redo))) left--;
  }
  return { held: true, run };
}

function toggleLoop({ settings, selection, sheet, playhead }) {
  if (settings.loop || !sheet.roll.rows.length) return settings.set({ loop: null });
  if (selection.ids.length > 1) return settings.set({ loop: spanOf(selection.notes) });
  const bar = sheet.roll.barAt(selection.head ? spanOf(selection.notes).start : playhead.beat);
  settings.set({ loop: { start: bar.beat, end: bar.beat + bar.beats } });
}

const SELECTING = [
  ...pair("Previous or next note", across(""), step),
  ...pair("Extend the selection", across("Shift+"), (app, by) =>
    step(app, by, { extending: true }),
  ),
  ...pair("First or last note", [["Home"], ["End"]], (app, by) => pickEnd(app, by > 0 ? -1 : 0)),
  ...pair("Extend to there", [["Shift+Home"], ["Shift+End"]], (app, by) =>
    pickEnd(app, by > 0 ? -1 : 0, { extending: true }),
  ),
  ...pair("Previous or next voice", [["Shift+V"], ["V"]], nextVoice),
  {
    help: "Select all",
    keys: ["Mod+A"],
    run: (app) => selectAll(app, app.sheet.roll.notes()),
  },
  {
    help: "Select the voice",
    keys: ["A"],
    run: (app) => selectAll(app, app.sheet.roll.notesOf(app.selection.voice)),
  },
  { help: "Select nothing", keys: ["Escape"], run: (app) => selectAll(app, []) },
];

const CHANGING = [
  ...pair("Down or up a semitone", upright(""), (app, by) => move(app, { semitones: by })),
  ...pair("Down or up an octave", upright("Shift+", "Mod+"), (app, by) =>
    move(app, { semitones: 12 * by }),
  ),
  ...pair("Move by the grid", across("Mod+", "Alt+"), (app, steps) => move(app, { steps })),
  ...pair("Move the end", across("Mod+Shift+"), (app, by) => resize(app, "end", by)),
  ...pair("Move the start", across("Alt+Shift+"), (app, by) => resize(app, "start", by)),
  { name: "add", help: "Add a note", keys: ["N", "Insert"], needs: "editing", run: addNext },
  {
    name: "lyric",
    help: "Type the lyric",
    keys: ["Enter", "F2"],
    needs: "notes",
    now: (app) => app.lyricBox.open(),
  },
  { name: "split", help: "Split", keys: ["S"], needs: "notes", run: split },
  {
    name: "join",
    help: "Join",
    keys: ["J"],
    needs: "notes",
    run: (app) => onSelection(app, { kind: "join" }),
  },
  {
    name: "delete",
    help: "Delete",
    keys: ["Delete", "Backspace"],
    needs: "notes",
    run: remove,
  },
  { name: "undo", help: "Undo", keys: ["Mod+Z"], ...undoing(false) },
  {
    name: "redo",
    help: "Redo",
    keys: ["Mod+Shift+Z", "Mod+Y"],
    ...undoing(true),
  },
];

const PLAYING = [
  { name: "play", help: "Play or stop", keys: ["Space"], now: (app) => app.player.toggle() },
  { name: "rewind", help: "To the start", keys: ["W"], now: (app) => app.player.rewind() },
  {
    name: "loop",
    help: "Loop",
    keys: ["L"],
    run: toggleLoop,
    isOn: ({ settings }) => Boolean(settings.loop),
  },
  {
    help: "Solo the voice",
    keys: ["Shift+S"],
    run: ({ settings, selection }) => settings.toggleSolo(selection.voice),
  },
  { name: "hear", help: "Hear notes as they are picked", keys: ["H"], ...flip("hearsPitch") },
];

const VIEWING = [
  { name: "draw", help: "Draw notes by dragging", keys: ["D"], ...flip("isDrawing") },
  ...pair("Coarser or finer grid", [["["], ["]"]], (app, by) => app.settings.refineGridBy(by)),
  { name: "zoomOut", help: "Zoom out", keys: ["-"], now: (app) => app.settings.zoomBy(-1) },
  { name: "zoomIn", help: "Zoom in", keys: ["+", "="], now: (app) => app.settings.zoomBy(1) },
  { help: "Usual zoom", keys: ["0"], now: (app) => app.settings.set({ zoom: 1 }) },
  { name: "keys", help: "Keys", keys: ["?"], now: (app) => app.keyList.showModal() },
];

export const GROUPS = { Select: SELECTING, Change: CHANGING, Play: PLAYING, View: VIEWING };
export const COMMANDS = Object.values(GROUPS).flat();

export function perform(app, command, { repeats = false } = {}) {
  if (command.now) command.now(app);
  else app.queue.add((times) => command.run(app, times), { kind: command, repeats });
}
