import assert from "node:assert/strict";
import { test } from "node:test";
import { asNotice } from "../src/notice";

test("a message that is longer than a line is unfolded", () => {
  assert.equal(asNotice("Wrote a.svp.").fits, "folded");
  assert.equal(asNotice("The project holds other work, so nothing was written.").fits, "unfolded");
  assert.equal(asNotice("歌".repeat(30)).fits, "unfolded");
});

test("one that VS Code would cut off ends with a whole sentence", () => {
  const { text, fits } = asNotice("A note was left behind. ".repeat(60));
  assert.equal(fits, "nowhere");
  assert.match(text, /behind\. …$/);
  assert.ok(text.length < 1000);
});

test("a song's words make no link", () => {
  assert.doesNotMatch(asNotice("Line 2: [la](command:descant.showLog)").text, /\]\(/);
});

test("lines do not run into each other", () => {
  const { text } = asNotice("Both changed:\n  Bar 2: F4\n  Bar 3: G4\nNothing was written.\n");
  assert.equal(text, "Both changed: Bar 2: F4. Bar 3: G4. Nothing was written.");
});
