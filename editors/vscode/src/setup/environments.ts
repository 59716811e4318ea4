// The private environments in the extension's storage, which all windows share.
//
// Each is made in a new folder, counts only once its ready.json is there, and is never changed.
// So no window meets a half-made one, none needs a lock, and no file in use is ever replaced.
import { randomBytes } from "node:crypto";
import {
  accessSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  writeFileSync,
} from "node:fs";
import { rm } from "node:fs/promises";
import { basename, join } from "node:path";

interface Ready {
  /** That of the package from which it was made. */
  build: string;
  extras: string[];
  /** The Python that it stands on. The user may remove one that was theirs. */
  python: string;
  made: number;
}

export interface Environment extends Ready {
  folder: string;
}

const READY = "ready.json";
// Short, since Windows limits the length of a path.
const NAME = /^env-[0-9a-f]{6}$/;
const HOLD = /^(env-[0-9a-f]{6})\.held-by-(\d+)$/;

export function programIn(folder: string, name: string, platform = process.platform): string {
  return platform === "win32" ? join(folder, "Scripts", `${name}.exe`) : join(folder, "bin", name);
}

export class Environments {
  constructor(
    readonly storage: string,
    private readonly build: string,
  ) {}

  /** The one to use: the newest of this build, or failing that of any. */
  current(): Environment | undefined {
    const whole = this.ready().filter(
      ({ folder, python }) => isThere(python) && existsSync(programIn(folder, "descant")),
    );
    return whole.find(({ build }) => build === this.build) ?? whole[0];
  }

  /** The extras that the user has installed, in any window and with any version. */
  chosenExtras(): string[] {
    return [...new Set(this.ready().flatMap(({ extras }) => extras))].sort();
  }

  /** Keeps other windows from removing an environment while this one is open. */
  hold(folder: string): void {
    mkdirSync(this.storage, { recursive: true });
    writeFileSync(this.holdOn(folder), "");
  }

  /** `fill` makes the environment, and gives its Python. If it fails, nothing is left. */
  async add(extras: string[], fill: (folder: string) => Promise<string>): Promise<void> {
    const folder = join(this.storage, `env-${randomBytes(3).toString("hex")}`);
    this.hold(folder);
    mkdirSync(folder);
    try {
      const python = await fill(folder);
      const ready: Ready = { build: this.build, extras, python, made: Date.now() };
      writeFileSync(join(folder, `${READY}.new`), JSON.stringify(ready));
      renameSync(join(folder, `${READY}.new`), join(folder, READY));
    } catch (error) {
      await remove(folder);
      await remove(this.holdOn(folder));
      throw error;
    }
  }

  /** Removes those that are outdated or were left half-made, unless an open window holds them. */
  async sweep(): Promise<void> {
    // Listed before the holds, as a hold is taken before its folder is made.
    const folders = this.folders();
    const held = new Set<string>();
    for (const name of this.names()) {
      const [, environment, holder] = name.match(HOLD) ?? [];
      if (!environment) continue;
      if (isRunning(Number(holder))) held.add(environment);
      else await remove(join(this.storage, name));
    }
    const current = this.current();
    for (const folder of folders.filter((each) => !held.has(basename(each)))) {
      const ready = readyIn(folder);
      if (ready && !(current && replaces(current, ready))) continue;
      // First, so that what Windows will not let go of does not pass for an environment.
      await remove(join(folder, READY));
      await remove(folder);
    }
  }

  private holdOn(folder: string): string {
    return `${folder}.held-by-${process.pid}`;
  }

  /** The newest first. */
  private ready(): Environment[] {
    return this.folders()
      .flatMap((folder) => readyIn(folder) ?? [])
      .sort((a, b) => b.made - a.made);
  }

  private folders(): string[] {
    return this.names().flatMap((name) => (NAME.test(name) ? join(this.storage, name) : []));
  }

  private names(): string[] {
    return existsSync(this.storage) ? readdirSync(this.storage) : [];
  }
}

/** One with an extra that the newer lacks is all that remembers it, until an update has both. */
function replaces(newer: Ready, older: Ready): boolean {
  return older.made < newer.made && older.extras.every((extra) => newer.extras.includes(extra));
}

/** A Python from the Microsoft Store is a link that `existsSync` can't follow. */
function isThere(program: string): boolean {
  try {
    accessSync(program);
    return true;
  } catch {
    return false;
  }
}

function readyIn(folder: string): Environment | undefined {
  try {
    return { ...JSON.parse(readFileSync(join(folder, READY), "utf8")), folder };
  } catch {
    return undefined;
  }
}

/** What can't be removed now is tried again by the next sweep. */
function remove(path: string): Promise<void> {
  return rm(path, { recursive: true, force: true, maxRetries: 3 }).catch(() => undefined);
}

function isRunning(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === "EPERM";
  }
}
