// A finished roll with a recording of it: the saved page, and the chat's view.
import { Cursor } from "./cursor.js";
import { RowView } from "./rows.js";

/**
 * Joins a roll to its sound: a cursor follows the audio, a click plays from there, and the space
 * bar pauses. Returns a function that parts them again.
 *
 * `svg` is in the document, and `scroller` is the element that scrolls it. Each of `rows` has its
 * top, its bottom, and stops of [seconds, x]. `start` is the song's second at which `audio` starts.
 */
export function mountRoll({ svg, rows, audio, start, scroller }) {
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
