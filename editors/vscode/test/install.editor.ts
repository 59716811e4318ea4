// A musician's first day: VS Code, the package for this system, and nothing else.
import assert from "node:assert/strict";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { type TestContext, test } from "node:test";
import { version } from "../package.json";
import { Environments } from "../src/setup/environments";
import { REPOSITORY } from "./paths";
import { networkVariables, PythonMirror, withoutPython } from "./pythonless";
import { PanelRoll } from "./roll";
import { codeServer, eventually, Workbench } from "./workbench";

const VSIX = join(
  REPOSITORY,
  "dist",
  `descant-${version}-${process.platform}-${process.arch}.vsix`,
);
const DOWNLOADING = { timeout: 400_000 };

const TEMPORARY = tmpdir();

/** Opens a song in an editor that has only the package. */
async function firstDay(t: TestContext) {
  assert.ok(existsSync(VSIX), "First run: uv run bundle/vsix.py --system this");
  // The workbench's home, and so the extension's storage, lie in here.
  const scratch = mkdtempSync(join(TEMPORARY, "初音 M-"));
  process.env.TMPDIR = scratch;
  const code = new Workbench("私の songs");
  const mirror = new PythonMirror(scratch);
  t.after(async () => {
    await code.stop();
    mirror.stop();
    rmSync(scratch, { recursive: true, force: true });
  });
  code.vsix = VSIX;
  code.variables = {
    ...networkVariables(),
    ...(await mirror.start()),
    PATH: withoutPython(join(scratch, "bin"), [dirname(codeServer()), "/usr/bin"]),
    // Otherwise the editor takes the PATH of a login shell.
    VSCODE_CLI: "1",
  };
  writeFileSync(join(code.folder, "first.song"), "lead: C4=one E4=two G4=three |\n");
  writeFileSync(join(code.folder, "空.song"), "lead: C4 E4 G4:2 |\nlyrics: 空を\n");
  await code.start("first.song");

  const storage = join(code.home, "data/User/globalStorage/descant.descant");
  const current = () => new Environments(storage, "").current();
  const click = (notice: string, name: string) =>
    code.notice(notice).getByRole("button", { name, exact: true }).click();

  /** The commands of the processes that run from the private environments. */
  function running(): string[] {
    return readdirSync("/proc").flatMap((id) => {
      try {
        const words = readFileSync(`/proc/${id}/cmdline`, "utf8").replaceAll("\0", " ");
        return words.startsWith(storage) ? words : [];
      } catch {
        return [];
      }
    });
  }

  const runsFromCurrent = (command: string) =>
    eventually(() => {
      const wanted = `${current()?.folder}/bin/descant ${command}`;
      assert.ok(running().some((words) => words.includes(wanted)));
    });

  return { code, mirror, storage, current, click, running, runsFromCurrent };
}

test("one file and one click are enough", { timeout: 900_000 }, async (t) => {
  const { code, mirror, storage, current, click, runsFromCurrent } = await firstDay(t);
  const { page } = code;
  const made = () => readdirSync(storage).filter((name) => /^env-\w+$/.test(name));
  const squiggle = page.locator(".squiggly-error");
  const statusButton = page.locator(".statusbar").getByText("Set Up Descant");

  async function pictures(name: string): Promise<void> {
    for (const [theme, kind] of [
      ["Dark Modern", "vs-dark"],
      ["Light Modern", "vs"],
    ]) {
      code.setWorkspaceSettings({ "workbench.colorTheme": theme });
      await page.locator(`.monaco-workbench.${kind}`).waitFor();
      await code.picture(`install-${name}-${kind}`);
    }
  }

  await code.step("the set-up is offered, and nothing is fetched unasked", async () => {
    await code.notice("needs setting up").waitFor();
    await statusButton.waitFor();
    await code.picture("install-offer");
    assert.equal(mirror.requests, 0);
    assert.equal(existsSync(storage), false);
  });

  await code.step("a failure names its cause, has a log, and leaves nothing", async () => {
    mirror.state = "unreachable";
    await click("needs setting up", "Set Up Descant");
    await code.notice("Check the internet connection").waitFor();
    await pictures("failure");
    assert.deepEqual(made(), []);
    await click("was not set up", "Show Log");
    await page.locator(".output-view .view-line", { hasText: "python.tar.gz" }).first().waitFor();
  });

  await code.step("a set-up shows progress, and can be cancelled", async () => {
    mirror.state = "stalling";
    await click("was not set up", "Retry");
    await code.notice("Setting up Descant: Downloading Python").waitFor();
    await code.picture("install-progress");
    await click("Setting up Descant", "Cancel");
    await eventually(() => assert.deepEqual(made(), []));
    await code.runCommand("View: Toggle Panel Visibility");
  });

  await code.step("one click brings Python, Descant and its diagnostics", async () => {
    mirror.state = "serving";
    await statusButton.click();
    await code.notice("Descant is ready").waitFor(DOWNLOADING);
    await squiggle.waitFor();
    await statusButton.waitFor({ state: "hidden" });
    assert.ok(current()?.python.startsWith(storage));
    await runsFromCurrent("lsp");
  });

  await code.step("a new song builds and plays, and a clearer voice is offered", async () => {
    await code.runCommand("Create: New File...");
    await code.choice("Song").click();
    await page.locator(".quick-input-title", { hasText: "New Song" }).waitFor();
    await eventually(async () =>
      assert.match(await page.locator(".quick-input-box input").inputValue(), /My Song\.song$/),
    );
    await page.locator(".quick-input-widget").getByRole("button", { name: "OK" }).click();
    await page.locator(".view-line", { hasText: /title:\sMy\sSong/ }).waitFor();
    await code.runCommand("Descant: Build Project");
    const project = join(code.folder, "My Song.svp");
    const { tracks } = await eventually(() => JSON.parse(readFileSync(project, "utf8")));
    assert.equal(tracks[0].mainGroup.notes[0].lyrics, "Here");
    await code.runCommand("Descant: Open Preview");
    const roll = new PanelRoll(code);
    await roll.settled();
    await page
      .locator(".codelens-decoration a", { hasText: /^Play$/ })
      .first()
      .click();
    await roll.isIn("playing");
    await code.notice("sing its words more clearly").waitFor();
    await code.picture("install-voice");
  });
});

test("the private Descant gains extras and updates", { timeout: 900_000 }, async (t) => {
  const { code, current, click, running, runsFromCurrent } = await firstDay(t);
  const { page } = code;
  await click("needs setting up", "Set Up Descant");
  await code.notice("Descant is ready").waitFor(DOWNLOADING);

  await code.step("kanji offer their extra, and then get readings", async () => {
    await page.getByRole("treeitem", { name: "空.song" }).dblclick();
    await code.notice("readings of kanji").waitFor();
    await code.picture("install-extra");
    await click("readings of kanji", "Install");
    await code.notice("is installed").waitFor(DOWNLOADING);
    await runsFromCurrent("lsp");
    await code.goTo(2, 9);
    await eventually(async () => {
      await page.keyboard.press("Escape");
      await page.keyboard.press("Control+.");
      await page.locator(".action-widget").getByText("空(そら)").waitFor({ timeout: 5000 });
    });
    await page.keyboard.press("Escape");
  });

  await code.step("an updated extension updates Descant, and keeps the extra", async () => {
    const extensions = join(code.home, "extensions");
    const installed = readdirSync(extensions).find((name) => name.startsWith("descant."));
    const carried = join(extensions, `${installed}`, "carried/carried.json");
    const next = { ...JSON.parse(readFileSync(carried, "utf8")), build: "next" };
    writeFileSync(carried, JSON.stringify(next));
    await page.reload();
    await code.notice("Updating Descant").waitFor();
    await code.notice("Updating Descant").waitFor({ state: "detached", ...DOWNLOADING });
    assert.equal(current()?.build, "next");
    assert.deepEqual(current()?.extras, ["japanese"]);
    await runsFromCurrent("lsp");
  });

  await code.step("the MCP server is the same program", async () => {
    await code.runCommand("MCP: List Servers");
    await code.choice("Descant").click();
    await code.choice("Start Server").click();
    await runsFromCurrent("mcp");
  });

  await code.step("an installed descant wins", async () => {
    code.installDescant();
    await code.runCommand("Descant: Restart Language Server");
    await eventually(() => assert.ok(!running().some((words) => words.includes(" lsp"))));
    await code.runCommand("Descant: Set Up");
    await code.notice(".venv/bin/descant").waitFor();
  });
});
