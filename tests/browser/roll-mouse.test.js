// Editing the live roll with a mouse and with a finger.
import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually, rollOpener } from "./roll-page.js";
import { COPIED, DUET, long, PLAIN, PLAIN_NOTES, withLead } from "./roll-songs.js";

const open = rollOpener();

test("clicks and a band select, sound the pitch and reveal the text", async () => {
  const roll = await open(COPIED);
  await roll.click(1.7, 62);
  await roll.reads("two · D4 · bar 1, beat 2 · 1 beat long · lead");
  await roll.click(5.6, 67, "Shift");
  await roll.reads("3 notes");
  await roll.click(3.6, 64, "Control");
  await roll.reads("2 notes");
  assert.deepEqual((await roll.heard()).pitches, [62, 67, 64]);
  await roll.drag([2.5, 65], [0.5, 59]);
  await roll.reads("2 notes · bar 1");
  await roll.keyboard.down("Shift");
  await roll.drag([6.5, 68], [5.5, 66]);
  await roll.keyboard.up("Shift");
  await roll.reads("3 notes · bars 1–2");
  await roll.click(2.5, 65);
  assert.equal(await roll.count(".selected"), 0);

  await roll.page.locator("[data-lyric]", { hasText: "green" }).click();
  await eventually(() => roll.askedFor("reveal").at(-1), { note: "9 lead", part: "syllable" });
  assert.deepEqual(roll.askedFor("reveal")[0], { note: "1 lead", part: "note" });
  assert.equal(roll.served.text, COPIED);
});

test("a drag shows a ghost on the grid, and its drop changes only that note", async () => {
  const roll = await open(PLAIN);
  await roll.drag([3.5, 64], [3.55, 65], async () => {
    assert.equal(await roll.page.locator(".ghost-name").textContent(), "F4");
    assert.equal(roll.served.text, PLAIN);
  });
  await roll.becomes(PLAIN.replace("E4", "F4"));
  assert.equal((await roll.heard()).pitches.at(-1), 65);
  assert.equal(await roll.count(".ghost"), 0);

  await roll.drag([3.5, 65], [2.4, 64]);
  await roll.becomes(withLead("C4 D4 E4 r | r G4 r:2 |"));
  await roll.drag([2.5, 64], [3.5, 66], () => roll.press("Escape"));
  assert.equal(await roll.count(".ghost"), 0);
  assert.equal(roll.askedFor("gesture").length, 2);
});

test("either edge resizes, a selection goes together, and a triplet grid gives thirds", async () => {
  const roll = await open(PLAIN);
  await roll.drag([3.05, 64], [2.55, 64]);
  await roll.sings(PLAIN_NOTES.with(2, "2.5-4 64 three"));
  await roll.click(5.6, 67, "Control");
  await roll.page.getByLabel("Grid", { exact: true }).last().selectOption("1/8 triplet");
  await roll.drag([5.95, 67], [6.3, 67]);
  await roll.sings([...PLAIN_NOTES.slice(0, 2), "2.5-4.33 64 three", "5-6.33 67 four"]);
  await roll.click(3.3, 64);
  await roll.reads("bar 1, beat 3.5 · 1 5/6 beats long");
});

test("a note is dragged into another row", async () => {
  const roll = await open(PLAIN, { width: 350, height: 900 });
  const { start } = roll.rows.find((row) => row.start >= 8);
  await roll.drag([5.5, 67], [start + 1.5, 65]);
  await roll.sings(PLAIN_NOTES.with(3, `${start + 1}-${start + 2} 65 four`));
});

test("a drag past a row's edge reaches into the bar before", async () => {
  const roll = await open(`key: Eb\n${long(8)}`.replaceAll("C4", "Ab4"), { height: 1200 });
  const { start } = roll.rows.find((row) => row.start >= 8);
  const [[x, y], [later]] = [await roll.at(start + 0.03, 68), await roll.at(start + 0.53, 68)];
  await roll.mouse.move(x, y);
  await roll.mouse.down();
  await roll.mouse.move(2 * x - later, y, { steps: 4 });
  await roll.mouse.up();
  await roll.reads(`A♭4 · bar ${start / 4}, beat 4.5 · 1.5 beats long`);
  await roll.says("Shortened 1 note");
  await roll.press("ArrowUp");
  await roll.reads("A4 ·");
  assert.doesNotMatch(await roll.page.locator(".notices").innerText(), /^Shortened/);
});

test("a double click or the pencil adds a note to the chosen voice", async () => {
  const roll = await open(DUET);
  await roll.button("alto").click();
  await roll.doubleClick(2.2, 59);
  await roll.sings(["0-2 57 ah", "2-3 59 la"], "alto");
  await roll.button("Draw notes by dragging").click();
  await roll.drag([4.2, 60], [6.4, 60]);
  await roll.sings(["0-2 57 ah", "2-3 59 la", "4-6.5 60 la"], "alto");
  await roll.doubleClick(7.2, 62);
  await roll.sings(["0-2 57 ah", "2-3 59 la", "4-6.5 60 la", "7-8 62 la"], "alto");
  assert.equal(roll.askedFor("gesture").length, 3);
  assert.ok(roll.served.text.startsWith(PLAIN));
});

test("an empty song takes its first note", async () => {
  const roll = await open("");
  await roll.doubleClick(0.2, 64);
  await roll.sings(["0-1 64 la"]);
  assert.match(roll.served.text, /lead: +E4/);
});

test("the buttons split, join, delete, undo and redo", async () => {
  const roll = await open(PLAIN);
  await roll.button("Split").click({ force: true });
  await roll.says("Select a note first.");
  await roll.click(3.6, 64);
  await roll.button("Split").click();
  await roll.sings(PLAIN_NOTES.toSpliced(2, 1, "3-3.5 64 three", "3.5-4 64 -"));
  await roll.button("Join").click();
  await roll.sings(PLAIN_NOTES);
  const joined = roll.served.text;
  await roll.button("Delete").click();
  await eventually(() => roll.served.text.includes("E4"), false);
  await roll.button("Undo").click();
  await roll.becomes(joined);
  await roll.reads("three · E4");
  await roll.button("Redo").click();
  await eventually(() => roll.served.text.includes("E4"), false);
});

test("a drag in a copy asks where, and a click elsewhere cancels it", async () => {
  const roll = await open(COPIED);
  const question = roll.page.getByRole("alertdialog");
  await roll.drag([11.5, 64], [11.5, 65]);
  await question.waitFor();
  assert.equal(await roll.count(".ghost"), 1);
  await roll.click(2.5, 65);
  await eventually(() => roll.count(".ghost"), 0);
  assert.equal(roll.served.text, COPIED);
  await roll.drag([11.5, 64], [11.5, 65]);
  await question.getByRole("button").nth(1).click();
  await roll.becomes(COPIED.replace("E4", "F4"));
});

test("a note that the text changes during a drag is left alone", async () => {
  const roll = await open(PLAIN);
  const changed = PLAIN.replace("E4", "F4");
  await roll.drag([3.5, 64], [3.5, 66], async () => {
    roll.write(changed);
    await roll.reads("three · F4");
  });
  await roll.says("changed during the drag");
  assert.equal(roll.served.text, changed);
});

test("on a phone a finger scrolls, taps, drags a selected note and opens a lyric", async () => {
  const roll = await open(long(16), { width: 390, height: 700, hasTouch: true, isMobile: true });
  const device = await roll.page.context().newCDPSession(roll.page);
  const touch = (type, ...touchPoints) =>
    device.send("Input.dispatchTouchEvent", { type, touchPoints });
  async function swipe([x, y], [toX, toY]) {
    await touch("touchStart", { x, y });
    for (const share of [0.25, 0.5, 0.75, 1]) {
      await touch("touchMove", { x: x + share * (toX - x), y: y + share * (toY - y) });
    }
    await touch("touchEnd");
  }
  await roll.page.touchscreen.tap(...(await roll.at(1.5, 62)));
  await roll.reads("la · D4");
  await swipe(await roll.at(1.5, 62), await roll.at(1.5, 66));
  await roll.becomes(long(16).replace("D4", "F#4"));

  const [x, y] = await roll.at(2.5, 64);
  const timestamp = Date.now() / 1000;
  for (const type of ["touchStart", "touchEnd", "touchStart", "touchEnd"]) {
    const touchPoints = type === "touchEnd" ? [] : [{ x, y }];
    await device.send("Input.dispatchTouchEvent", { type, touchPoints, timestamp });
  }
  await roll.page.getByRole("textbox", { name: "Lyric" }).waitFor();
  await roll.press("Escape");

  const [fromX, fromY] = await roll.at(4.5, 69);
  await swipe([fromX, fromY], [fromX, fromY - 90]);
  await eventually(() => roll.page.locator(".sheet").evaluate((sheet) => sheet.scrollTop > 30));
  assert.equal(roll.askedFor("gesture").length, 1);
});
