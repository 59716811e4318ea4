// Real VS Code for tests: code-server with the packaged extension, shown in Chromium.
import { type ChildProcess, execFileSync, spawn } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import {
  type Browser,
  type BrowserContextOptions,
  chromium,
  type FrameLocator,
  type Locator,
  type Page,
} from "playwright-core";
import { DESCANT, EXTENSION } from "./paths";

const PATIENCE = 90_000;

const QUIET = {
  "workbench.startupEditor": "none",
  "workbench.tips.enabled": false,
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.reduceMotion": "on",
  "files.autoSave": "off",
  "git.enabled": false,
  "extensions.autoCheckUpdates": false,
  "extensions.ignoreRecommendations": true,
};

/** Tries until `attempt` stops throwing, and then gives its result. */
export async function eventually<T>(attempt: () => T | Promise<T>): Promise<T> {
  const deadline = Date.now() + PATIENCE;
  for (;;) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await sleep(100);
    }
  }
}

export class Workbench {
  readonly home = mkdtempSync(join(tmpdir(), "descant-"));
  private server: ChildProcess | undefined;
  private browser: Browser | undefined;
  readonly folder: string;
  page!: Page;
  /** The package that `start` installs, and variables to add to the editor's environment. */
  vsix = join(EXTENSION, "descant.vsix");
  variables: NodeJS.ProcessEnv = {};

  constructor(folderName: string) {
    this.folder = join(this.home, folderName);
    this.setWorkspaceSettings({});
    process.once("exit", () => this.cleanUp());
    for (const signal of ["SIGINT", "SIGTERM"]) process.once(signal, () => process.exit(1));
  }

  /** Puts descant where a virtual environment in the workspace would have it. */
  installDescant(): void {
    mkdirSync(join(this.folder, ".venv"));
    symlinkSync(dirname(DESCANT), join(this.folder, ".venv", "bin"));
  }

  async start(file: string, settings: object = {}, screen: BrowserContextOptions = {}) {
    const address = await this.serve(settings);
    this.browser = await chromium.launch({
      executablePath: process.env.CHROMIUM ?? onPath("chromium"),
      args: [
        "--disable-gpu",
        "--disable-quic",
        "--mute-audio",
        "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
      ],
    });
    this.page = await this.browser.newPage({ locale: "en-US", ...screen });
    this.page.setDefaultTimeout(PATIENCE);
    await this.page.goto(`${address}?folder=${encodeURIComponent(this.folder)}`);
    await this.page.getByRole("treeitem", { name: file }).dblclick();
    await this.page.locator(".editor-instance .view-line").first().waitFor();
  }

  /** A step builds on those before it, so the first failure ends the test. */
  async step(name: string, body: () => Promise<void>): Promise<void> {
    const start = Date.now();
    try {
      await body();
      console.log(`ok   ${name} (${Date.now() - start} ms)`);
    } catch (cause) {
      throw new Error(`Failed: ${name}. See ${await this.picture("failure")}`, { cause });
    }
  }

  /** Saves a screenshot, and gives its path. */
  async picture(name: string): Promise<string> {
    const path = join(EXTENSION, "test-results", `${name}.png`);
    await this.page.screenshot({ path });
    return path;
  }

  setWorkspaceSettings(settings: object): void {
    mkdirSync(join(this.folder, ".vscode"), { recursive: true });
    writeFileSync(join(this.folder, ".vscode/settings.json"), JSON.stringify(settings));
  }

  async runCommand(title: string): Promise<void> {
    // The palette's list is made as it opens, so a command that came late needs another try.
    await eventually(async () => {
      await this.page.keyboard.press("F1");
      await this.page.locator(".quick-input-box input").fill(`>${title}`, { timeout: 3000 });
      await this.choice(title).click({ timeout: 3000 });
    });
  }

  choice(text: string): Locator {
    return this.page.locator(".quick-input-list .monaco-list-row", { hasText: text }).first();
  }

  panel(): FrameLocator {
    return this.page.frameLocator("iframe.webview").frameLocator("#active-frame");
  }

  notice(text: string | RegExp): Locator {
    return this.page.locator(".notification-list-item", { hasText: text }).first();
  }

  async goTo(line: number, column: number): Promise<void> {
    await this.page.keyboard.press("Control+g");
    await this.page.locator(".quick-input-box input").fill(`:${line}:${column}`);
    await this.choice(`Go to line ${line}`).waitFor();
    await this.page.keyboard.press("Enter");
    await this.page.locator(".statusbar").getByText(`Ln ${line}, Col ${column}`).waitFor();
  }

  async stop(): Promise<void> {
    await this.browser?.close();
    this.cleanUp();
  }

  private async serve(settings: object): Promise<string> {
    const program = codeServer();
    const data = join(this.home, "data");
    mkdirSync(join(data, "User"), { recursive: true });
    writeFileSync(join(data, "User/settings.json"), JSON.stringify({ ...QUIET, ...settings }));
    // No settings of the user's, and no descant but the one that a test installs.
    const env = {
      HOME: this.home,
      TMPDIR: this.home,
      LANG: "C.UTF-8",
      // conda-forge's code-server runs the first `node` on the PATH, and needs the one beside it.
      PATH: [dirname(program), ...searchPath()]
        .filter((at) => !existsSync(join(at, "descant")))
        .join(delimiter),
      EXTENSIONS_GALLERY: "{}",
      ...this.variables,
    };
    // From the home folder, since conda-forge's script splits its arguments at spaces.
    const folders = ["--user-data-dir", "data", "--extensions-dir", "extensions"];
    const install = ["--install-extension", this.vsix];
    execFileSync(program, [...folders, ...install], { env, cwd: this.home, timeout: PATIENCE });

    const off = ["telemetry", "update-check", "workspace-trust", "proxy"];
    const listen = ["--bind-addr", "127.0.0.1:0", "--auth", "none"];
    // In a process group of its own, so that its extension host and descant end with it.
    this.server = spawn(program, [...folders, ...listen, ...off.map((it) => `--disable-${it}`)], {
      env,
      cwd: this.home,
      detached: true,
    });
    let log = "";
    for (const stream of [this.server.stdout, this.server.stderr]) {
      stream?.on("data", (text) => {
        log += text;
      });
    }
    return eventually(() => {
      const address = log.match(/listening on (http:\/\/127\.0\.0\.1:\d+\/)/)?.[1];
      if (!address) throw new Error(`code-server did not start:\n${log}`);
      return address;
    });
  }

  private cleanUp(): void {
    const group = this.server?.pid;
    this.server = undefined;
    try {
      if (group) process.kill(-group, "SIGKILL");
    } catch {
      // It had already ended.
    }
    rmSync(this.home, { recursive: true, force: true, maxRetries: 5 });
  }
}

export function codeServer(): string {
  return process.env.CODE_SERVER ?? onPath("code-server");
}

function searchPath(): string[] {
  return (process.env.PATH ?? "").split(delimiter);
}

function onPath(name: string): string {
  const found = searchPath()
    .map((at) => join(at, name))
    .find((file) => existsSync(file));
  if (!found) throw new Error(`${name} is not on the PATH.`);
  return found;
}
