// Sounds a note's pitch for a moment.
import { audioContext } from "./speaker.js";

const LOUDNESS = 0.2;
const SECONDS = 0.45;

export class Tone {
  #settings;
  #volume;

  constructor(settings) {
    this.#settings = settings;
  }

  sound(pitch) {
    if (!this.#settings.hearsPitch) return;
    const context = audioContext();
    const now = context.currentTime;
    this.#volume?.gain.cancelScheduledValues(now).setTargetAtTime(0, now, 0.01);
    this.#volume = new GainNode(context, { gain: 0 });
    this.#volume.gain.setTargetAtTime(LOUDNESS, now, 0.005).setTargetAtTime(0, now + 0.15, 0.05);
    const frequency = 440 * 2 ** ((pitch - 69) / 12);
    const oscillator = new OscillatorNode(context, { type: "triangle", frequency });
    oscillator.connect(this.#volume).connect(context.destination);
    oscillator.start(now);
    oscillator.stop(now + SECONDS);
  }
}
