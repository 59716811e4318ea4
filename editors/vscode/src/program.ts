// Which descant program the user has installed, and what to say when there is none.
import { homedir } from "node:os";
import { commands, Disposable, env, window, workspace } from "vscode";
import { locate } from "./locate";

const INSTALL = "uv tool install .";

export function localFolders(): string[] {
  const folders = workspace.workspaceFolders ?? [];
  return folders.filter(({ uri }) => uri.scheme === "file").map(({ uri }) => uri.fsPath);
}

export function findInstalled(): string | undefined {
  return locate({
    setting: pathSetting(),
    folders: localFolders(),
    trusted: workspace.isTrusted,
    home: homedir(),
    platform: process.platform,
    env: process.env,
  });
}

/** Calls back whenever `findInstalled` may give another answer. */
export function onDidChangeSurroundings(listener: () => void): Disposable {
  return Disposable.from(
    workspace.onDidGrantWorkspaceTrust(listener),
    workspace.onDidChangeWorkspaceFolders(listener),
    workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("descant.path")) listener();
    }),
  );
}

export async function explainMissingProgram(): Promise<void> {
  const setting = pathSetting();
  const problem = setting
    ? `The setting descant.path is "${setting}", which is not a program.`
    : `Descant is not installed. In a clone of its repository, run "${INSTALL}".`;
  const trust = workspace.isTrusted ? "" : " Programs in the workspace need it to be trusted.";
  const copy = { "Copy Command": () => env.clipboard.writeText(INSTALL) };
  await offer(problem + trust, setting ? {} : copy);
}

export function explainFailedProgram(program: string, first: Actions): Promise<void> {
  return offer(`Descant's language server did not start: ${program}`, {
    ...first,
    "Show Log": () => commands.executeCommand("descant.showLog"),
  });
}

type Actions = Record<string, () => Thenable<unknown>>;

async function offer(problem: string, first: Actions): Promise<void> {
  const actions: Actions = {
    ...first,
    "Set Path": () => commands.executeCommand("workbench.action.openSettings", "descant.path"),
    "Try Again": () => commands.executeCommand("descant.restartServer"),
  };
  const choice = await window.showErrorMessage(problem, ...Object.keys(actions));
  if (choice) await actions[choice]?.();
}

export function pathSetting(): string {
  const setting = workspace.getConfiguration("descant").get("path");
  return typeof setting === "string" ? setting.trim() : "";
}
