// Runs `descant preview` for a test.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { inRepository } from "./chat.js";

export const DESCANT = process.env.DESCANT ?? inRepository(".venv/bin/descant");

/** A song in a folder of its own, and `descant preview` of it. */
export class Served {
  folder = mkdtempSync(join(tmpdir(), "descant-"));
  song = join(this.folder, "朝 の歌.song");
  env = {
    ...process.env,
    DESCANT_CACHE: join(this.folder, "cache"),
    DESCANT_CONFIG: join(this.folder, "config.toml"),
  };
  errors = "";

  /** Gives the page's address. */
  async start(text) {
    writeFileSync(this.song, text);
    this.process = spawn(DESCANT, ["preview", this.song, "--no-open"], { env: this.env });
    this.ended = once(this.process, "close");
    this.process.stderr.on("data", (piece) => {
      this.errors += piece;
    });
    for await (const line of createInterface(this.process.stdout)) return line;
    await this.ended;
    throw new Error(`descant preview did not start:\n${this.errors}`);
  }

  get text() {
    return readFileSync(this.song, "utf8");
  }

  /** Presses Ctrl+C, and gives the exit status. */
  async stop() {
    this.process?.kill("SIGINT");
    const [status] = (await this.ended) ?? [];
    rmSync(this.folder, { recursive: true, force: true });
    return status;
  }
}
