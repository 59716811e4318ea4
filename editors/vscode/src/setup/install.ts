// Fills a folder with Python, Descant and its libraries, by the uv that the extension carries.
import { spawn } from "node:child_process";
import { chmodSync } from "node:fs";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { canRun } from "../locate";
import type { Carried } from "./carried";
import { programIn } from "./environments";

export interface Installation {
  carried: Carried;
  /** Where uv keeps its downloads, and any Python that it fetches. */
  storage: string;
  extras: string[];
  /** The one among them that the user has just asked for. */
  asked?: string;
  env: NodeJS.ProcessEnv;
  signal: AbortSignal;
  progress(doing: string): void;
  log(line: string): void;
}

/** Gives the Python that the new environment stands on. An error holds what went wrong. */
export async function install(folder: string, job: Installation): Promise<string> {
  const { carried, extras, asked } = job;
  const uv = join(carried.folder, carried.uv);
  // A package that was made on Windows has no execute bits.
  if (!canRun(uv)) chmodSync(uv, 0o755);

  job.progress("Finding Python");
  await run(uv, ["venv", "--no-project", "--python", carried.python, folder], job);

  job.progress("Fetching libraries");
  const python = programIn(folder, "python");
  // By their bare names, since uv splits the path of constraints at its spaces.
  const wanted = extras.length
    ? ["--constraints=pins-with-extras.txt", `./${carried.wheel}[${extras}]`]
    : ["--constraints=pins.txt", `./${carried.wheel}`];
  const into = ["--python", python, "--compile-bytecode", "--refresh-package=descant"];
  await run(uv, ["pip", "install", ...into, ...wanted, ...carried.install], job);

  job.progress("Checking");
  return JSON.parse(await run(python, ["-I", "finish_setup.py", ...(asked ? [asked] : [])], job));
}

export function variablesFor(
  storage: string,
  env: NodeJS.ProcessEnv,
  platform = process.platform,
): NodeJS.ProcessEnv {
  const variables: NodeJS.ProcessEnv = {
    // A school's or a firm's network often signs with a certificate that only the system knows.
    UV_SYSTEM_CERTS: "true",
    ...env,
    UV_CACHE_DIR: join(storage, "cache"),
    UV_PYTHON_INSTALL_DIR: join(storage, "python"),
    NO_COLOR: "1",
  };
  if (platform === "darwin") {
    // The python3 there is a stand-in, which asks the user to install Apple's developer tools.
    const others = (env.PATH ?? "").split(delimiter).filter((at) => at !== "/usr/bin");
    variables.PATH = others.join(delimiter);
  }
  return variables;
}

/** Gives the program's output once it has ended, so that nothing still writes to the folder. */
function run(program: string, args: string[], job: Installation): Promise<string> {
  job.signal.throwIfAborted();
  job.log(`${program} ${args.join(" ")}`);
  const child = spawn(program, args, {
    cwd: job.carried.folder,
    env: variablesFor(job.storage, job.env),
    stdio: ["ignore", "pipe", "pipe"],
    signal: job.signal,
    windowsHide: true,
  });
  let output = "";
  const complaints: string[] = [];
  child.stdout.on("data", (text) => {
    output += text;
  });
  createInterface(child.stderr).on("line", (line) => {
    job.log(line);
    complaints.push(line);
    if (line.startsWith("Downloading ")) job.progress(line.replace(/cpython-\S+.* \(/, "Python ("));
    if (line.startsWith("Prepared ")) job.progress("Installing libraries");
  });
  return new Promise((resolve, reject) => {
    child.on("error", (error) => complaints.push(`error: ${error.message}`));
    child.on("close", (status) => {
      if (status === 0) resolve(output);
      else reject(new Error(complaints.join("\n") || `${program} ended without a word`));
    });
  });
}
