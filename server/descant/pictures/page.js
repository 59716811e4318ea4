/**
 * Joins a roll to its sound: a cursor follows the audio, a click plays from there, and the space
 * bar pauses. Returns a function that parts them again.
 *
 * `svg` is in the document, and `scroller` is the element that scrolls it. Each of `rows` has its
 * top, its bottom, and stops of [seconds, x]. `start` is the song's second at which `audio` starts.
 */
function mountRoll({ svg, rows, audio, start, scroller }) {
  // Above a row's grid are its section and its chords.
  const HEADING = 44;
  const MARGIN = 16;
  // `getBBox` would give zeros in a frame that is not shown yet.
  const notes = [...svg.querySelectorAll("[data-note]")].map((note) => [
    note,
    { x: note.x.baseVal.value, y: note.y.baseVal.value, width: note.width.baseVal.value },
  ]);
  const cursor = svg.appendChild(document.createElementNS(svg.namespaceURI, "rect"));
  cursor.id = "cursor";
  const mounted = new AbortController();
  let followedRow;
  let wasInSight;
  let frame;

  /** Reads between a row's stops, from one column to the other. */
  function between(stops, from, value) {
    const found = stops.findIndex((stop) => stop[from] > value);
    if (found <= 0) return stops.at(found)[1 - from];
    const [before, after] = stops.slice(found - 1);
    const share = (value - before[from]) / (after[from] - before[from]);
    return before[1 - from] + share * (after[1 - from] - before[1 - from]);
  }

  function draw() {
    const seconds = start + audio.currentTime;
    const row = rows.findLast(({ stops }) => stops[0][0] <= seconds) ?? rows[0];
    const x = between(row.stops, 0, seconds);
    const place = { x: x - 1, y: row.top - 3, width: 2, height: row.bottom - row.top + 6, rx: 1 };
    for (const [name, value] of Object.entries(place)) cursor.setAttribute(name, value);
    for (const [note, box] of notes) {
      const isUnder = box.y >= row.top && box.y < row.bottom && box.x <= x && x < box.x + box.width;
      note.classList.toggle("sounding", isUnder && !audio.paused);
    }
    if (audio.currentTime || !audio.paused) follow(row, x);
    cancelAnimationFrame(frame);
    if (!audio.paused) frame = requestAnimationFrame(draw);
  }

  /**
   * Scrolls when the cursor starts a row or runs out of sight, and leaves the reader free between.
   * `scrollIntoView` would also scroll whatever holds this page, such as a chat.
   */
  function follow(row, x) {
    const isPage = scroller === document.scrollingElement;
    const corner = isPage ? { x: 0, y: 0 } : scroller.getBoundingClientRect();
    const [top, bottom] = [row.top - HEADING, row.bottom].map((y) => {
      const point = new DOMPoint(x, y).matrixTransform(svg.getScreenCTM());
      return { x: point.x - corner.x, y: point.y - corner.y };
    });
    const isInSight = top.x >= 0 && top.x <= scroller.clientWidth;
    if (row !== followedRow || (wasInSight && !isInSight)) {
      const covered = Number.parseFloat(getComputedStyle(scroller).scrollPaddingBottom) || 0;
      const isRowInSight = top.y >= 0 && bottom.y <= scroller.clientHeight - covered;
      scroller.scrollTo({
        left: scroller.scrollLeft + (isInSight ? 0 : top.x - 4 * MARGIN),
        top: scroller.scrollTop + (isRowInSight ? 0 : top.y - MARGIN),
        behavior: "smooth",
      });
    }
    followedRow = row;
    wasInSight = isInSight;
  }

  function playFrom({ clientX, clientY }) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(svg.getScreenCTM().inverse());
    const row = rows.find(({ top, bottom }) => top - HEADING <= y && y <= bottom + 8);
    if (!row) return;
    audio.currentTime = Math.max(between(row.stops, 1, x) - start, 0);
    audio.play();
  }

  function toggleOnSpace(event) {
    if (event.key !== " " || event.target === audio) return;
    event.preventDefault();
    if (audio.paused) audio.play();
    else audio.pause();
  }

  function findCursor() {
    followedRow = undefined;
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
