import { dirname, resolve } from "node:path";

// The tests run from dist/test.
export const EXTENSION = resolve(__dirname, "../..");
export const REPOSITORY = resolve(EXTENSION, "../..");
export const DESCANT =
  process.env.DESCANT ??
  resolve(REPOSITORY, ".venv", process.platform === "win32" ? "Scripts" : "bin", "descant");
export const PYTHON = resolve(dirname(DESCANT), "python");
