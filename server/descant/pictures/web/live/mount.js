// The roll of a song that is being written. The text is the only truth: the page draws what Descant
// sends, shows ghosts during a drag, and sends gestures.
import { Drawing } from "./drawing.js";
import { Editor } from "./editor.js";
import { frame } from "./frame.js";
import { keyList } from "./key-list.js";
import { listenToKeys } from "./keys.js";
import { LyricBox } from "./lyric-box.js";
import { Notices } from "./notices.js";
import { Overlays } from "./overlays.js";
import { Player } from "./player.js";
import { Playhead } from "./playhead.js";
import { Pointer } from "./pointer.js";
import { Question } from "./question.js";
import { Queue } from "./queue.js";
import { Selection } from "./selection.js";
import { Settings } from "./settings.js";
import { Sheet } from "./sheet.js";
import { TextLink } from "./text-link.js";
import { Tone } from "./tone.js";

// The methods whose answers may change the rows.
const REDRAWING = ["roll", "gesture", "undo"];

/**
 * Fills the window with the roll. The host joins it to a `LiveSession`:
 *
 * - `ask(method, params)` gives a promise of the answer, or of `{error}`.
 * - `listen(listener)` tells of events, each with a `kind`: "changed", "song" for another song,
 *   "cursor" with a `position`, "play" with a `part`, and "stop".
 * - `load()` gives what `save(view)` was given last.
 * - `onPlaying(isPlaying)` is told when the sound starts and stops.
 */
export function mountLive(element, host) {
  let asking = 0;
  function showBusy() {
    const isBusy = asking > 0 || (app.queue.isBusy && !app.question.isOpen);
    if (isBusy) element.setAttribute("aria-busy", "true");
    else element.removeAttribute("aria-busy");
  }

  async function ask(method, params) {
    const weight = Number(REDRAWING.includes(method));
    asking += weight;
    showBusy();
    const answer = await host.ask(method, params);
    asking -= weight;
    // By then the answer has been acted on.
    setTimeout(showBusy);
    return answer;
  }

  const app = partsFor(ask, new Settings(host));
  frame(element, app);
  listenToKeys(app);
  app.queue.watch(showBusy);
  let wasPlaying = false;
  app.player.watch(() => {
    if (wasPlaying === (app.player.state !== "idle")) return;
    wasPlaying = !wasPlaying;
    host.onPlaying(wasPlaying);
  });
  host.listen((event) => {
    if (event.kind === "changed") app.drawing.refresh();
    else if (event.kind === "song") showAnotherSong(app);
    else if (event.kind === "cursor") app.textLink.follow(event.position);
    else if (event.kind === "play") app.player.play(event.part ?? {});
    else if (event.kind === "stop") app.player.stop();
  });
  app.drawing.refresh();
}

/** The parts reach each other through this one object. Each may watch those made before it. */
function partsFor(ask, settings) {
  const app = { ask, settings, sheet: new Sheet(), queue: new Queue(), notices: new Notices() };
  app.tone = new Tone(settings);
  app.overlays = new Overlays(app.sheet);
  app.keyList = keyList();
  app.selection = new Selection(app);
  app.drawing = new Drawing(app);
  app.editor = new Editor(app);
  app.question = new Question(app);
  app.lyricBox = new LyricBox(app);
  app.pointer = new Pointer(app);
  app.player = new Player(app);
  app.playhead = new Playhead(app);
  app.textLink = new TextLink(app);
  return app;
}

function showAnotherSong(app) {
  app.queue.clear();
  app.pointer.cancel();
  app.lyricBox.close({ keeping: false });
  app.question.answer(undefined);
  app.player.stop();
  app.playhead.put(0);
  app.textLink.forget();
  app.editor.endRun();
  app.queue.add(() => app.selection.set([]));
  for (const topic of ["action", "sound"]) app.notices.set(topic, "");
  app.drawing.showAnotherSong();
}
