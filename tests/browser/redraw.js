// Measures the page's own share of a gesture in a song of 2,000 notes, in CPU time.
import { launchChromium } from "./chromium.js";
import { RollPage } from "./roll-page.js";
import { long } from "./roll-songs.js";

const ROUNDS = 20;
const browser = await launchChromium();
const roll = await new RollPage().open(browser, long(500));
const device = await roll.page.context().newCDPSession(roll.page);
await device.send("Performance.enable", { timeDomain: "threadTicks" });

/** The milliseconds that the page's thread has worked: scripts, styles, layout and painting. */
async function worked() {
  await roll.page.evaluate(
    () => new Promise((done) => requestAnimationFrame(() => setTimeout(done))),
  );
  const { metrics } = await device.send("Performance.getMetrics");
  return 1000 * metrics.find(({ name }) => name === "TaskDuration").value;
}

async function report(title, keys) {
  const costs = [];
  for (let round = 0; round < ROUNDS; round++) {
    const before = await worked();
    await roll.press(keys[round % 2]);
    await roll.page.evaluate(async () => {
      while (document.querySelector(".live").ariaBusy)
        await new Promise((done) => setTimeout(done, 50));
    });
    costs.push((await worked()) - before);
  }
  costs.sort((one, other) => one - other);
  console.log(
    `${title}: median ${costs[ROUNDS / 2].toFixed(0)} ms, worst ${costs.at(-1).toFixed(0)} ms`,
  );
}

try {
  await roll.press("Home");
  await report("Selecting a note", ["ArrowRight", "ArrowLeft"]);
  await report("Moving a note", ["ArrowUp", "ArrowDown"]);
  await report("Zooming, which replaces every row", ["+", "-"]);
} finally {
  await roll.close();
  await browser.close();
}
