// The song's sound in pieces. Each has its two `sides`, its `rate`, and the second of its `start`.

// In frames: a loop's ends are faded for this long, since they don't meet at the same level.
const SEAM = 96;
// In seconds.
const LONGEST_SILENCE = 2;

function decoded({ pcm, rate, start }) {
  const text = atob(pcm);
  const bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  const samples = new Int16Array(bytes.buffer);
  const sides = [0, 1].map((side) => {
    const values = new Float32Array(samples.length / 2);
    for (let at = 0; at < values.length; at++) values[at] = samples[2 * at + side] / 32768;
    return values;
  });
  return { sides, rate, start };
}

const endOf = ({ sides, rate, start }) => start + sides[0].length / rate;

/** Asks for each piece only when it is wanted. `onAnswer` sees every answer, and can end it all. */
export async function* piecesOf(ask, part, onAnswer) {
  let answer = await ask("audio", part);
  while (onAnswer(answer)) {
    if (answer.pcm) yield decoded(answer);
    if (answer.done) return;
    answer = await ask("moreAudio", {});
  }
}

/** What a piece has between two seconds, if anything. */
export function trimmed({ sides, rate, start }, from, to = Infinity) {
  const [first, last] = [from, to].map((second) =>
    Math.max(Math.round((second - start) * rate), 0),
  );
  const kept = sides.map((side) => side.subarray(first, last));
  if (kept[0].length) return { sides: kept, rate, start: start + first / rate };
}

function softened(piece, from, to) {
  const isAt = (one, other) => Math.abs(one - other) * piece.rate < 1;
  for (const side of piece.sides) {
    for (let at = 0; at < Math.min(SEAM, side.length); at++) {
      if (isAt(piece.start, from)) side[at] *= at / SEAM;
      if (isAt(endOf(piece), to)) side[side.length - 1 - at] *= at / SEAM;
    }
  }
  return piece;
}

/** Goes on with silence where a sound ends before some second. */
async function* padded(pieces, to) {
  let last;
  for await (last of pieces) yield last;
  for (let start = last ? endOf(last) : to; start < to; start += LONGEST_SILENCE) {
    const sides = [0, 1].map(() => new Float32Array(LONGEST_SILENCE * last.rate));
    yield { sides, rate: last.rate, start };
  }
}

/** The sound between two seconds, again and again. */
export async function* looped(pieces, from, to) {
  const round = [];
  for await (const whole of padded(pieces, to)) {
    const piece = trimmed(whole, from, to);
    if (!piece) continue;
    round.push(softened(piece, from, to));
    yield piece;
  }
  while (round.length) yield* round;
}
