// Real keystrokes in real VS Code: the text must end up as it was typed.
// With EVERY_SONG=1, all the examples and the tutorial's songs are typed too, which takes a while.
// ONLY=pattern runs only the checks whose names match.
import assert from "node:assert/strict";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { REPOSITORY } from "./paths";
import { eventually, Workbench } from "./workbench";

/** Milliseconds between keys, and before an Enter or a Tab, in which a list may open. */
const SPEEDS = {
  "at once": { key: 0, pause: 0 },
  fast: { key: 25, pause: 25 },
  "with pauses": { key: 10, pause: 400 },
};
type Speed = (typeof SPEEDS)["fast"];

const ENDINGS = [
  "key: C",
  "key: g",
  "style: pop",
  "[Verse]",
  "chords: C | F | D",
  "chords: E7",
  "lead:",
  "lead: C4 f4",
  "lead: C4 D4:1",
  "lyrics: the end of the line",
  "lyrics: 空(そら)へ like",
  "dynamics: p",
  "say the: dh",
];
const BRACKETS = [
  "lyrics: (ooh, don't \"go",
  "lyrics: 'cause I'm here\")",
  '  # sad :( and 12" {',
  "lead: (C4 D4){rap} E4=read[r eh d]",
  "",
].join("\n");

const example = (name: string) => readFileSync(join(REPOSITORY, "examples", name), "utf8");

function everySong(): string[] {
  const tutorial = readFileSync(join(REPOSITORY, "docs/tutorial.md"), "utf8");
  const blocks = [...tutorial.matchAll(/^```song.*\n([^`]*)```/gm)].map((found) => found[1] ?? "");
  const names = readdirSync(join(REPOSITORY, "examples")).filter((it) => it.endsWith(".song"));
  return [...names.map(example), ...blocks];
}

test("typing never changes what was typed", { timeout: 3_000_000 }, async (t) => {
  const code = new Workbench("songs");
  t.after(() => code.stop());
  const song = join(code.folder, "new.song");
  writeFileSync(song, "");
  code.installDescant();
  await code.start(
    "new.song",
    { "editor.insertSpaces": false },
    { viewport: { width: 1000, height: 720 } },
  );

  const { page } = code;
  const { keyboard } = page;
  const offer = (text: string) =>
    page.locator(".suggest-widget.visible .monaco-list-row", { hasText: text }).first();

  async function type(text: string, speed: Speed = SPEEDS.fast): Promise<void> {
    for (const piece of text.split(/([\n\t])/)) {
      if (piece === "\n" || piece === "\t") {
        await page.waitForTimeout(speed.pause);
        await keyboard.press(piece === "\n" ? "Enter" : "Tab");
      } else await keyboard.type(piece, { delay: speed.key });
    }
  }

  /** Types, and waits for the list to open by itself. One that the keys overtook does not open. */
  async function typeUntilOffered(text: string, label: string): Promise<void> {
    await type(text);
    // VS Code opens no list for a digit, so a length is typed again from its colon.
    const ending = text.slice(/:\d$/.test(text) ? -2 : -1);
    await eventually(async () => {
      await keyboard.press("Escape");
      for (const _ of ending) await keyboard.press("Backspace");
      await keyboard.type(ending, { delay: SPEEDS["with pauses"].pause });
      await offer(label).waitFor({ timeout: 5000 });
    });
  }

  async function clear(): Promise<void> {
    for (const key of ["Escape", "Escape", "Control+a", "Delete"]) await keyboard.press(key);
  }

  async function saved(): Promise<string> {
    await keyboard.press("Control+s");
    await page.locator(".tab.active.dirty").waitFor({ state: "detached" });
    return readFileSync(song, "utf8");
  }

  /** Unlike a step, it starts from an empty song, so a failure hides no other. */
  const check = (name: string, body: () => Promise<void>) =>
    t.test(name, { skip: !name.match(process.env.ONLY ?? "") }, async () => {
      await clear();
      await body();
    });

  async function inBothThemes(name: string): Promise<void> {
    for (const [theme, look] of [
      ["Dark", "vs-dark"],
      ["Light", "vs"],
    ]) {
      code.setWorkspaceSettings({ "workbench.colorTheme": `${theme} Modern` });
      await page.locator(`.monaco-workbench.${look}`).waitFor();
      await code.picture(`${name}-${theme}`);
    }
  }

  await type("tem");
  await eventually(async () => {
    await keyboard.press("Control+Space");
    await offer("tempo").waitFor({ timeout: 3000 });
  });

  await check("an empty song invites, and is not red", async () => {
    await page.locator(".view-line", { hasText: /take.the.suggestion/ }).waitFor();
    assert.equal(await page.locator(".squiggly-error").count(), 0);
    await inBothThemes("empty");
  });

  await check("Fill File with Snippet offers the song first", async () => {
    await code.runCommand("Snippets: Fill File with Snippet");
    await code.choice("A whole song").waitFor();
    assert.match(await code.choice("").innerText(), /A whole song/);
    await keyboard.press("Enter");
    await page.locator(".view-line", { hasText: "[Chorus]" }).waitFor();
    await page.locator(".codelens-decoration a", { hasText: "Build" }).waitFor();
  });

  for (const [name, speed] of Object.entries(SPEEDS)) {
    await check(`Enter and Tab leave what is complete, ${name}`, async () => {
      const text = ENDINGS.map((line) => `${line}\n${line}\t\n`).join("");
      await type(text, speed);
      assert.equal(await saved(), text);
    });

    await check(`Tab walks through the song snippet, ${name}`, async () => {
      await typeUntilOffered("song", "a whole song");
      await type("\t", SPEEDS["with pauses"]);
      await type("Rain\tG\t96\tVerse\tG | D\t(G4 A4) B4:1\tone more line", speed);
      assert.equal(
        await saved(),
        "title: Rain\nkey: G\ntempo: 96\n\n[Verse]\nchords: G | D\nlead:   (G4 A4) B4:1\nlyrics: one more line\n",
      );
    });
  }

  await check("brackets, quotes and indents are left alone", async () => {
    await type(BRACKETS);
    assert.equal(await saved(), BRACKETS);
  });

  await check("Enter and Tab leave what is complete, while a list is showing", async () => {
    let text = "";
    for (const [line, shown] of [
      ["chords: C | F | D", "Dm7"],
      ["key: G\nlead: F", "F#4"],
      ["lead:", "degree"],
      ["lead: C4:1", "1.5"],
    ] as const) {
      for (const key of ["\n", "\t\n"]) {
        await typeUntilOffered(line, shown);
        await type(key);
        text += line + key;
      }
    }
    assert.equal(await saved(), text);
  });

  await check("Tab finishes a word, and an arrow picks a chord", async () => {
    for (const [typed, shown, keys] of [
      ["sty", "style", "\t"],
      ["ja", "jazz", "\t\n"],
      ["[Cho", "Chorus", "\t\n"],
    ] as const) {
      await typeUntilOffered(typed, shown);
      await type(keys, SPEEDS["with pauses"]);
    }
    await typeUntilOffered("chords: D", "Dm7");
    await inBothThemes("chords");
    await keyboard.press("ArrowDown");
    await keyboard.press("ArrowDown");
    await type("\n");
    assert.equal(await saved(), "style: jazz\n[Chorus]\nchords: Dm");
  });

  const songs = process.env.EVERY_SONG ? everySong() : [example("yudachi.song")];
  for (const [name, speed] of Object.entries(SPEEDS).slice(0, process.env.EVERY_SONG ? 3 : 1)) {
    for (const [number, text] of songs.entries()) {
      await check(`song ${number + 1} comes out whole, ${name}`, async () => {
        await type(text, speed);
        assert.equal(await saved(), text);
      });
    }
  }

  await check("every note and its syllable are inside the editor", async () => {
    await keyboard.insertText(example("paper-boats.song"));
    await code.goTo(20, 1);
    await page.locator(".view-line [class*='dyn-rule']", { hasText: "sea" }).waitFor();
    await inBothThemes("hints");
    const past = await page.evaluate(`(() => {
      const right = (element) => element.getBoundingClientRect().right;
      const edge = right(document.querySelector(".editor-instance .monaco-editor"));
      return [...document.querySelectorAll(".view-line > span")]
        .filter((line) => right(line) > edge).map((line) => line.textContent);
    })()`);
    assert.deepEqual(past, []);
  });
});
