// One session in real VS Code, with the packaged extension and the real language server.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { eventually, Workbench } from "./workbench";

test("a song is mended, completed and built", { timeout: 280_000 }, async (t) => {
  const code = new Workbench("私の songs");
  t.after(() => code.stop());
  const song = join(code.folder, "朝 の歌.song");
  const project = join(code.folder, "朝 の歌.svp");
  writeFileSync(song, "\n[朝]\nlead: C4=あ E4=さ G4=だ | C5:4=よ |\n");
  await code.start("朝 の歌.song", { "editor.autoClosingQuotes": "never" });

  const { page } = code;
  const squiggle = page.locator(".squiggly-error");
  const hints = page.locator(".view-line [class*='dyn-rule']");
  const built = () => eventually(() => JSON.parse(readFileSync(project, "utf8")));

  await code.step("a missing program is explained", async () => {
    await code.notice("uv tool install .").waitFor();
  });

  await code.step(
    "a program that fails is explained once, and a good one is then found",
    async () => {
      const broken = join(code.folder, "venv/bin/descant");
      mkdirSync(dirname(broken), { recursive: true });
      writeFileSync(broken, "#!/bin/sh\nread request\nexit 1\n", { mode: 0o755 });
      await code.notice("uv tool install .").getByRole("button", { name: "Try Again" }).click();
      await code.notice("did not start").waitFor();
      await eventually(async () =>
        assert.equal(await page.locator(".notification-list-item .codicon-error").count(), 1),
      );
      code.installDescant();
      await code.notice("did not start").getByRole("button", { name: "Try Again" }).click();
    },
  );

  await code.step("a short bar is an error, and its fix mends it", async () => {
    await squiggle.waitFor();
    await code.goTo(3, 8);
    // A refresh of the diagnostics closes the menu.
    await eventually(async () => {
      await page.keyboard.press("Control+.");
      const fix = page.locator(".action-widget .focused", { hasText: "Fill the bar with a rest" });
      await fix.waitFor({ timeout: 5000 });
    });
    await page.keyboard.press("Enter");
    await squiggle.waitFor({ state: "detached" });
  });

  await code.step("a word is completed", async () => {
    await code.goTo(1, 1);
    await page.keyboard.type("temp");
    await page.keyboard.press("Control+Space");
    await page.locator(".suggest-widget.visible .focused", { hasText: "tempo" }).waitFor();
    await page.keyboard.press("Tab");
    await page.keyboard.insertText("90");
    await page.keyboard.press("Escape");
    await page.keyboard.press("Control+s");
    await eventually(() =>
      assert.equal(
        readFileSync(song, "utf8"),
        "tempo: 90\n[朝]\nlead: C4=あ E4=さ G4=だ r | C5:4=よ |\n",
      ),
    );
  });

  await code.step("the palette builds the project", async () => {
    await code.runCommand("Descant: Build Project");
    const { tracks, time } = await built();
    const notes: { pitch: number; lyrics: string }[] = tracks[0].mainGroup.notes;
    assert.deepEqual(
      notes.map((note) => note.pitch + note.lyrics),
      ["60あ", "64さ", "67だ", "72よ"],
    );
    assert.equal(time.tempo[0].bpm, 90);
    await code.notice("朝 の歌.svp").waitFor();
  });

  await code.step("a file that is not its own is replaced when asked", async () => {
    writeFileSync(project, "{}");
    await code.runCommand("Descant: Replace Project");
    await eventually(() => assert.match(readFileSync(project, "utf8"), /"tracks"/));
  });

  await code.step("a lens builds the project", async () => {
    rmSync(project);
    await page.locator(".codelens-decoration a", { hasText: "Build" }).click();
    assert.equal((await built()).tracks.length, 1);
  });

  await code.step("a changed setting reaches the running server", async () => {
    await hints.first().waitFor();
    code.setWorkspaceSettings({ "descant.inlayHints.barNumbers": false });
    await hints.first().waitFor({ state: "detached" });
  });

  await code.step("the MCP server is offered, and starts", async () => {
    await code.runCommand("MCP: List Servers");
    await code.choice("Descant").click();
    await code.choice("Start Server").click();
    await eventually(async () => {
      await code.runCommand("MCP: List Servers");
      await code.choice("Descant").getByText("Running").waitFor({ timeout: 5000 });
    });
  });
});
