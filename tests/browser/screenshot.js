// Takes the picture in docs/pictures.md: `node screenshot.js [SONG OUTPUT THEME WIDTH]`.
import { readFileSync } from "node:fs";
import { Chat, inRepository } from "./chat.js";

const [
  song = inRepository("examples/paper-boats.song"),
  path = inRepository("docs/images/chat.png"),
  theme = "dark",
  width = 760,
] = process.argv.slice(2);

const chat = new Chat();
try {
  await chat.start();
  await chat.open(chat.address, { width: Number(width) });
  const { frame } = await chat.preview({ text: readFileSync(song, "utf8") }, { theme });
  await frame.locator("audio").waitFor();
  await frame.locator("[data-note]").nth(20).click();
  await frame.locator(".sounding").first().waitFor();
  await chat.page.waitForTimeout(1000);
  await chat.page.locator("iframe").screenshot({ path });
} finally {
  await chat.stop();
}
