// One session in real VS Code, with the packaged extension and the real language server.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { eventually, Workbench } from "./workbench";

test("a song is mended, completed, built and previewed", { timeout: 280_000 }, async (t) => {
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

  const panel = code.panel();
  const marked = () => panel.locator(".marked").getAttribute("data-note");

  await code.step("the panel draws the song, follows the cursor and jumps to a note", async () => {
    await code.goTo(3, 8);
    await code.runCommand("Descant: Open Preview");
    await eventually(async () => assert.equal(await marked(), "0"));
    for (let moves = 0; moves < 5; moves++) await page.keyboard.press("ArrowRight");
    await eventually(async () => assert.equal(await marked(), "1"));
    assert.deepEqual(await panel.locator("text.lyric").allTextContents(), [..."あさだよ"]);
    await panel.locator("[data-note='3']").click();
    await page.locator(".statusbar").getByText("Ln 3, Col 30").waitFor();
    assert.equal(await marked(), "3");
  });

  await code.step("the panel redraws as you type, and lyrics stay text", async () => {
    await page.keyboard.press("End");
    await page.keyboard.insertText(' C5:4="<b>&" | r:40');
    await panel.locator("text.lyric", { hasText: "<b>&" }).waitFor();
  });

  await code.step("the panel refuses a script that is not its own", async () => {
    const refused = await panel.locator("body").evaluate(`new Promise((resolve) => {
      document.addEventListener("securitypolicyviolation", (e) => resolve(e.effectiveDirective));
      document.body.append(Object.assign(document.createElement("script"), { text: "0" }));
    })`);
    assert.equal(refused, "script-src-elem");
  });

  await code.step(
    "a section's lens plays in the panel, with a moving cursor, until stopped",
    async () => {
      await page.locator(".codelens-decoration a", { hasText: /^Play$/ }).click();
      await panel.locator("[data-state='playing']").waitFor();
      const x = () => panel.locator("#cursor").getAttribute("x");
      const first = await x();
      await eventually(async () => assert.notEqual(await x(), first));
      await page.locator(".statusbar").getByText("Stop playing").click();
      await panel.locator("[data-state='idle']").waitFor();
    },
  );

  await code.step("the panel plays from the cursor, and ends by itself", async () => {
    // The focus may be in the panel, where there is no line to go to.
    await page.locator(".monaco-editor .view-line").first().click({ force: true });
    await code.goTo(3, 1);
    await page.keyboard.press("End");
    await page.keyboard.insertText(" C4");
    await eventually(async () => assert.equal(await marked(), "5"));
    // The sound is short, so the states are recorded as they pass.
    const body = panel.locator("body");
    await body.evaluate(`window.states = [];
      new MutationObserver(() => {
        const { state } = document.body.dataset;
        if (state !== (states.at(-1) ?? "idle") && state !== "held") states.push(state);
      }).observe(document.body, { attributes: true })`);
    await page.keyboard.press("Shift+Alt+Enter");
    await eventually(async () =>
      assert.equal(await body.evaluate("[...new Set(states)].join()"), "preparing,playing,idle"),
    );
    await page.locator(".statusbar").getByText("Stop playing").waitFor({ state: "hidden" });
  });

  await code.step("the panel takes the colours of the theme", async () => {
    const lyric = () => panel.locator("text.lyric").first().getAttribute("fill");
    for (const [theme, colour] of [
      ["Dark Modern", "#12141c"],
      ["Light Modern", "#ffffff"],
    ]) {
      code.setWorkspaceSettings({ "workbench.colorTheme": theme });
      await eventually(async () => assert.equal(await lyric(), colour));
    }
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
