// preview_song's view under the extension's own host bridge, and the saved page, in Chromium.
import assert from "node:assert/strict";
import { existsSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, afterEach, before, beforeEach, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { Chat, PATIENCE } from "./chat.js";

// At 120 BPM a bar is 2 seconds, and note N starts at N/2 seconds.
const BAR = "C4=la D4=la E4=la G4=la |";
const song = (bars) => `tempo: 120\n[Verse] x${bars / 2}\nlead: ${BAR} ${BAR}\n`;
const SHORT = `${song(8)}[Chorus]\nlead: ${BAR} ${BAR}\n`;
const LONG = song(90);
const [LIGHT, DARK] = ["rgb(255, 254, 251)", "rgb(25, 27, 34)"];

const chat = new Chat();
before(() => chat.start());
after(() => chat.stop());
beforeEach(() => chat.open());
afterEach(() => {
  assert.deepEqual(chat.errors, []);
  const loaded = chat.requests.filter((url) => url !== chat.sandbox && !url.startsWith("data:"));
  assert.deepEqual(loaded, []);
});

/** Polls from outside the page, whose policy forbids the `eval` in Playwright's own waiting. */
async function until(frame, condition, argument) {
  const deadline = Date.now() + PATIENCE / 4;
  while (!(await frame.evaluate(condition, argument))) {
    assert.ok(Date.now() < deadline, `Never true: ${condition}`);
    await sleep(50);
  }
}

const ofAudio = (frame, name) => frame.locator("audio").evaluate((audio, key) => audio[key], name);
const cursorX = async (frame) => Number(await frame.locator("#cursor").getAttribute("x"));
const paper = (frame) => frame.evaluate(() => getComputedStyle(document.body).backgroundColor);
const says = (frame, text) => frame.getByRole("status").filter({ hasText: text }).waitFor();
const note = (frame, number) => frame.locator(`[data-note="${number}"]`);

async function ready(frame) {
  await frame.locator("audio").waitFor();
  await until(frame, () => document.querySelector("audio").readyState >= 3);
}

async function pressPlay(frame) {
  await ready(frame);
  await frame.locator("audio").click({ position: { x: 25, y: 20 } });
  await until(frame, () => document.querySelector("audio").currentTime > 0.3);
}

/** Clicks the middle of a note, and gives the second of the sound that the click went to. */
async function clickNote(frame, number) {
  await ready(frame);
  await frame.locator("audio").evaluate((audio) => {
    window.sought = undefined;
    document.addEventListener("click", () => (window.sought = audio.currentTime), { once: true });
  });
  await note(frame, number).click();
  await until(frame, () => !document.querySelector("audio").paused);
  return frame.evaluate(() => window.sought);
}

function assertNear(seconds, wanted) {
  assert.ok(Math.abs(seconds - wanted) < 0.2, `${seconds} is not near ${wanted}`);
}

function cursorIsInSight() {
  const cursor = document.querySelector("#cursor").getBoundingClientRect();
  const footer = document.querySelector("footer").getBoundingClientRect();
  const isAbovePlayer = cursor.top >= 0 && cursor.bottom <= footer.top;
  return (
    isAbovePlayer &&
    cursor.left >= 0 &&
    cursor.right <= innerWidth &&
    footer.bottom <= innerHeight + 1
  );
}

function seek(frame, seconds) {
  return frame.locator("audio").evaluate((audio, to) => (audio.currentTime = to), seconds);
}

async function assertPlays(frame) {
  await ready(frame);
  const atRest = await cursorX(frame);
  await pressPlay(frame);
  await frame.locator(".sounding").waitFor();
  await until(frame, (x) => document.querySelector("#cursor").x.baseVal.value > x + 5, atRest);
  assertNear(await clickNote(frame, 12), 6.25);
}

test("the roll appears, Play advances the sound, the cursor moves and a click seeks", async () => {
  const { frame, result } = await chat.preview({ text: SHORT });
  await assertPlays(frame);
  assert.equal(await frame.locator("[data-note]").count(), 40);
  assertNear(await ofAudio(frame, "duration"), result.structuredContent.seconds);
  await chat.page.keyboard.press("Space");
  assert.equal(await ofAudio(frame, "paused"), true);
});

test("an excerpt of a saved song has its own bars, and its sound starts with them", async () => {
  writeFileSync(join(chat.songs, "a.song"), SHORT);
  const { frame } = await chat.preview({ path: "a.song", section: "Chorus" });
  await ready(frame);
  assert.equal(await frame.locator("[data-note]").count(), 8);
  const [first, fifth] = [await clickNote(frame, 0), await clickNote(frame, 4)];
  assert.ok(first > 0.1 && first < 1, `${first}`);
  assertNear(fifth - first, 2);
});

test("a project plays, and so does a sound that is saved as WAV", async () => {
  await chat.call("compile_song", { text: SHORT, output: "b.svp" });
  const { frame } = await chat.preview({ path: "b.svp", output: "b.wav" });
  await assertPlays(frame);
});

test("a long song comes in small pieces, and is followed without scrolling the chat", async () => {
  await chat.open(chat.address, { width: 360 });
  const host = { containerDimensions: { width: 360, maxHeight: 400 } };
  const { frame, result } = await chat.preview({ text: LONG }, host);
  await pressPlay(frame);
  assert.ok(chat.sizesRead.length > 10 && Math.max(...chat.sizesRead) < 100_000);
  const sound = (await ofAudio(frame, "src")).split(",")[1];
  assert.ok(readFileSync(result.structuredContent.audio).equals(Buffer.from(sound, "base64")));
  assert.equal(await frame.evaluate(() => innerHeight), 400);

  // The reader has scrolled on, and the top of the view is out of sight.
  await chat.page.evaluate(() => scrollTo(0, 350));
  await seek(frame, 150);
  await until(frame, () => document.querySelector("main").scrollTop > 1000);
  await until(frame, cursorIsInSight);
  await until(frame, () => document.querySelector("audio").currentTime > 155);
  await until(frame, cursorIsInSight);
  assert.equal(await chat.page.evaluate(() => scrollY), 350);
});

test("the theme and the width can change while it plays", async () => {
  const host = { theme: "dark", containerDimensions: { height: 600 } };
  const { frame, bridge } = await chat.preview({ text: SHORT }, host);
  await pressPlay(frame);
  assert.equal(await paper(frame), DARK);
  assert.equal((await frame.locator("body").boundingBox()).height, 600);
  await chat.page.emulateMedia({ colorScheme: "dark" });
  await bridge("sendHostContextChange", { theme: "light" });
  await until(frame, () => document.documentElement.dataset.theme === "light");
  assert.equal(await paper(frame), LIGHT);

  assert.equal(await frame.locator("svg").getAttribute("width"), "720");
  await chat.page.setViewportSize({ width: 400, height: 800 });
  await frame.locator('svg[width="340"] #cursor').waitFor();
  assert.equal(await ofAudio(frame, "paused"), false);
  assertNear(await clickNote(frame, 12), 6.25);
});

test("a second call leaves the first its own take, and a view can be given another", async () => {
  const first = await chat.call("preview_song", { text: song(2), output: "c.mp3" });
  const { frame, bridge } = await chat.preview({ text: song(4), output: "c.mp3" });
  await pressPlay(frame);
  assertNear(await ofAudio(frame, "duration"), 8.5);
  await bridge("sendToolResult", first);
  await until(frame, () => document.querySelector("audio").duration < 5);
  assert.equal(await frame.locator("[data-note]").count(), 8);
  assert.equal(await frame.locator("#cursor").count(), 1);
  assert.equal(await ofAudio(frame, "paused"), true);
});

test("with no sound there is a roll and no player, and nothing is written", async () => {
  rmSync(chat.cache, { recursive: true, force: true });
  const { frame } = await chat.preview({ text: LONG, audio: "none" });
  await says(frame, "No sound was asked for");
  assert.equal(await frame.locator("[data-note]").count(), 360);
  assert.equal(await frame.locator("audio").isVisible(), false);
  assert.equal(existsSync(chat.cache), false);
});

test("a song's text stays text, in a roll and in its errors", async () => {
  const text = `</style><script>throw 'ran'</script><img src=x>`;
  const { frame } = await chat.preview({
    text: `title: ${text} "a"\n[${text}]\nlead: C4:4="</svg><i>'" |`,
  });
  await ready(frame);
  const drawn = await frame.locator("svg text").allTextContents();
  assert.ok(drawn.includes(`${text} "a"`) && drawn.includes("</svg><i>'"), drawn.join("\n"));
  assert.equal(await frame.locator("main :is(script, style, img, i)").count(), 0);

  const refused = await chat.preview({ text: `lead: C4 ${text}` });
  await says(refused.frame, "There is no preview: the song has");
  assert.match(await refused.frame.locator("pre").textContent(), /<script>/);
  assert.equal(await refused.frame.locator("main :not(pre)").count(), 0);
});

test("a view that can't get its pieces shows the PNG, and says where the sound is", async () => {
  const { frame, result } = await chat.preview({ text: SHORT }, { readsResources: false });
  rmSync(chat.cache, { recursive: true });
  const [emptied, stripped] = [await chat.addView(), await chat.addView()];
  await emptied.bridge("sendToolResult", result);
  await stripped.bridge("sendToolResult", { ...result, _meta: undefined });
  for (const each of [frame, emptied.frame, stripped.frame]) {
    await says(each, result.structuredContent.audio);
    await until(each, () => document.querySelector("img").naturalWidth === 1280);
  }
  await says(emptied.frame, "not in Descant's cache");
});

test("a cancelled call says so, and a teardown stops the sound", async () => {
  const { frame, bridge } = await chat.preview({ text: SHORT });
  await pressPlay(frame);
  assert.deepEqual(await bridge("teardownResource", {}), {});
  assert.equal(await ofAudio(frame, "paused"), true);

  const waiting = await chat.addView();
  await says(waiting.frame, "Making the preview");
  await waiting.bridge("sendToolCancelled", { reason: "user action" });
  await says(waiting.frame, "The preview was cancelled");
});

test("on a phone the saved page is wrapped and readable, and its player stays in sight", async () => {
  const saved = await chat.call("preview_song", { text: LONG, output: "d.html" });
  const address = pathToFileURL(saved.structuredContent.pictures[0].path).href;
  await chat.open(address, { width: 390, isMobile: true, colorScheme: "dark" });
  const frame = chat.page.mainFrame();
  await assertPlays(frame);
  assert.equal(await paper(frame), DARK);
  assert.equal(await frame.evaluate(() => document.documentElement.scrollWidth), 390);
  const lyric = await frame.locator("text.lyric").first().boundingBox();
  assert.ok(lyric.height >= 13, `A lyric is ${lyric.height} pixels high.`);

  await seek(frame, 100);
  await until(frame, () => scrollY > 1000);
  await until(frame, cursorIsInSight);
  const player = await frame.locator("audio").boundingBox();
  assert.ok(player.x >= 0 && player.x + player.width <= 390);
  assert.ok(player.y >= 0 && player.y + player.height <= 800);

  await chat.page.setViewportSize({ width: 800, height: 390 });
  await frame.locator('svg[width="720"] #cursor').waitFor();
  await until(frame, cursorIsInSight);
  assert.equal(await ofAudio(frame, "paused"), false);
});
