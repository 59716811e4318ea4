// Playing the live roll, and looking at it.
import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, rollOpener } from "./roll-page.js";
import { DUET, long, PLAIN } from "./roll-songs.js";

const open = rollOpener();
const isIn = (roll, state) => roll.page.locator(`.live[data-state="${state}"]`).waitFor();
const scrolled = (roll) => roll.page.locator(".sheet").evaluate((sheet) => sheet.scrollTop);

async function cursorBeat(roll) {
  const [number, x] = await roll.page.evaluate(() => {
    const { parentNode: svg, x } = document.querySelector("#cursor");
    return [[...svg.parentNode.children].indexOf(svg), x.baseVal.value + 1];
  });
  const { start, end, left, right } = roll.rows[number];
  return start + ((x - left) / (right - left)) * (end - start);
}

async function isInSight(roll, beat) {
  const [[, y], sheet] = [await roll.at(beat, 64), await roll.page.locator(".sheet").boundingBox()];
  return y > sheet.y - 200 && y < sheet.y + sheet.height;
}

test("Space plays from the chosen note to the end, with a cursor", async () => {
  const roll = await open(PLAIN);
  await roll.click(3.6, 64);
  await roll.press("Space");
  await roll.button("Stop").waitFor();
  await eventually(async () => (await cursorBeat(roll)) > 4);
  await isIn(roll, "idle");
  assert.equal(roll.askedFor("audio")[0].beat, 3);
  assert.ok((await roll.heard()).pieces.some(({ peak }) => peak > 0.05));
  assert.ok(Math.abs((await cursorBeat(roll)) - 3) < 0.02);
});

test("a loop is dragged along the ruler, and goes round with no gap", async () => {
  const roll = await open(PLAIN);
  await roll.drag([1.1], [3.9]);
  assert.equal(await roll.button("Loop").getAttribute("aria-pressed"), "true");
  await roll.button("Play").click();
  const seconds = (pieces) => pieces.reduce((sum, { length }) => sum + length, 0);
  const { pieces } = await eventually(
    () => roll.heard(),
    (heard) => seconds(heard.pieces) > 10,
  );
  assert.deepEqual(roll.askedFor("audio"), [{ beat: 1, until: 4 }]);
  const isWhole = (rounds) => Math.abs(rounds - Math.round(rounds)) < 1e-3;
  const starts = pieces.filter((_, at) => isWhole(seconds(pieces.slice(0, at)) / 1.5));
  assert.ok(starts.length > 5);
  // The first round is still being made while it is heard.
  for (let at = pieces.indexOf(starts[2]); at < pieces.length; at++) {
    assert.ok(Math.abs(pieces[at].at - pieces[at - 1].at - pieces[at - 1].length) < 1e-6);
  }
  await roll.press("l");
  await isIn(roll, "idle");
});

test("a selection loops, and a solo is heard at once", async () => {
  const roll = await open(DUET);
  await roll.press("Home", "Shift+ArrowRight", "l", "Space");
  await isIn(roll, "playing");
  await roll.button("Solo alto").click();
  await eventually(() => roll.askedFor("audio").at(-1), { beat: 0, until: 2, solo: ["alto"] });
  assert.equal(await roll.count("[data-note].silent"), 4);
  await roll.press("Space");
  await isIn(roll, "idle");
});

test("it plays on through an error, and at a new tempo from the same beat", async () => {
  const roll = await open(long(40, 60), { width: 350, height: 500 });
  await roll.press("Space");
  await eventually(async () => (await cursorBeat(roll)) > 2);
  roll.write(`${long(40, 60)}lead: ???\n`);
  await roll.says("Line 23");
  const before = await cursorBeat(roll);
  roll.write(long(40, 300));
  const [, { beat }] = await eventually(
    () => roll.askedFor("audio"),
    (asked) => asked.length === 2,
  );
  assert.ok(beat >= before - 0.05 && beat < before + 20, `${beat} after ${before}`);
  const [from, since] = [await cursorBeat(roll), Date.now()];
  const to = await eventually(
    () => cursorBeat(roll),
    (now) => assert.ok(now > before - 0.1) ?? now > from + 20,
  );
  // The old sound could not have come so far.
  assert.ok(to - from > (Date.now() - since) / 1000 + 1);
  await eventually(async () => (await scrolled(roll)) > 100);
});

test("an edit replaces only its own row", async () => {
  const roll = await open(long(500));
  await roll.page.evaluate(() => {
    window.added = 0;
    new MutationObserver((changes) => {
      for (const { addedNodes } of changes) window.added += addedNodes.length;
    }).observe(document.querySelector(".sheet"), { childList: true });
  });
  await roll.drag([1.5, 62], [1.5, 64]);
  await roll.becomes(long(500).replace("D4", "E4"));
  assert.equal(await roll.count("[data-note]"), 2000);
  assert.equal(await roll.page.evaluate(() => window.added), 1);
});

test("zoom keeps its place, and a reload keeps the view", async () => {
  const roll = await open(`${long(80)}alto: A3:4=ah |\n`);
  const { start } = roll.rows[8];
  await roll.page
    .locator(".sheet > svg")
    .nth(8)
    .evaluate((row) => row.scrollIntoView());
  const usual = roll.rows.length;
  await roll.press("+", "]", "Shift+S", "l");
  await eventually(() => roll.askedFor("roll").at(-1).zoom, 1.4);
  await roll.settled();
  assert.ok(roll.rows.length > usual);
  assert.ok(await isInSight(roll, start));

  const place = await scrolled(roll);
  await eventually(() => roll.page.evaluate(() => JSON.parse(sessionStorage.view).scroll !== null));
  await roll.page.reload();
  await roll.settled();
  assert.ok(Math.abs((await scrolled(roll)) - place) < 2);
  assert.equal(await roll.page.getByRole("combobox").inputValue(), "1/8 triplet");
  for (const name of ["Loop", "Solo lead"]) {
    assert.equal(await roll.button(name).getAttribute("aria-pressed"), "true");
  }
  await roll.press("0");
  await eventually(() => roll.rows.length, usual);
  await roll.settled();
  assert.ok(await isInSight(roll, start));
});

test("everything fits 350 px, has a name, and follows the theme", async () => {
  const roll = await open(DUET, { width: 350, colorScheme: "dark" });
  const { page } = roll;
  for (const control of await page.locator("header :is(button, select)").all()) {
    const { x, width } = await control.boundingBox();
    assert.ok(x >= 0 && x + width <= 350);
    assert.match(await control.ariaSnapshot(), /^- \w+ "\w/);
  }
  assert.ok(await page.locator(".sheet").evaluate((each) => each.scrollWidth <= each.clientWidth));
  const paper = () =>
    page.locator(".live").evaluate((all) => getComputedStyle(all).backgroundColor);
  assert.equal(await paper(), "rgb(25, 27, 34)");
  await page.emulateMedia({ colorScheme: "light" });
  assert.equal(await paper(), "rgb(255, 254, 251)");
});
