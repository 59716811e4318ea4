// The roll in real VS Code: gestures and their undoing, then the panel's life beside its song.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { PYTHON } from "./paths";
import { PanelRoll } from "./roll";
import { eventually, Workbench } from "./workbench";

const NAME = "朝 の歌.song";
const NOTES = "C4 D4 r E4 | r G4 r:2 |";
const WORDS = "one two three four";
const verse = (notes = NOTES, words = WORDS) =>
  `tempo: 120\n[Verse]\nchords: C | G |  # demo\nlead: ${notes}\nlyrics: ${words}\n`;
const SECOND_VERSE = "[Verse 2] like Verse\nlyrics: red green blue gold\n";
const PLAIN_TEXT = {
  "editor.inlayHints.enabled": "off",
  "editor.autoClosingQuotes": "never",
  "editor.quickSuggestions": false,
  "editor.minimap.enabled": false,
  "[song]": { "editor.wordWrap": "off" },
  "workbench.colorTheme": "Light Modern",
};
// The roll uses the first of these keys, and not the others.
const KEYS = [
  { key: "w", command: "workbench.action.toggleSidebarVisibility" },
  { key: "q", command: "workbench.action.toggleStatusbarVisibility" },
  { key: "u", command: "undo" },
].map((binding) => ({ ...binding, when: "activeWebviewPanelId == descant.preview" }));
// Descant as it was before it had a page for the panel.
const OLDER_DESCANT = `#!/bin/sh
exec "${PYTHON}" -c "import descant.lsp.live as live; live.PAGE = 'unused'
import descant.lsp.commands as commands; commands.PULL = 'unused'
from descant.cli.main import main; main()" "$@"
`;

async function started(text: string, code: Workbench): Promise<PanelRoll> {
  writeFileSync(join(code.folder, NAME), text);
  mkdirSync(join(code.home, "data/User"), { recursive: true });
  writeFileSync(join(code.home, "data/User/keybindings.json"), JSON.stringify(KEYS));
  // So that no machine has an audio device.
  code.variables = { ALSA_CONFIG_PATH: "/dev/null", PULSE_SERVER: join(code.home, "none") };
  code.installDescant();
  await code.start(NAME, PLAIN_TEXT, { viewport: { width: 1500, height: 850 } });
  return new PanelRoll(code);
}

test("the roll edits the text", { timeout: 450_000 }, async (t) => {
  const code = new Workbench("私の songs");
  t.after(() => code.stop());
  const roll = await started(verse(), code);
  const { page } = code;
  const { keyboard } = page;

  /** A gesture makes this text, and one undo from the roll takes all of it back. */
  async function makes(text: string, from = verse()): Promise<void> {
    await roll.textBecomes(text);
    await keyboard.press("Control+z");
    await roll.textBecomes(from);
    await roll.hasFocus();
  }

  await code.step("the panel draws the song and follows the cursor", async () => {
    await code.goTo(4, 8);
    await code.runCommand("Descant: Open Preview");
    const marked = () => roll.frame.locator(".marked").getAttribute("data-note");
    await eventually(async () => assert.equal(await marked(), "0"));
    for (let moves = 0; moves < 3; moves++) await keyboard.press("ArrowRight");
    await eventually(async () => assert.equal(await marked(), "1"));
    assert.deepEqual(await roll.frame.locator("[data-lyric]").allTextContents(), WORDS.split(" "));
  });

  await code.step("a click shows the note's text, and the roll keeps the keys", async () => {
    await roll.click(roll.note(2));
    await roll.selects("E4");
    await keyboard.press("ArrowUp");
    await makes(verse("C4 D4 r F4 | r G4 r:2 |"));
    await keyboard.press("Control+z");
    await roll.says("nothing to undo");
    await roll.hasFocus();
  });

  await code.step("a note is dragged", async () => {
    await roll.drag(roll.note(1), 0.5, 1.5, 3);
    await makes(verse("C4 r F4 E4 | r G4 r:2 |"));
  });

  await code.step("keys that follow an undo at once are not typed into the text", async () => {
    await keyboard.press("ArrowUp");
    await roll.textBecomes(verse("C4 Eb4 r E4 | r G4 r:2 |"));
    await keyboard.press("Control+z");
    await keyboard.type("x".repeat(40), { delay: 5 });
    await roll.textBecomes(verse());
    await roll.hasFocus();
  });

  await code.step("the roll's song is built from its title bar and the palette", async () => {
    const group = page.locator(".editor-group-container.active", { hasText: "Preview" });
    for (const build of [
      () => group.getByRole("button", { name: "Build Project" }).click(),
      () => code.runCommand("Descant: Build Project"),
    ]) {
      await roll.click(roll.note(1));
      await build();
      await code.notice("Wrote 朝 の歌.svp").waitFor();
      rmSync(join(code.folder, "朝 の歌.svp"));
      await code.runCommand("Notifications: Clear All");
    }
  });

  await code.step("a note is resized", async () => {
    await roll.drag(roll.note(1), 0.98, 1.98);
    await makes(verse("C4 D4:2 E4 | r G4 r:2 |"));
  });

  await code.step("a note is added", async () => {
    await page.mouse.dblclick(...(await roll.point(roll.note(1), 1.25, 3)));
    await makes(verse("C4 D4 F4 E4 | r G4 r:2 |", "one two la three four"));
  });

  await code.step("a note is deleted", async () => {
    await roll.click(roll.note(1));
    await keyboard.press("Delete");
    await makes(verse("C4 r:2 E4 | r G4 r:2 |", "one three four"));
  });

  await code.step("a note is split and joined, and each is a step to undo and redo", async () => {
    const split = verse("C4 (D4 ~D4) r E4 | r G4 r:2 |");
    await roll.click(roll.note(1));
    await keyboard.press("s");
    await roll.textBecomes(split);
    await keyboard.press("j");
    await makes(verse(), split);
    await keyboard.press("Control+Shift+z");
    await roll.textBecomes(verse());
    await roll.hasFocus();
  });

  await code.step("a lyric is typed, and stays text", async () => {
    await roll.click(roll.note(0));
    await keyboard.press("Enter");
    await keyboard.type("<b>&");
    await keyboard.press("Enter");
    await roll.lyric("<b>&").waitFor();
    await makes(verse(NOTES, '"<b>&" two three four'));
  });

  await code.step("the roll's keys are kept from VS Code, and others reach it", async () => {
    await keyboard.press("w");
    await keyboard.press("q");
    await page.locator(".part.statusbar").waitFor({ state: "hidden" });
    assert.ok(await page.locator(".part.sidebar").isVisible());
    await keyboard.press("q");
  });

  await code.step(
    "the song is saved from the roll, and VS Code's own Undo works there",
    async () => {
      await roll.click(roll.note(3));
      await keyboard.press("Control+ArrowRight");
      await roll.textBecomes(verse("C4 D4 r E4 | r:1.5 G4 r:1.5 |"));
      await keyboard.press("Control+s");
      await eventually(() => assert.match(readFileSync(join(code.folder, NAME), "utf8"), /r:1\.5/));
      await keyboard.press("u");
      await roll.textBecomes(verse());
    },
  );

  const copied = verse() + SECOND_VERSE;

  await code.step("typing redraws, and a click on verse 2's syllable goes to verse 2", async () => {
    await page.locator(".editor-instance .view-line").first().click({ force: true });
    await keyboard.press("Control+End");
    await keyboard.insertText(SECOND_VERSE);
    await roll.click(roll.lyric("green"));
    await roll.selects("green");
  });

  await code.step("in a copy it asks whether here or everywhere", async () => {
    const answer = (number: number) => roll.frame.locator(".question button").nth(number);
    await keyboard.press("ArrowUp");
    await answer(1).waitFor();
    await code.picture("panel-light");
    await answer(1).click();
    await makes(verse("C4 Eb4 r E4 | r G4 r:2 |") + SECOND_VERSE, copied);
    await keyboard.press("ArrowUp");
    await answer(0).click();
    await makes(`${copied}except lead@1.2: D4 -> Eb4\n`, copied);
  });

  await code.step("the panel takes the colours of the theme", async () => {
    const ink = () =>
      roll.lyric("green").evaluate((text) => text.computedStyleMap().get("fill").toString());
    const light = await ink();
    code.setWorkspaceSettings({ "workbench.colorTheme": "Dark Modern" });
    await roll.frame.locator("html[data-theme=dark]").waitFor({ state: "attached" });
    assert.notEqual(await ink(), light);
    await code.picture("panel-dark");
  });

  await code.step("the panel refuses a script that is not its own", async () => {
    const refused = await roll.frame.locator("body").evaluate(`new Promise((resolve) => {
      document.addEventListener("securitypolicyviolation", (e) => resolve(e.effectiveDirective));
      document.body.append(Object.assign(document.createElement("script"), { text: "0" }));
    })`);
    assert.equal(refused, "script-src-elem");
  });
});

test("the panel stays with its song", { timeout: 450_000 }, async (t) => {
  const code = new Workbench("私の songs");
  t.after(() => code.stop());
  writeFileSync(join(code.folder, "other.song"), "lead: C4:4=other |\n");
  // It lasts 288 seconds.
  const slow = verse().replace("120", "20").replace("[Verse]", "[Verse] x12");
  const roll = await started(slow, code);
  const { page } = code;
  const { keyboard } = page;
  const stopButton = page.locator(".statusbar").getByText("Stop playing");
  const errors = page.locator(".notification-list-item .codicon-error");
  const playLens = page.locator(".codelens-decoration a", { hasText: /^Play$/ }).last();
  const tab = (name: string) => page.getByRole("tab", { name: new RegExp(`^${name}`) });
  const enterText = () =>
    page.locator(".editor-instance .view-line").first().click({ force: true });

  await code.step("with no audio device, a lens plays in the panel, with no error", async () => {
    await playLens.click();
    await roll.isIn("playing");
    const x = () => roll.frame.locator("#cursor").getAttribute("x");
    const first = await x();
    await eventually(async () => assert.notEqual(await x(), first));
    assert.equal(await errors.count(), 0);
    await stopButton.click();
    await roll.isIn("idle");
  });

  await code.step("a new tempo is heard while it plays", async () => {
    await enterText();
    await code.goTo(4, 8);
    await keyboard.press("Shift+Alt+Enter");
    await roll.isIn("playing");
    // At the old tempo the song lasts longer than this test waits.
    await code.goTo(1, 8);
    await keyboard.insertText("9");
    await roll.isIn("idle");
    await stopButton.waitFor({ state: "hidden" });
    assert.equal(await roll.frame.locator(".notices .error").count(), 0);
    await keyboard.press("Control+a");
    await keyboard.insertText(verse());
    await keyboard.press("Control+s");
    await eventually(() => assert.equal(readFileSync(join(code.folder, NAME), "utf8"), verse()));
  });

  await code.step("it shows the song that is in front", async () => {
    await page.getByRole("treeitem", { name: "other.song" }).dblclick();
    await roll.lyric("other").waitFor();
    await tab("Preview other.song").waitFor();
    await tab(NAME).click();
    await roll.lyric("four").waitFor();
  });

  await code.step("it comes back after a reload, with its song and its view", async () => {
    await roll.button("Loop").click();
    await roll.frame.locator("[aria-label=Loop][aria-pressed=true]").waitFor();
    await Promise.all([page.waitForEvent("load"), code.runCommand("Developer: Reload Window")]);
    await roll.lyric("four").waitFor();
    await roll.frame.locator("[aria-label=Loop][aria-pressed=true]").waitFor();
  });

  await code.step(
    "an older descant is named as the cause, and a newer brings it back",
    async () => {
      const older = join(code.home, "descant");
      writeFileSync(older, OLDER_DESCANT, { mode: 0o755 });
      code.setWorkspaceSettings({ "descant.path": older });
      await roll.says("older than this extension");
      await code.runCommand("Descant: Pull Changes from Project");
      const dialog = page.locator(".monaco-dialog-box", { hasText: "older than this extension" });
      await dialog.getByRole("button", { name: "OK" }).click();
      code.setWorkspaceSettings({});
      await roll.lyric("four").waitFor();
      assert.equal(await errors.count(), 0);
    },
  );

  await code.step(
    "a gesture works after a restart, and reopens a song that was closed",
    async () => {
      await code.runCommand("Descant: Restart Language Server");
      await tab("other.song").click({ button: "middle" });
      await tab(NAME).click({ button: "middle" });
      await tab(NAME).waitFor({ state: "detached" });
      // The panel takes the room of the closed tabs, and its notes move as it is drawn again.
      const row = roll.frame.locator(".sheet > svg").first();
      await eventually(async () => assert.ok(Number(await row.getAttribute("width")) > 900));
      await roll.drag(roll.note(1), 0.5, 0.5, 3);
      await roll.textBecomes(verse("C4 F4 r E4 | r G4 r:2 |"));
      await code.picture("panel-reopened");
      await keyboard.press("Control+z");
      await roll.textBecomes(verse());
    },
  );

  await code.step("a song that is gone is said to be", async () => {
    await tab(NAME).click({ button: "middle" });
    await tab(NAME).waitFor({ state: "detached" });
    rmSync(join(code.folder, NAME));
    await roll.says(`${NAME} can't be opened`);
    await code.picture("panel-gone");
  });
});
