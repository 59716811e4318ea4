// Keeps what the extension knows of the notation in step with the compiler.
import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { createOnigScanner, createOnigString, loadWASM } from "vscode-oniguruma";
import { Registry } from "vscode-textmate";
import { DESCANT, EXTENSION, PYTHON, REPOSITORY } from "./paths";

const read = (...parts: string[]) => readFileSync(join(...parts), "utf8");

interface Sample {
  terminal: string;
  before: string;
  token: string;
  after: string;
  scopes: string[];
}

async function textMateGrammar() {
  const wasm = readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm"));
  await loadWASM(new Uint8Array(wasm).buffer);
  const registry = new Registry({
    onigLib: Promise.resolve({ createOnigScanner, createOnigString }),
    loadGrammar: async () => JSON.parse(read(EXTENSION, "dist/song.tmLanguage.json")),
  });
  const grammar = await registry.loadGrammar("source.song");
  assert.ok(grammar);
  return grammar;
}

test("the TextMate grammar colours every terminal of song.lark", async () => {
  const printed = execFileSync(PYTHON, [join(REPOSITORY, "editors/samples.py")], {
    encoding: "utf8",
    maxBuffer: 2 ** 26,
  });
  const samples: Sample[] = JSON.parse(printed);
  const grammar = await textMateGrammar();
  const wrong = samples.flatMap(({ terminal, before, token, after, scopes }) => {
    const line = before + token + after;
    const isColoured = grammar.tokenizeLine(line, null).tokens.every((piece) => {
      const start = Math.max(piece.startIndex, before.length);
      const end = Math.min(piece.endIndex, before.length + token.length);
      const innermost = piece.scopes.at(-1) ?? "";
      return !line.slice(start, end).trim() || scopes.some((scope) => innermost.startsWith(scope));
    });
    return isColoured ? [] : [`${terminal} in ${line}`];
  });
  assert.ok(samples.length > 0);
  assert.deepEqual(wrong, []);
});

test("the snippets, left as they are, make a song with no errors", (t) => {
  const snippets: { prefix?: string; body: string | string[] }[] = Object.values(
    JSON.parse(read(EXTENSION, "snippets.json")),
  );
  const isDeclaration = (prefix?: string) => Number(prefix === "voice");
  const song = snippets
    .toSorted((a, b) => isDeclaration(b.prefix) - isDeclaration(a.prefix))
    .flatMap(({ body }) => body)
    .join("\n")
    .replace(/\$\{\d:([^}]*)\}|\$\{\d\|([^,]*)[^}]*\}|\$0/g, "$1$2");
  const folder = mkdtempSync(join(tmpdir(), "descant-"));
  t.after(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, "snippets.song"), song);
  const checked = spawnSync(DESCANT, ["check", folder], { encoding: "utf8" });
  assert.equal(checked.status, 0, checked.error ?? checked.stdout + checked.stderr);
});
