// Takes the docs' pictures: an example song with one mistake in it, and then its preview.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { EXTENSION, REPOSITORY } from "./paths";
import { PanelRoll } from "./roll";
import { Workbench } from "./workbench";

const SONG = "paper-boats.song";
const LOOK = {
  "workbench.colorTheme": "Dark Modern",
  "workbench.activityBar.location": "hidden",
  "workbench.layoutControl.enabled": false,
  "window.commandCenter": false,
  "chat.disableAIFeatures": true,
  "breadcrumbs.enabled": false,
  "editor.minimap.enabled": false,
  "editor.stickyScroll.enabled": false,
  "editor.hover.above": false,
  "editor.lightbulb.enabled": "off",
  "editor.inlayHints.fontSize": 11,
  "editor.scrollBeyondLastLine": false,
  "editor.cursorBlinking": "solid",
};

async function main(): Promise<void> {
  const code = new Workbench("songs");
  try {
    const example = readFileSync(join(REPOSITORY, "examples", SONG), "utf8");
    const song = example.replace("G4:3 r |", "G4:3 |");
    assert.notEqual(song, example);
    writeFileSync(join(code.folder, SONG), song);
    code.installDescant();
    await code.start(SONG, LOOK, {
      viewport: { width: 1200, height: 800 },
      deviceScaleFactor: 1.5,
    });

    const { page } = code;
    await page.keyboard.press("Control+b");
    for (const part of [".squiggly-error", ".codelens-decoration a", "[class*='dyn-rule']"]) {
      await page.locator(part).first().waitFor();
    }
    const lines = song.split("\n");
    const line = lines.findIndex((text) => text.includes("G4:3 |"));
    await code.goTo(line + 1, (lines[line] ?? "").indexOf("G4:3") + 2);
    await page.keyboard.press("Control+k");
    await page.keyboard.press("Control+i");
    await page.locator(".monaco-hover").getByText("beat short").waitFor();
    await page.waitForTimeout(1500);
    await page.screenshot({ path: join(REPOSITORY, "docs/images/vscode.png") });

    await page.keyboard.press("Escape");
    await page.keyboard.press("End");
    await page.keyboard.press("ArrowLeft");
    await page.keyboard.insertText("r ");
    await code.runCommand("Descant: Open Preview");
    const roll = new PanelRoll(code);
    await roll.click(roll.note(16));
    await roll.button("Play").click();
    await roll.isIn("playing");
    // What it says of the singers depends on the machine.
    for (const dismiss of await roll.button("Dismiss").all()) await dismiss.click();
    await page.waitForTimeout(1500);
    await page.screenshot({ path: join(REPOSITORY, "docs/images/preview.png"), scale: "css" });
    code.setWorkspaceSettings({ "workbench.colorTheme": "Light Modern" });
    await roll.frame.locator("html[data-theme=light]").waitFor({ state: "attached" });
    await page.screenshot({ path: join(EXTENSION, "test-results/preview-light.png") });
  } finally {
    await code.stop();
  }
}

void main();
