import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  renameSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { type TestContext, test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { causeOf } from "../src/setup/causes";
import { Environments, programIn } from "../src/setup/environments";
import { install, variablesFor } from "../src/setup/install";

function newStorage(t: TestContext): string {
  const storage = mkdtempSync(join(tmpdir(), "歌 descant-"));
  t.after(() => rmSync(storage, { recursive: true }));
  return storage;
}

async function fill(folder: string): Promise<string> {
  const program = programIn(folder, "descant");
  mkdirSync(dirname(program));
  writeFileSync(program, "");
  // No two are made in the same millisecond.
  await sleep(2);
  return process.execPath;
}

/** Makes every hold that of a process that has ended. */
function closeWindows(storage: string): void {
  const ended = `${spawnSync(process.execPath, ["-e", ""]).pid}`;
  for (const name of readdirSync(storage).filter((each) => each.includes("held-by"))) {
    renameSync(join(storage, name), join(storage, name.replace(/\d+$/, ended)));
  }
}

test("an environment is not used or swept while it is made, nor left if that fails", async (t) => {
  const storage = newStorage(t);
  const other = new Environments(storage, "1");
  const failing = new Environments(storage, "1").add([], async (folder) => {
    await fill(folder);
    await other.sweep();
    assert.ok(existsSync(programIn(folder, "descant")));
    assert.equal(other.current(), undefined);
    throw new Error("offline");
  });
  await assert.rejects(failing, /offline/);
  assert.deepEqual(readdirSync(storage), []);
});

test("what a closed window left half-made is swept", async (t) => {
  const storage = newStorage(t);
  const environments = new Environments(storage, "1");
  void environments.add([], () => new Promise(() => {}));
  assert.equal(readdirSync(storage).length, 2);
  closeWindows(storage);
  await environments.sweep();
  assert.deepEqual(readdirSync(storage), []);
});

test("two windows at once agree on one, and forget neither's extra", async (t) => {
  const storage = newStorage(t);
  const [one, two] = [new Environments(storage, "1"), new Environments(storage, "1")];
  await Promise.all([one.add(["sing"], fill), two.add(["japanese"], fill)]);
  assert.equal(one.current()?.build, "1");
  assert.deepEqual(one.current(), two.current());
  await one.add([], fill);
  closeWindows(storage);
  await two.sweep();
  assert.deepEqual(one.chosenExtras(), ["japanese", "sing"]);
});

test("an earlier build serves until the update, and goes when no window holds it", async (t) => {
  const storage = newStorage(t);
  const [earlier, later] = [new Environments(storage, "1"), new Environments(storage, "2")];
  await earlier.add(["sing"], fill);
  assert.equal(later.current()?.build, "1");
  await later.add(later.chosenExtras(), fill);
  await later.sweep();
  assert.deepEqual([earlier.current()?.build, later.current()?.build], ["1", "2"]);
  closeWindows(storage);
  await earlier.sweep();
  assert.equal(later.current()?.build, "2");
  await later.sweep();
  assert.equal(readdirSync(storage).length, 1);
  assert.deepEqual(later.current()?.extras, ["sing"]);
});

test("one whose Python has gone is not used, but its extras are remembered", async (t) => {
  const storage = newStorage(t);
  const environments = new Environments(storage, "1");
  await environments.add(["sing"], (folder) => fill(folder).then(() => join(storage, "gone")));
  closeWindows(storage);
  await environments.sweep();
  assert.equal(environments.current(), undefined);
  assert.deepEqual(environments.chosenExtras(), ["sing"]);
});

test("Windows has Scripts and .exe, and macOS a python3 to avoid", () => {
  assert.equal(programIn("a", "descant", "win32"), join("a", "Scripts", "descant.exe"));
  const env = { PATH: "/opt/homebrew/bin:/usr/bin:/bin" };
  assert.equal(variablesFor("a", env, "darwin").PATH, "/opt/homebrew/bin:/bin");
  assert.equal(variablesFor("a", env, "linux").PATH, env.PATH);
});

test("a uv without its execute bit runs", { skip: process.platform === "win32" }, async (t) => {
  const folder = newStorage(t);
  writeFileSync(join(folder, "uv"), "#!/bin/sh\necho error: it ran >&2; exit 1", { mode: 0o644 });
  const installing = install(join(folder, "env"), {
    carried: { folder, uv: "uv", build: "", wheel: "", python: "", install: [], extras: {} },
    storage: folder,
    extras: [],
    env: {},
    signal: new AbortController().signal,
    progress() {},
    log() {},
  });
  await assert.rejects(installing, /it ran/);
});

test("a failure's cause is named", () => {
  const fetching = "error: Failed to fetch\n cause: error sending request for url\n cause: ";
  for (const [said, cause] of [
    [`${fetching}tcp connect error`, /internet connection/],
    [`${fetching}dns error`, /internet connection/],
    [`${fetching}tunnel error: proxy authorization required`, /name and a password/],
    [`${fetching}tunnel error: failed to create\n cause: tcp connect error`, /proxy did not/],
    [`${fetching}invalid peer certificate: UnknownIssuer`, /certificate/],
    ["error: No solution found\n\nhint: An index returned a 403 Forbidden error.", /refused/],
    ["error: Failed to extract\n cause: No space left on device (os error 28)", /disk is full/],
    [
      "error: Failed\n cause: ディスクに十分な空き領域がありません。 (os error 112)",
      /disk is full/,
    ],
    ["ENOSPC: no space left on device, mkdir", /disk is full/],
    ["error: Failed\n cause: Access is denied. (os error 5)", /virus scanner/],
    ["warning: timed out once\nerror: Something new\n cause: more", /^It said: Something new$/],
    ["Traceback:\n  File x\nImportError: DLL load failed", /^It said: ImportError: DLL/],
  ] as const) {
    assert.match(causeOf(said), cause);
  }
});
