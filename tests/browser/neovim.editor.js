// `:Descant preview` in real Neovim, with its page in Chromium. `NVIM_BIN` names the editor.
import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { test } from "node:test";
import { promisify } from "node:util";
import { inRepository } from "./chat.js";
import { launchChromium } from "./chromium.js";
import { eventually, RollPage } from "./roll-page.js";
import { PLAIN } from "./roll-songs.js";
import { DESCANT, Served } from "./served.js";

const NVIM = process.env.NVIM_BIN ?? "nvim";

/** Serves a song from Neovim, whose own loop takes the keys as it would a user's. */
class Neovim extends Served {
  #socket = join(this.folder, "nvim.socket");

  async start(text) {
    writeFileSync(this.song, text);
    const opened = join(this.folder, "opened");
    for (const opener of ["open", "xdg-open"]) {
      writeFileSync(join(this.folder, opener), `#!/bin/sh\necho "$1" >> "${opened}"\n`, {
        mode: 0o755,
      });
    }
    const env = {
      ...this.env,
      PATH: [this.folder, dirname(DESCANT), process.env.PATH].join(delimiter),
      XDG_CONFIG_HOME: this.folder,
      XDG_DATA_HOME: this.folder,
      XDG_STATE_HOME: this.folder,
    };
    const init = inRepository("editors/nvim/test/init.lua");
    const options = ["--headless", "-i", "NONE", "-u", init, "--listen", this.#socket];
    this.process = spawn(NVIM, [...options, this.song], { env, stdio: "ignore" });
    this.ended = once(this.process, "close");
    await eventually(() => existsSync(this.#socket));
    await eventually(() => this.value("luaeval('#vim.lsp.get_clients()')"), "1");
    this.addresses = () => (existsSync(opened) ? readFileSync(opened, "utf8").split("\n") : []);
    await this.type(":Descant preview<CR>");
    return eventually(() => this.addresses()[0], Boolean);
  }

  type(keys) {
    return this.#remote("--remote-send", keys);
  }

  value(expression) {
    return this.#remote("--remote-expr", expression);
  }

  holds(text) {
    return eventually(() => this.value(`join(getline(1, '$'), "\\n")`), text.trimEnd());
  }

  stop() {
    this.process?.kill();
    return super.stop();
  }

  async #remote(...request) {
    const options = ["--headless", "--clean", "--server", this.#socket];
    return (await promisify(execFile)(NVIM, [...options, ...request])).stdout;
  }
}

test("the roll in a browser works on Neovim's buffer", async (t) => {
  const browser = await launchChromium();
  const roll = new RollPage();
  await roll.served.stop();
  const neovim = new Neovim();
  roll.served = neovim;
  t.after(() => Promise.all([browser.close(), neovim.stop()]));
  const text = PLAIN.replace("one", "あ");
  const moved = text.replace("D4", "F4");
  await roll.open(browser, text);
  const { page } = roll;
  const lyrics = () => page.locator("[data-lyric]").allTextContents();

  await t.test("the page follows the cursor, and a click moves it", async () => {
    await neovim.type("4G0fE");
    await page.locator(".marked[data-note='2']").waitFor();
    await page.locator("[data-lyric]", { hasText: "two" }).click({ force: true });
    await eventually(() => neovim.value("line('.') .. expand('<cword>')"), "5two");
  });

  await t.test("a gesture edits the buffer and not the file, and `u` undoes it", async () => {
    await roll.drag([1.5, 62], [1.5, 65]);
    await neovim.holds(moved);
    assert.equal(neovim.text, text);
    await neovim.type("u");
    await neovim.holds(text);
    await eventually(() => roll.rows[0].notes[1].pitch, 62);
  });

  await t.test("typing redraws, and gestures in Insert mode are steps of their own", async () => {
    await neovim.type("5GAth");
    await eventually(async () => (await lyrics()).at(-1), "fourth");
    const typed = (song) => song.replace("four", "fourth");
    await roll.drag([1.5, 62], [1.5, 65]);
    await neovim.holds(typed(moved));
    await roll.press("ArrowUp", "ArrowUp");
    await neovim.holds(typed(text.replace("D4", "G4")));
    await roll.press("Control+z");
    await eventually(() => roll.rows[0].notes[1].pitch < 67);
    await roll.press("Control+y");
    await neovim.holds(typed(text.replace("D4", "G4")));
    await roll.press("Control+y");
    await roll.says("nothing to redo");
    await neovim.type("<Esc>");
    const steps = [];
    while (steps.at(-1) !== text.trimEnd() && steps.length < 6) {
      await neovim.type("u");
      steps.push(await neovim.value(`join(getline(1, '$'), "\\n")`));
    }
    assert.deepEqual(
      steps.slice(-3),
      [typed(moved), typed(text), text].map((s) => s.trimEnd()),
    );
  });

  await t.test("the page outlives `:edit!`, and a second call gives the same one", async () => {
    writeFileSync(neovim.song, text.replace("four", "again"));
    await neovim.type(":edit!<CR>");
    await eventually(async () => (await lyrics()).at(-1), "again");
    await neovim.type(":Descant preview<CR>");
    assert.equal(await eventually(() => neovim.addresses()[1], Boolean), page.url());
    assert.deepEqual(roll.errors, []);
  });

  await t.test("it ends with its buffer", async () => {
    await page.unrouteAll();
    await neovim.type(":bdelete<CR>");
    await roll.says("no longer serving");
  });
});
