// Writes dist/: the extension, its panel and its grammar, which are packaged, and the tests.
import { copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import grammar from "./syntaxes/song.mjs";

const forNode = { bundle: true, platform: "node", target: "node20" };

rmSync("dist", { recursive: true, force: true });
const { metafile } = await build({
  ...forNode,
  entryPoints: ["src/extension.ts"],
  outfile: "dist/extension.js",
  external: ["vscode"],
  minify: true,
  metafile: true,
});
await build({
  entryPoints: [{ in: "panel/main.ts", out: "panel" }, "panel/panel.css"],
  outdir: "dist",
  bundle: true,
  target: "es2022",
  minify: true,
});
await build({
  ...forNode,
  entryPoints: ["test/*.test.ts", "test/*.editor.ts", "test/screenshot.ts"],
  outdir: "dist/test",
  packages: "external",
});
writeFileSync("dist/song.tmLanguage.json", JSON.stringify(grammar, null, 2));
writeFileSync("dist/NOTICES.txt", licences(Object.keys(metafile.inputs)));
copyFileSync("../../LICENSE", "LICENSE");

/** The licences of the bundled packages ask to travel with their code. */
function licences(files) {
  const folders = files.flatMap((file) => file.match(/.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []);
  return [...new Set(folders)]
    .map((folder) => {
      const licence = readdirSync(folder).find((name) => /^licen[cs]e/i.test(name));
      const name = folder.split("node_modules/").at(-1);
      return `${name}\n\n${readFileSync(`${folder}/${licence}`, "utf8")}`;
    })
    .join("\n\n");
}
