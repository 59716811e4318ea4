// The live roll of `descant preview` in Chromium, worked with the real mouse and keys.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { after, afterEach, before } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { launchChromium } from "./chromium.js";
import { Served } from "./served.js";

const PATIENCE = Number(process.env.PATIENCE ?? 60_000);

/** Waits until `read` gives what is wanted, or what passes it if that is a function. */
export async function eventually(read, wanted = true) {
  const isRight = typeof wanted === "function" ? wanted : (got) => isDeepStrictEqual(got, wanted);
  const deadline = Date.now() + PATIENCE;
  for (;;) {
    const got = await read();
    if (isRight(got)) return got;
    if (Date.now() > deadline) assert.deepEqual(got, wanted);
    await sleep(25);
  }
}

/** Runs in the page: notes each sound that is started, and changes none. */
function overhear() {
  window.heard = { pitches: [], pieces: [] };
  const { start: startTone } = OscillatorNode.prototype;
  OscillatorNode.prototype.start = function (...given) {
    window.heard.pitches.push(Math.round(69 + 12 * Math.log2(this.frequency.value / 440)));
    startTone.apply(this, given);
  };
  const { start: startPiece } = AudioBufferSourceNode.prototype;
  AudioBufferSourceNode.prototype.start = function (at) {
    const peak = this.buffer.getChannelData(0).reduce((most, each) => Math.max(most, each), 0);
    window.heard.pieces.push({ at, length: this.buffer.duration, peak });
    startPiece.call(this, at);
  };
}

export class RollPage {
  served = new Served();
  errors = [];
  /** Every request of the page's, as its method and params. */
  asked = [];
  #rows = new Map();
  #keys = [];
  #gate = Promise.resolve();

  async open(browser, text, { width = 900, height = 700, ...screen } = {}) {
    const address = await this.served.start(text);
    this.page = await browser.newPage({ viewport: { width, height }, ...screen });
    const { page } = this;
    Object.assign(this, { mouse: page.mouse, keyboard: page.keyboard });
    page.setDefaultTimeout(PATIENCE);
    page.on("pageerror", (error) => this.errors.push(error.stack));
    page.on("console", (line) => line.type() === "error" && this.errors.push(line.text()));
    await page.addInitScript(overhear);
    await page.route("**/ask", (route) => this.#pass(route).catch(() => {}));
    await page.goto(address);
    await this.settled();
    return this;
  }

  /** Passes a request on, and keeps the rows that answer it, to know where things are drawn. */
  async #pass(route) {
    const request = route.request().postDataJSON();
    this.asked.push(request);
    await this.#gate;
    const response = await route.fetch({ timeout: PATIENCE });
    if (["roll", "gesture"].includes(request.method)) {
      const answer = await response.json();
      const { rows } = answer.roll ?? answer;
      for (const row of rows ?? []) if (row.svg) this.#rows.set(row.key, row);
      this.#keys = rows?.map(({ key }) => key) ?? this.#keys;
    }
    await route.fulfill({ response });
  }

  /** Does something while Descant gives no answers, as if the user were very quick. */
  async beforeAnyAnswer(work) {
    let release;
    this.#gate = new Promise((resolve) => {
      release = resolve;
    });
    await work().finally(release);
  }

  async close() {
    await this.page?.close();
    await this.served.stop();
  }

  get rows() {
    return this.#keys.map((key) => this.#rows.get(key));
  }

  askedFor(method) {
    return this.asked.filter((each) => each.method === method).map(({ params }) => params);
  }

  settled() {
    return this.page.locator(".live:not([aria-busy]) .sheet > svg").first().waitFor();
  }

  /** Changes the song as another editor would. */
  write(text) {
    writeFileSync(this.served.song, text);
  }

  #explained(waiting) {
    return waiting.catch(async (error) => {
      const said = await this.page.locator("footer").innerText();
      throw new Error(
        `${error.message}\nThe page says: ${said}\nThe song is:\n${this.served.text}`,
      );
    });
  }

  /** Waits for the song's text. */
  async becomes(text) {
    await this.#explained(eventually(() => this.served.text, text));
    await this.settled();
  }

  /** Waits for the notes that Descant reads in the text, each as `onset-end pitch lyric`. */
  async sings(wanted, voice = "lead") {
    const short = (beat) => Number(beat.toFixed(2));
    const read = () => {
      const notes = this.rows.flatMap((row) => row.notes).filter((note) => note.voice === voice);
      const told = notes.map((n) => `${n.written.map(short).join("-")} ${n.pitch} ${n.lyric}`);
      return [...new Set(told)];
    };
    await this.#explained(eventually(read, wanted));
    await this.settled();
  }

  /** The point in the window of a beat, in a pitch's lane or else in the ruler. */
  async at(beat, pitch) {
    const number = this.rows.findLastIndex(({ start }) => start <= beat);
    const { start, end, left, right, top, highest, lane } = this.rows[number];
    const { x, y } = await this.page.locator(".sheet > svg").nth(number).boundingBox();
    const down = pitch === undefined ? top + lane / 2 : top + (highest - pitch + 0.5) * lane;
    return [x + left + ((beat - start) / (end - start)) * (right - left), y + down];
  }

  async click(beat, pitch, modifier) {
    if (modifier) await this.keyboard.down(modifier);
    await this.mouse.click(...(await this.at(beat, pitch)));
    if (modifier) await this.keyboard.up(modifier);
  }

  async doubleClick(beat, pitch) {
    await this.mouse.dblclick(...(await this.at(beat, pitch)));
  }

  /** Drags between two of `[beat, pitch]`, and does something before letting go. */
  async drag(from, to, meanwhile) {
    await this.mouse.move(...(await this.at(...from)));
    await this.mouse.down();
    await this.mouse.move(...(await this.at(...to)), { steps: 4 });
    await meanwhile?.();
    await this.mouse.up();
  }

  async press(...keys) {
    for (const key of keys) await this.keyboard.press(key);
  }

  button(name) {
    return this.page.getByRole("button", { name, exact: true });
  }

  count(selector) {
    return this.page.locator(selector).count();
  }

  says(text) {
    return this.page.getByRole("status").filter({ hasText: text }).waitFor();
  }

  /** Waits for the line that says what is selected. */
  reads(text) {
    return this.page.locator(".readout").filter({ hasText: text }).waitFor();
  }

  heard() {
    return this.page.evaluate(() => window.heard);
  }
}

/** Gives a file's tests a way to open a song. Each test fails if its page reports an error. */
export function rollOpener() {
  let browser;
  let roll;
  before(async () => {
    browser = await launchChromium();
  });
  after(() => browser.close());
  afterEach(async () => {
    await roll?.close();
    assert.deepEqual(roll?.errors ?? [], []);
  });
  return (text, screen) => {
    roll = new RollPage();
    return roll.open(browser, text, screen);
  };
}
