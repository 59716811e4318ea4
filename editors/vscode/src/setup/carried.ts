// What a package for one system carries. bundle/vsix.py writes it.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";

export interface Extra {
  title: string;
  /** What it brings, as a sentence. */
  gives: string;
}

export interface Carried {
  folder: string;
  /** Changes with Descant and with its libraries' versions. */
  build: string;
  /** The names of two files in the folder. */
  uv: string;
  wheel: string;
  /** A request to uv for a Python that the libraries suit. */
  python: string;
  /** The other arguments of `uv pip install`. */
  install: string[];
  /** Those that this system can have, by name. */
  extras: Record<string, Extra>;
}

/** Undefined for the package of `npm run package`, which carries nothing. */
export function carriedBy(extension: string): Carried | undefined {
  const folder = join(extension, "carried");
  const description = join(folder, "carried.json");
  if (!existsSync(description)) return undefined;
  return { ...JSON.parse(readFileSync(description, "utf8")), folder };
}
