// Editing the live roll with the keyboard alone, lyrics too.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { inRepository } from "./chat.js";
import { eventually, rollOpener } from "./roll-page.js";
import { COPIED, DUET, PLAIN, PLAIN_NOTES, withLead } from "./roll-songs.js";

const open = rollOpener();
const lyricBox = (roll) => roll.page.getByRole("textbox", { name: "Lyric" });

test("keys walk among notes and voices, extend the selection and select all", async () => {
  const roll = await open(DUET);
  const steps = [
    [["ArrowRight"], "one · C4"],
    [["End", "ArrowLeft"], "three · E4"],
    [["Shift+ArrowLeft", "Shift+ArrowLeft"], "3 notes"],
    [["Shift+ArrowRight"], "2 notes"],
    [["v"], "ah · A3"],
    [["Control+a"], "5 notes"],
    [["Escape"], "Click a note"],
    [["Shift+V", "a"], "4 notes"],
  ];
  for (const [keys, said] of steps) {
    await roll.press(...keys);
    await roll.reads(said);
  }
  await roll.press("?");
  await roll.page.getByRole("dialog").getByText("Down or up an octave").waitFor();
  const manual = readFileSync(inRepository("docs/roll.md"), "utf8");
  const listed = await roll.page.locator("kbd").allTextContents();
  const undocumented = listed.filter(
    (key) => !manual.includes(`\`${key.replace(/^Shift\+(?=[←-↓HE])/, "")}\``),
  );
  assert.deepEqual(undocumented, []);
  await roll.press("Delete", "Escape");
  assert.equal(await roll.page.getByRole("dialog").count(), 0);
  assert.deepEqual(roll.askedFor("gesture"), []);
});

test("keys that outrun Descant all count, in order, on the right notes", async () => {
  const roll = await open(PLAIN);
  await roll.beforeAnyAnswer(async () => {
    await roll.press("End", "Control+ArrowRight", "Control+ArrowRight", "ArrowUp", "ArrowUp");
    await roll.press("ArrowLeft", "Alt+Shift+ArrowLeft", "Control+Shift+ArrowRight");
    await roll.press("Shift+ArrowDown", "Home", "ArrowDown", "Control+z", "ArrowUp");
  });
  await roll.sings(["0-1 61 one", "1-2 62 two", "2.5-4.5 52 three", "6-7 69 four"]);
  assert.ok(roll.served.text.includes("chords: C | G |  # as on the demo\n"));
});

test("a held key counts every repeat, in few gestures, and each is one undo step", async () => {
  const roll = await open(PLAIN);
  await roll.press("End");
  await roll.beforeAnyAnswer(async () => {
    for (let count = 0; count < 7; count++) await roll.keyboard.down("ArrowUp");
    await roll.keyboard.up("ArrowUp");
  });
  await roll.becomes(PLAIN.replace("G4", "D5"));
  assert.equal(roll.askedFor("gesture").length, 2);
  await roll.press("Control+z", "Control+z");
  await roll.becomes(PLAIN);
  await roll.press("Control+Shift+z", "Control+y");
  await roll.becomes(PLAIN.replace("G4", "D5"));
});

test("a tune is entered, split, joined and thinned by keys", async () => {
  const roll = await open("");
  await roll.beforeAnyAnswer(async () => {
    await roll.press("n", "n", "ArrowUp", "ArrowUp", "n", "Enter");
    await roll.keyboard.type("sun\n");
  });
  await roll.sings(["0-1 60 la", "1-2 62 la", "2-3 62 sun"]);
  await roll.press("s");
  await roll.sings(["0-1 60 la", "1-2 62 la", "2-2.5 62 sun", "2.5-3 62 -"]);
  await roll.press("j", "Home", "Delete");
  await roll.sings(["1-2 62 la", "2-3 62 sun"]);
});

test("the loss of a note is still told after the next key", async () => {
  const roll = await open(PLAIN);
  await roll.beforeAnyAnswer(() => roll.press("[", "[", "Home", "Control+ArrowRight", "ArrowUp"));
  await roll.sings(["1-2 61 one", ...PLAIN_NOTES.slice(2)]);
  await roll.says("no longer sung");
});

test("a refusal is shown, and drops the keys that counted on the gesture", async () => {
  const roll = await open(PLAIN);
  await roll.beforeAnyAnswer(() => roll.press("End", "j", "Delete"));
  await roll.page.locator(".notices .error").waitFor();
  await roll.settled();
  assert.equal(roll.askedFor("gesture").length, 1);
  assert.equal(roll.served.text, PLAIN);
});

test("in a copy, Escape cancels the question, and one answer serves a run of keys", async () => {
  const roll = await open(COPIED);
  const question = roll.page.getByRole("alertdialog");
  await roll.press("End", "ArrowUp", "ArrowUp");
  await question.waitFor();
  await roll.press("Escape");
  await question.waitFor({ state: "hidden" });
  assert.equal(roll.served.text, COPIED);

  await roll.press("ArrowUp");
  await question.waitFor();
  await roll.press("ArrowUp", "ArrowRight", "Enter");
  await roll.becomes(COPIED.replace("G4", "A4"));

  await roll.press("ArrowLeft", "ArrowUp");
  await question.waitFor();
  await roll.press("Enter");
  const second = ["8-9 60 red", "9-10 62 green", "11-12 65 blue", "13-14 69 gold"];
  await roll.sings([...PLAIN_NOTES.with(3, "5-6 69 four"), ...second]);
});

test("a lyric is typed in place, Tab goes on however fast, and Escape keeps the old one", async () => {
  const roll = await open(PLAIN);
  await roll.doubleClick(0.6, 60);
  await eventually(() => lyricBox(roll).inputValue(), "one");
  await roll.beforeAnyAnswer(async () => {
    await roll.keyboard.type("sun");
    await roll.press("Tab", "Tab");
    await roll.keyboard.type("moon");
    await roll.press("Tab");
  });
  const written = withLead("C4 D4 r E4 | r G4 r:2 |", "sun two moon four");
  await roll.becomes(written);
  await eventually(() => lyricBox(roll).inputValue(), "four");
  await roll.keyboard.type("no");
  await roll.press("Escape", "Home", "Enter");
  await roll.keyboard.type("red blue");
  await roll.press("Tab");
  await eventually(() => lyricBox(roll).inputValue(), "moon");
  await roll.keyboard.type("gold");
  await roll.click(2.5, 66);
  await roll.becomes(written.replace("sun two moon", "red blue gold"));
});

test("words past the last note are left out, and their letters do not become commands", async () => {
  const roll = await open(PLAIN);
  await roll.press("End", "Enter");
  await roll.beforeAnyAnswer(async () => {
    await roll.keyboard.type("end");
    await roll.press("Tab");
    await roll.keyboard.type("more");
  });
  await roll.says("the last words were left out");
  await roll.keyboard.type("sins");
  await roll.press("Backspace", "Tab", "Enter", "ArrowUp");
  await roll.becomes(PLAIN.replace("four", "end").replace("G4", "G#4"));
});

test("the Enter that ends a composition does not end the lyric", async () => {
  const roll = await open(withLead("C4 D4 r:2 | r:4 |", "あ さ"));
  const device = await roll.page.context().newCDPSession(roll.page);
  await roll.press("Home", "Enter");
  await device.send("Input.imeSetComposition", { text: "か", selectionStart: 1, selectionEnd: 1 });
  await device.send("Input.dispatchKeyEvent", {
    type: "rawKeyDown",
    key: "Enter",
    windowsVirtualKeyCode: 229,
  });
  await device.send("Input.insertText", { text: "か" });
  assert.equal(await lyricBox(roll).inputValue(), "か");
  assert.deepEqual(roll.askedFor("gesture"), []);
  await roll.press("Enter");
  await roll.sings(["0-1 60 か", "1-2 62 さ"]);
});

test("with an error in the song, editing is off and the reason stays until it is mended", async () => {
  const broken = PLAIN.replace("G4", "<b>4");
  const roll = await open(broken);
  await roll.says("Line 4");
  assert.equal(await roll.count(".notices b"), 0);
  await roll.press("Home", "ArrowUp", "Enter", "n");
  await roll.drag([1.5, 62], [1.5, 64]);
  assert.equal(await roll.button("Delete").getAttribute("aria-disabled"), "true");
  assert.deepEqual(roll.askedFor("gesture"), []);
  roll.write(PLAIN);
  await roll.page.getByText("Line 4").waitFor({ state: "hidden" });
  await roll.press("ArrowDown");
  await roll.becomes(PLAIN.replace("C4", "B3"));
});
