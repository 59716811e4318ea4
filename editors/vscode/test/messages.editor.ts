// What is said to the user in real VS Code, and the ways out that are offered.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { eventually, Workbench } from "./workbench";

// きみはそら, in Shift-JIS.
const WORDS = Buffer.from("82ab82dd82cd82bb82e7", "hex");

test("a Shift-JIS song is reopened, warned of and transposed", { timeout: 280_000 }, async (t) => {
  const code = new Workbench("songs");
  t.after(() => code.stop());
  code.installDescant();
  const song = join(code.folder, "old.song");
  const start = Buffer.from("key: C\nlead: C4 D4 E4 F4 | G4:4 |\nlyrics: ");
  const stored = Buffer.concat([start, WORDS, Buffer.from("\n")]);
  writeFileSync(song, stored);
  await code.start("old.song", { "descant.inlayHints.syllables": false });

  const { page } = code;
  const line = (text: string) => page.locator(".editor-instance .view-line", { hasText: text });

  /** A refresh of the diagnostics closes the menu. */
  async function chooseAction(open: () => Promise<void>, title: string): Promise<void> {
    const row = page.locator(".action-widget .monaco-list-row", { hasText: title }).first();
    await eventually(async () => {
      await open();
      await row.waitFor({ timeout: 5000 });
    });
    await code.picture(`messages-${title.split(" ")[0]?.toLowerCase()}`);
    // The menu takes no click until the pointer has moved over it.
    await row.hover({ force: true });
    await row.click();
  }

  await code.step(
    "the file is said to need reopening, in a message that is all shown",
    async () => {
      await page.locator(".squiggly-error").waitFor();
      await code.runCommand("Descant: Build Project");
      const notice = code.notice("Reopen this file as Shift-JIS");
      await notice.getByText("could lose its words").waitFor();
      assert.match((await notice.getAttribute("class")) ?? "", /expanded/);
      await code.picture("messages-notice");
      await notice.getByRole("button", { name: "OK" }).click();
    },
  );

  await code.step("its quick fix reopens it, and the file is untouched", async () => {
    await code.goTo(1, 1);
    await chooseAction(() => page.keyboard.press("Control+."), "Reopen as Shift-JIS");
    await line("きみはそら").waitFor();
    await page.locator(".squiggly-error").waitFor({ state: "detached" });
    assert.deepEqual(readFileSync(song), stored);
  });

  await code.step("a particle is listed among the problems, with no backticks", async () => {
    await page.locator(".squiggly-warning").waitFor();
    await code.runCommand("View: Focus Problems");
    await page.locator(".markers-panel").getByText("“は” will be sung as “ha”").waitFor();
    await code.picture("messages-particle");
  });

  await code.step("the song goes to any key", async () => {
    await line("lyrics:").click();
    const open = () => code.runCommand("Descant: Transpose to Another Key");
    await chooseAction(open, "Transpose the song to E major");
    await line("key: E").waitFor();
    await line("G#4").waitFor();
  });
});
