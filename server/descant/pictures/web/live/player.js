// Plays the song, and goes on from the same beat when the song, the loop or the solo changes.
import { looped, piecesOf, trimmed } from "./pieces.js";
import { HAIR } from "./roll.js";
import { audioContext, Speaker } from "./speaker.js";

// On a timer, since a hidden panel gets no animation frames.
const TICK = 100;
const SECONDS_AHEAD = 12;

const tick = () => new Promise((resolve) => setTimeout(resolve, TICK));

export class Player {
  /** "idle", "preparing", "held" or "playing". */
  state = "idle";
  #app;
  #listeners = [];
  // The sound that was asked for last, and the one that is heard until that one's first piece.
  #wanted;
  #heard;
  #stopping;

  constructor(app) {
    this.#app = app;
    app.settings.watch(["solo"], () => this.#renew());
    app.settings.watch(["loop"], () => this.#renew({ keepsEnd: false }));
    app.drawing.watch((before) => {
      const { stamp, editable } = app.sheet.roll;
      if (this.state === "idle" && before.stamp !== stamp) app.notices.set("sound", "");
      // While the text has errors, the last good sound plays on.
      if (editable && this.#wanted?.roll && this.#wanted.roll.stamp !== stamp) this.#renew();
    });
  }

  watch(listener) {
    this.#listeners.push(listener);
  }

  get isUnderWay() {
    return this.state === "preparing" || this.state === "playing";
  }

  /** The beat that is sounding, by the tempo that its sound was made with. */
  get beat() {
    const seconds = this.#heard?.speaker.seconds;
    return seconds === undefined ? undefined : this.#heard.roll.beatAt(seconds);
  }

  /** The voices that are soloed, of those that the song still has. */
  get solo() {
    const names = this.#app.sheet.roll.voices.map(({ name }) => name);
    return this.#app.settings.solo.filter((name) => names.includes(name));
  }

  toggle() {
    if (this.state === "held") audioContext();
    else if (this.state === "idle") this.#playFrom(this.#app.playhead.beat);
    else this.stop();
  }

  /** Puts the playhead at a beat, and the sound too if there is any. */
  goTo(beat) {
    this.#app.playhead.put(beat);
    if (this.state !== "idle") this.#playFrom(beat);
  }

  rewind() {
    this.goTo(0);
    this.#app.sheet.element.scrollTo(0, 0);
  }

  /** Plays a part that the editor has named, which a loop does not bind. */
  play(part, loop = null) {
    this.#silence();
    this.#enter("preparing");
    this.#run({ part, loop });
  }

  stop() {
    if (this.state === "idle") return;
    this.#silence();
    this.#enter("idle");
    this.#stopping = this.#app.ask("stop", {});
  }

  #playFrom(beat) {
    const { settings, sheet } = this.#app;
    this.play({ beat: beat < sheet.roll.end - HAIR ? beat : 0 }, settings.loop);
  }

  #renew({ keepsEnd = true } = {}) {
    if (!this.#wanted) return;
    const { part, loop, until } = this.#wanted;
    const { beat } = this;
    const from = beat === undefined ? part : { beat };
    const next = keepsEnd ? { loop, until } : { loop: this.#app.settings.loop };
    const isOver = !next.loop && beat >= (next.until ?? this.#app.sheet.roll.end) - HAIR;
    if (isOver) this.stop();
    else this.#run({ part: from, ...next });
  }

  #silence() {
    this.#heard?.speaker.stop();
    this.#heard = undefined;
    this.#wanted = undefined;
  }

  #enter(state) {
    if (state === this.state) return;
    this.state = state;
    for (const listener of this.#listeners) listener();
  }

  async #run(take) {
    const { drawing, sheet } = this.#app;
    const isWanted = () => this.#wanted === take;
    this.#wanted = take;
    take.speaker = new Speaker();
    // A request to stop that came late would stop this sound.
    await this.#stopping;
    await drawing.settled;
    if (!isWanted()) return;
    take.roll = sheet.roll;
    const waitUntil = async (isTime) => {
      while (isWanted() && !isTime()) {
        await tick();
        if (isWanted()) this.#enter(take.speaker.isHeld ? "held" : "playing");
      }
    };
    let skipTo;
    for await (const whole of this.#piecesFor(take)) {
      if (!isWanted()) return;
      skipTo ??= this.#takeOver(take);
      const piece = trimmed(whole, skipTo);
      if (!piece) continue;
      skipTo = -Infinity;
      take.speaker.add(piece);
      if (!take.speaker.isHeld) this.#enter("playing");
      await waitUntil(() => take.speaker.ahead < SECONDS_AHEAD);
      if (!isWanted()) return;
    }
    await waitUntil(() => take.speaker.ahead <= 0);
    if (isWanted()) this.stop();
  }

  #piecesFor(take) {
    const { ask, notices } = this.#app;
    const { loop, roll, part, until } = take;
    const range = loop ? { beat: loop.start, until: loop.end } : { ...part, until };
    const solo = this.solo.length ? this.solo : undefined;
    const pieces = piecesOf(ask, { ...range, solo }, (answer) => {
      if (this.#wanted !== take) return false;
      take.until ??= answer.until ?? undefined;
      notices.set("sound", answer.error ?? answer.notice, answer.error ? "error" : "note");
      if (answer.error) this.stop();
      return !answer.error;
    });
    return loop ? looped(pieces, roll.secondsAt(loop.start), roll.secondsAt(loop.end)) : pieces;
  }

  /** Ends the sound that is heard, and gives the second of the new one at which to go on. */
  #takeOver(take) {
    const { loop, roll, part } = take;
    const beat = this.beat ?? (loop ? part.beat : undefined);
    this.#heard?.speaker.stop();
    this.#heard = take;
    const isOutside = loop && !(loop.start <= beat && beat < loop.end - 0.01);
    return beat === undefined || isOutside ? -Infinity : roll.secondsAt(beat);
  }
}
