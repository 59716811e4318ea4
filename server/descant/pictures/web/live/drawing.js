// Keeps the sheet in step with the text and with the room that there is.
import { onsetOf } from "./roll.js";

const RESIZING_PAUSE = 120;

export class Drawing {
  #app;
  #turn = Promise.resolve();
  #waiting;
  #listeners = [];
  #width = 0;
  #isNewSong = true;

  constructor(app) {
    this.#app = app;
    const { element } = app.sheet;
    let resizing;
    new ResizeObserver(() => {
      clearTimeout(resizing);
      if (!element.clientWidth || element.clientWidth === this.#width) return;
      resizing = setTimeout(() => this.refresh(), RESIZING_PAUSE);
    }).observe(element);
    element.addEventListener("scroll", () => this.#keepPlace(), { passive: true });
    app.settings.watch(["zoom"], () => this.refresh());
  }

  /** Calls a listener after each drawing, with the roll that it replaced. */
  watch(listener) {
    this.#listeners.push(listener);
  }

  /** Settles when all that has been asked for so far is drawn. */
  get settled() {
    return this.#turn;
  }

  refresh() {
    this.#waiting ??= this.#inTurn(async () => {
      this.#waiting = undefined;
      this.#show(await this.#app.ask("roll", this.#wanted()));
    });
    return this.#waiting;
  }

  showAnotherSong() {
    // An answer that is on its way is still of the last song.
    this.#inTurn(() => {
      this.#isNewSong = true;
      this.#app.sheet.show({ rows: [] });
      this.#app.settings.forgetSong();
    });
    this.#waiting = undefined;
    this.refresh();
  }

  /** Sends a gesture, and draws what has become of the song. */
  askGesture(params) {
    return this.#inTurn(async () => {
      const answer = await this.#app.ask("gesture", { ...params, roll: this.#wanted() });
      if (answer.roll) this.#show(answer.roll);
      return answer;
    });
  }

  /** One at a time, since an answer leaves out the rows that were held when it was asked for. */
  #inTurn(work) {
    const done = this.#turn.then(work);
    this.#turn = done.catch(reportError);
    return done;
  }

  #wanted() {
    const { sheet, settings } = this.#app;
    // A hidden panel has no width.
    this.#width = sheet.element.clientWidth || this.#width;
    const have = sheet.roll.rows.map(({ key }) => key);
    return { width: this.#width || undefined, zoom: settings.zoom, have };
  }

  #show(answer) {
    const { sheet, settings, notices, selection } = this.#app;
    const before = sheet.roll;
    notices.set("roll", answer.error ?? answer.notice, answer.error ? "error" : "warning");
    if (answer.error) {
      before.editable = false;
    } else {
      const beats = [...selection.notes.slice(0, 1).map(onsetOf), settings.scroll?.beat];
      const place = this.#isNewSong ? settings.scroll : sheet.bookmark(beats);
      const isAtTop = !this.#isNewSong && !sheet.element.scrollTop && !selection.notes.length;
      this.#isNewSong = false;
      sheet.show(answer);
      if (place && !isAtTop) sheet.returnTo(place);
    }
    for (const listener of this.#listeners) listener(before);
  }

  /** The same beat is kept while it stays in sight, so that zooming in and out comes back to it. */
  #keepPlace() {
    const { sheet, settings } = this.#app;
    if (this.#isNewSong || !sheet.element.clientHeight) return;
    settings.set({ scroll: sheet.bookmark([settings.scroll?.beat]) });
  }
}
