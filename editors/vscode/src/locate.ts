// Finds the descant program. Free of the VS Code API, so that every platform can be tested on one.
import { accessSync, constants, statSync } from "node:fs";
import { posix, win32 } from "node:path";

export interface Surroundings {
  /** The `descant.path` setting. */
  setting: string;
  folders: readonly string[];
  /** Whether the user lets programs in the folders run. */
  trusted: boolean;
  home: string;
  platform: NodeJS.Platform;
  env: NodeJS.ProcessEnv;
}

const ENVIRONMENTS = [".venv", "venv", "env", ".conda"];

/** The program's full path. A setting that names nothing is not made up for by another program. */
export function locate(around: Surroundings, isProgram = canRun): string | undefined {
  const { home, env } = around;
  const windows = around.platform === "win32";
  const path = windows ? win32 : posix;
  const folders = around.trusted ? around.folders : [];
  // A relative entry would be read from wherever the editor was started.
  const searchPath = (env.PATH ?? "")
    .split(path.delimiter)
    .map((entry) => unquoted(entry))
    .filter((entry) => path.isAbsolute(entry));

  function candidates(): string[] {
    const setting = unquoted(around.setting.trim()).replace(/^~(?=[\\/])/, () => home);
    if (setting === "") {
      const environments = folders.flatMap((at) => ENVIRONMENTS.map((name) => path.join(at, name)));
      return [
        ...environments.map((at) => path.join(at, windows ? "Scripts" : "bin")),
        ...searchPath,
        // Where uv and pipx install. An editor started from the desktop often lacks it.
        path.join(home, ".local", "bin"),
      ].map((at) => path.join(at, "descant"));
    }
    if (path.isAbsolute(setting)) return [path.normalize(setting)];
    if (path.basename(setting) === setting) return searchPath.map((at) => path.join(at, setting));
    const relative = setting.replace(/^\$\{workspaceFolder\}/, ".");
    return folders.map((at) => path.join(at, relative));
  }

  // On Windows anything but an .exe needs a shell.
  return candidates()
    .map((file) => (windows && !/\.exe$/i.test(file) ? `${file}.exe` : file))
    .find((file) => isProgram(file));
}

/** Windows puts quotes around a copied path, and allows them in the PATH. */
function unquoted(text: string): string {
  return text.replace(/^"(.*)"$/, "$1");
}

export function canRun(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}
