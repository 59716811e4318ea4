// A finished roll with a recording of it: the saved page, and the chat's view.
import { Cursor } from "./cursor.js";
import { RowView } from "./rows.js";

// A roll is shrunk to no less than this share of its width, if there is a narrower one.
const SMALLEST_SCALE = 0.9;
const LARGEST_SCALE = 1.35;

/**
 * Shows in `holder` the one of `rolls` that suits its width. Returns a function that ends this.
 *
 * The rolls are one song laid out at rising widths. Each has its `width`, its `svg` as text, and
 * `rows` with a top, a bottom, and stops of [seconds, x]. `scroller` is the element that scrolls
 * them. `sound`, if there is one, has the `audio` element and the song's second at its `start`.
 */
export function mountRoll({ holder, rolls, scroller, sound }) {
  let shown;
  let part;

  function showFitting() {
    const fits = ({ width }) => width * SMALLEST_SCALE <= document.body.clientWidth;
    const roll = rolls.findLast(fits) ?? rolls[0];
    if (roll === shown) return;
    shown = roll;
    part?.();
    // Descant escaped the song's text as it drew the roll.
    holder.innerHTML = roll.svg;
    const svg = holder.querySelector("svg");
    svg.style.maxWidth = `${roll.width * LARGEST_SCALE}px`;
    part = sound && joinToSound({ svg, rows: roll.rows, scroller, ...sound });
  }

  showFitting();
  window.addEventListener("resize", showFitting);
  return () => {
    window.removeEventListener("resize", showFitting);
    part?.();
  };
}

/**
 * Makes a cursor follow the audio, a click play from there, and the space bar pause. Returns a
 * function that parts them again.
 */
function joinToSound({ svg, rows, audio, start, scroller }) {
  const drawnRows = rows.map((row) => ({ ...row, svg }));
  const view = new RowView(scroller, drawnRows);
  const cursor = new Cursor(view);
  const mounted = new AbortController();
  let frame;

  function draw() {
    const isSounding = !audio.paused;
    const isFollowed = isSounding || audio.currentTime > 0;
    cursor.moveTo(start + audio.currentTime, { isSounding, isFollowed });
    cancelAnimationFrame(frame);
    if (isSounding) frame = requestAnimationFrame(draw);
  }

  function playFrom(click) {
    const seconds = view.secondUnder(click);
    if (seconds === undefined) return;
    audio.currentTime = Math.max(seconds - start, 0);
    audio.play();
  }

  function toggleOnSpace(event) {
    if (event.key !== " " || event.target === audio) return;
    event.preventDefault();
    if (audio.paused) audio.play();
    else audio.pause();
  }

  function findCursor() {
    cursor.findAgain();
    draw();
  }

  const { signal } = mounted;
  svg.addEventListener("click", playFrom, { signal });
  document.addEventListener("keydown", toggleOnSpace, { signal });
  audio.addEventListener("pause", draw, { signal });
  for (const name of ["play", "seeked"]) audio.addEventListener(name, findCursor, { signal });
  draw();
  return () => {
    mounted.abort();
    cancelAnimationFrame(frame);
    cursor.remove();
  };
}
