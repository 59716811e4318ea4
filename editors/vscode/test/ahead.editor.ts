// The way back from a project to its song in real VS Code: warnings, pull, conflicts and renaming.
import assert from "node:assert/strict";
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { eventually, Workbench } from "./workbench";

const SONG = `title: Lanterns

[Verse]
lead: C4 D4 E4 G4 | A4:2 G4 E4 | D4:4 |
lyrics: hang the lan-terns high and let go
`;

interface Note {
  pitch: number;
}

test("a project's changes are shown, pulled and settled", { timeout: 400_000 }, async (t) => {
  const code = new Workbench("私の songs");
  t.after(() => code.stop());
  code.installDescant();
  const at = (name: string) => join(code.folder, name);
  writeFileSync(at("a.song"), SONG);
  const hints = { "descant.inlayHints.syllables": false, "descant.inlayHints.barNumbers": false };
  await code.start("a.song", { ...hints, "workbench.colorTheme": "Dark Modern" });

  const { page } = code;
  const line = (text: string) => page.locator(".editor-instance .view-line", { hasText: text });
  const lens = page.locator(".codelens-decoration a", { hasText: "Pull the project's changes" });
  const warnings = (count: number) =>
    eventually(async () => assert.equal(await page.locator(".squiggly-warning").count(), count));
  const project = (name = "a.svp") => JSON.parse(readFileSync(at(name), "utf8"));
  const pitches = (name?: string) =>
    project(name).tracks[0].mainGroup.notes.map((note: Note) => note.pitch);

  /** Saves the project by renaming, with new pitches for some of its notes. */
  function saveProject(changes: Record<number, number>): void {
    const saved = project();
    for (const [number, pitch] of Object.entries(changes)) {
      saved.tracks[0].mainGroup.notes[number].pitch = pitch;
    }
    writeFileSync(at(".saving"), JSON.stringify(saved));
    renameSync(at(".saving"), at("a.svp"));
  }

  async function inBothThemes(name: string, show: () => Promise<void>): Promise<void> {
    for (const [theme, kind] of [
      ["Light Modern", "vs"],
      ["Dark Modern", "vs-dark"],
    ]) {
      code.setWorkspaceSettings({ "workbench.colorTheme": theme });
      await page.locator(`.monaco-workbench.${kind}`).waitFor();
      await show();
      await code.picture(`ahead-${name}-${kind}`);
      await page.keyboard.press("Escape");
    }
  }

  const action = (title: string) =>
    page.locator(".action-widget .monaco-list-row", { hasText: title }).first();

  /** A refresh of the diagnostics closes the menu. */
  const openFixes = (title: string) =>
    eventually(async () => {
      await page.keyboard.press("Control+.");
      await action(title).waitFor({ timeout: 5000 });
    });

  async function fix(column: number, title: string): Promise<void> {
    await code.goTo(4, column);
    await openFixes(title);
    // The menu takes no click until the pointer has moved over it.
    await action(title).hover({ force: true });
    await action(title).click();
  }

  await code.step("a saved project shows on its notes, and as a lens", async () => {
    await code.runCommand("Descant: Build Project");
    await code.notice("Wrote a.svp").waitFor();
    saveProject({ 1: 65, 7: 60 });
    await warnings(2);
    await lens.waitFor();
    await inBothThemes("warning", async () => {
      await code.goTo(4, 11);
      await code.runCommand("Show or Focus Hover");
      await page.getByText("Bar 1: the project has F4; the text has D4.").waitFor();
    });
  });

  await code.step("the lens pulls into unsaved text, and one undo takes it all back", async () => {
    await code.goTo(2, 1);
    await page.keyboard.insertText("# not saved");
    await lens.click();
    await line("C4 F4 E4 G4 | A4:2 G4 E4 | C4:4").waitFor();
    await warnings(0);
    await lens.waitFor({ state: "detached" });
    await code.goTo(2, 1);
    await page.keyboard.press("Control+z");
    await line("C4 D4 E4 G4 | A4:2 G4 E4 | D4:4").waitFor();
    await line("# not saved").waitFor();
    await warnings(2);
    assert.equal(readFileSync(at("a.song"), "utf8"), SONG);
  });

  await code.step("the quick fix and the palette pull too", async () => {
    await fix(11, "Pull the project's changes");
    await warnings(0);
    saveProject({ 7: 64 });
    await warnings(1);
    await code.runCommand("Descant: Pull Changes from Project");
    await line("G4 E4 | E4:4").waitFor();
  });

  await code.step("two conflicts are settled one by one", async () => {
    for (const column of [7, 13]) {
      await code.goTo(4, column);
      await page.keyboard.press("Delete");
      await page.keyboard.insertText("A");
    }
    saveProject({ 0: 62, 2: 67 });
    await warnings(2);
    await inBothThemes("conflict", async () => {
      await code.goTo(4, 8);
      await openFixes("Take the text's");
    });
    await fix(8, "Take the project's");
    await line("D4 F4 A4 G4").waitFor();
    await warnings(1);
    await fix(14, "Take the text's");
    await warnings(0);
    await eventually(() => assert.deepEqual(pitches(), [62, 65, 69, 67, 69, 67, 64, 64]));
  });

  await code.step("renaming the song in the Explorer takes the project along", async () => {
    await page.getByRole("treeitem", { name: "a.song" }).click({ button: "right" });
    await page.getByRole("menuitem", { name: "Rename" }).hover();
    await page.keyboard.press("Enter");
    await page.locator(".explorer-item input").fill("朝 の歌.song");
    await page.keyboard.press("Enter");
    const takeAlong = page
      .locator(".monaco-dialog-box", { hasText: "Take the project" })
      .getByRole("button", { name: "Take it along" });
    await takeAlong.waitFor();
    await code.picture("ahead-rename");
    await takeAlong.click();
    await code.notice("The project is now 朝 の歌.svp").waitFor();
    assert.deepEqual(pitches("朝 の歌.svp"), [62, 65, 69, 67, 69, 67, 64, 64]);
    const left = ["a.svp", ".descant/a.svp.builds"].filter((name) => existsSync(at(name)));
    assert.deepEqual(left, []);
  });
});
