// Plays pieces of sound end to end as they arrive, and knows how far it has got.

// In seconds: time for the browser to start a piece, and for a sound to die away with no click.
const LEAD = 0.05;
const FADE = 0.008;
// Descant's own rate, at which pieces join with no click.
const RATE = 44_100;

let shared;

/** The page's way out to the loudspeaker. Safari opens it only during a click or a key press. */
export function audioContext() {
  shared ??= new AudioContext({ sampleRate: RATE });
  if (shared.state !== "running") shared.resume();
  return shared;
}

export class Speaker {
  #context = audioContext();
  #volume = new GainNode(this.#context);
  // When each piece starts by the context's clock, and in the song.
  #queue = [];

  constructor() {
    this.#volume.connect(this.#context.destination);
  }

  /** A page may make no sound until it has been clicked once. */
  get isHeld() {
    return this.#context.state !== "running";
  }

  /** The second of the song that is sounding. It waits where a piece came late. */
  get seconds() {
    const now = this.#context.currentTime - (this.#context.outputLatency ?? 0);
    const piece = this.#queue.findLast(({ at }) => at <= now) ?? this.#queue[0];
    return piece && piece.start + Math.min(Math.max(now - piece.at, 0), piece.length);
  }

  /** The seconds of sound that are still to come. */
  get ahead() {
    const last = this.#queue.at(-1);
    return last ? last.at + last.length - this.#context.currentTime : 0;
  }

  add({ sides, rate, start }) {
    const context = this.#context;
    const buffer = context.createBuffer(2, sides[0].length, rate);
    for (const side of [0, 1]) buffer.copyToChannel(sides[side], side);
    const last = this.#queue.at(-1);
    const earliest = Math.ceil((context.currentTime + LEAD) * rate) / rate;
    const at = Math.max(last ? last.at + last.length : 0, earliest);
    const source = new AudioBufferSourceNode(context, { buffer });
    source.connect(this.#volume);
    source.start(at);
    this.#queue = this.#queue.filter((piece) => piece.at + piece.length > earliest - 1);
    this.#queue.push({ at, start, length: buffer.duration, source });
  }

  stop() {
    const now = this.#context.currentTime;
    this.#volume.gain.setTargetAtTime(0, now, FADE);
    for (const { source } of this.#queue) source.stop(now + LEAD);
    this.#queue = [];
  }
}
