// The line that shows where Play starts, and then where the sound is.
import { Cursor } from "../cursor.js";

export class Playhead {
  /** Where Play starts. */
  beat = 0;
  #app;
  #cursor;
  #frame;

  constructor(app) {
    this.#app = app;
    this.#cursor = new Cursor(app.sheet.view);
    app.drawing.watch(() => this.#draw());
    app.player.watch(() => {
      this.#cursor.findAgain();
      this.#draw();
    });
  }

  put(beat) {
    this.beat = beat;
    this.#draw();
  }

  #draw() {
    const { player, sheet, pointer, lyricBox, question } = this.#app;
    const isSounding = player.state === "playing";
    cancelAnimationFrame(this.#frame);
    if (isSounding) this.#frame = requestAnimationFrame(() => this.#draw());
    // Between two sounds it stays where it was.
    if (isSounding && player.beat === undefined) return;
    // The roll must not scroll away from under an edit.
    const isFollowed = isSounding && !pointer.isDragging && !lyricBox.isOpen && !question.isOpen;
    const seconds = sheet.roll.secondsAt(player.beat ?? this.beat);
    this.#cursor.moveTo(seconds, { isSounding, isFollowed });
  }
}
