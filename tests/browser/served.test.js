// What `descant preview` adds to the live roll: the file, several tabs, a reload, and its end.
import assert from "node:assert/strict";
import { renameSync, rmSync, writeFileSync } from "node:fs";
import { test } from "node:test";
import { eventually, rollOpener } from "./roll-page.js";
import { PLAIN, PLAIN_NOTES } from "./roll-songs.js";

const open = rollOpener();
const lyrics = (page) => page.locator("[data-lyric]").allTextContents();
const sung = (word) => PLAIN.replace("four", word);

test("a gesture is saved as the file was, and is undone and redone", async () => {
  const text = `\ufeff${PLAIN.replaceAll("\n", "\r\n")}`;
  const roll = await open(text);
  await roll.drag([1.5, 62], [1.5, 65]);
  await roll.becomes(text.replace("D4", "F4"));
  await roll.press("Control+z");
  await roll.becomes(text);
  await roll.press("Control+y");
  await roll.becomes(text.replace("D4", "F4"));
  roll.write(sung("theirs"));
  await eventually(async () => (await lyrics(roll.page)).at(-1), "theirs");
  await roll.press("Control+z");
  await roll.says("changed by another program");
  assert.equal(roll.served.text, sung("theirs"));
});

test("it follows a save by renaming, and says when the file is gone", async () => {
  const roll = await open(PLAIN);
  const { song } = roll.served;
  for (const word of ["first", "second"]) {
    writeFileSync(`${song}.new`, sung(word));
    renameSync(`${song}.new`, song);
    await eventually(async () => (await lyrics(roll.page)).at(-1), word);
  }
  rmSync(song);
  await roll.says("There is no file");
  roll.write(PLAIN);
  await roll.sings(PLAIN_NOTES);
  await eventually(() => roll.page.getByRole("status").innerText(), "");
});

test("a reload keeps the view", async () => {
  const roll = await open(PLAIN);
  await roll.button("Loop").click();
  await eventually(() => roll.button("Loop").getAttribute("aria-pressed"), "true");
  await roll.page.reload();
  await roll.settled();
  assert.equal(await roll.button("Loop").getAttribute("aria-pressed"), "true");
});

test("more tabs than a browser has connections all follow the file", async () => {
  const roll = await open(PLAIN);
  const tabs = [roll.page];
  while (tabs.length < 7) {
    const opened = roll.page.context().waitForEvent("page");
    await roll.page.evaluate(() => void window.open(location.href, "_blank", "noopener"));
    tabs.push(await opened);
    await tabs.at(-1).locator("[data-lyric]").first().waitFor();
  }
  // The newest was listening for them all.
  await tabs.pop().close();
  roll.write(sung("all"));
  for (const tab of tabs) await eventually(async () => (await lyrics(tab)).at(-1), "all");
});

test("Ctrl+C ends it quietly, and the page says so", async () => {
  const roll = await open(PLAIN);
  await roll.page.unrouteAll();
  assert.equal(await roll.served.stop(), 0);
  assert.match(roll.served.errors, /^[^\n]*Press Ctrl\+C to stop\.\n$/);
  await roll.says("no longer serving");
  await roll.page.close();
  roll.errors = roll.errors.filter((error) => !error.includes("net::ERR_"));
});
