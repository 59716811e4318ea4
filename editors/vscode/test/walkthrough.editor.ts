// The walkthrough's buttons, from an empty folder to a project.
import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { eventually, Workbench } from "./workbench";

test("the walkthrough makes, shows and builds a song", { timeout: 400_000 }, async (t) => {
  const code = new Workbench("私の songs");
  t.after(() => code.stop());
  code.installDescant();
  writeFileSync(join(code.folder, "ideas.txt"), "");
  await code.start("ideas.txt", {}, { viewport: { width: 1600, height: 900 } });
  const { page } = code;
  const song = join(code.folder, "My Song.song");
  const title = page.locator(".view-line", { hasText: /title:\sMy\sSong/ });

  async function press(step: string, button: string): Promise<void> {
    await page.locator(`[data-step-id$='#${step}'] h3`).click();
    await page.locator(".getting-started-step.expanded").getByText(button, { exact: true }).click();
  }

  await code.step("with an installed descant, there is nothing to set up", async () => {
    await code.runCommand("Welcome: Open Walkthrough");
    await code.choice("Get Started with Descant").click();
    await page.locator("[data-step-id$='#new-song']").waitFor();
    await page.locator("[data-step-id$='#set-up']").waitFor({ state: "detached" });
  });

  await code.step("a new song opens beside it", async () => {
    await press("new-song", "New Song");
    await eventually(async () =>
      assert.equal(await page.locator(".quick-input-box input").inputValue(), song),
    );
    await page.locator(".quick-input-widget").getByRole("button", { name: "OK" }).click();
    await title.waitFor();
    assert.match(readFileSync(song, "utf8"), /^lyrics: Here/m);
  });

  await code.step("the roll opens, and leaves the song in sight", async () => {
    await press("roll", "Open the Piano Roll");
    await page.locator(".editor-group-container").nth(2).waitFor();
    await title.waitFor();
  });

  await code.step("the song beside it is built", async () => {
    await press("build", "Build Project");
    await eventually(() => assert.ok(existsSync(join(code.folder, "My Song.svp"))));
    await code.picture("walkthrough");
  });

  await code.step("the roll opens too where the walkthrough covers the song", async () => {
    await code.runCommand("View: Close All Editors");
    await page.getByRole("treeitem", { name: "My Song.song" }).dblclick();
    await title.waitFor();
    await code.runCommand("Welcome: Open Walkthrough");
    await code.choice("Get Started with Descant").click();
    await title.waitFor({ state: "hidden" });
    await press("roll", "Open the Piano Roll");
    await page.getByRole("tab", { name: "Preview My Song.song" }).waitFor();
    await title.waitFor();
  });
});
