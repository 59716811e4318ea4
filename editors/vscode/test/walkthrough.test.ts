import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { contributes } from "../package.json";
import { EXTENSION } from "./paths";

test("each step of the walkthrough has its page, and a button for a real command", () => {
  const commands = contributes.commands.map(({ command }) => command);
  for (const { description, media } of contributes.walkthroughs.flatMap(({ steps }) => steps)) {
    const command = description.match(/\(command:(?:toSide:)?(.+)\)/)?.[1];
    assert.ok(command && commands.includes(command), description);
    assert.ok(existsSync(join(EXTENSION, media.markdown)), media.markdown);
  }
});
