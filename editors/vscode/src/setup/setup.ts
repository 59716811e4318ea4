// Chooses the program, and sets up the Descant that the extension carries when the user agrees.
import {
  commands,
  Disposable,
  EventEmitter,
  type ExtensionContext,
  type LogOutputChannel,
  ProgressLocation,
  window,
  workspace,
} from "vscode";
import { asNotice } from "../notice";
import {
  explainFailedProgram,
  explainMissingProgram,
  findInstalled,
  pathSetting,
} from "../program";
import { type Carried, carriedBy, type Extra } from "./carried";
import { causeOf } from "./causes";
import { type Environment, Environments, programIn } from "./environments";
import { install } from "./install";

const OFFER =
  "Descant needs setting up, once. That downloads its libraries, and Python if need be, into a folder of its own.";

interface Job {
  /** What is being done, and what is said if that fails. */
  title: string;
  failure: string;
  extra?: string;
}

const FIRST: Job = { title: "Setting up Descant", failure: "Descant was not set up." };
const UPDATE: Job = {
  title: "Updating Descant",
  failure: "Descant was not updated, and its earlier version stays in use.",
};

export class Setup implements Disposable {
  private readonly changed = new EventEmitter<void>();
  /** Fires when an environment has been made. */
  readonly onDidChange = this.changed.event;
  private readonly carried: Carried | undefined;
  private readonly environments: Environments;
  private readonly closing = new AbortController();
  private readonly disposable: Disposable;
  private working: Promise<boolean> | undefined;

  constructor(
    context: ExtensionContext,
    private readonly log: LogOutputChannel,
  ) {
    this.carried = carriedBy(context.extensionPath);
    const storage = context.globalStorageUri.fsPath;
    this.environments = new Environments(storage, this.carried?.build ?? "");
    this.environments.sweep().catch((error) => log.warn(`While tidying: ${error}`));
    this.disposable = Disposable.from(
      this.changed,
      commands.registerCommand("descant.setUp", () => this.setUpNow()),
    );
  }

  dispose(): void {
    this.closing.abort();
    this.disposable.dispose();
  }

  /** An installed program, or else the private one. */
  program(): string | undefined {
    const environment = this.inUse();
    if (!environment) return findInstalled();
    try {
      this.environments.hold(environment.folder);
    } catch (error) {
      // A full disk is no reason not to run.
      this.log.warn(`${error}`);
    }
    return programIn(environment.folder, "descant");
  }

  /** The extras that the private environment can have, or undefined if it is not the one in use. */
  extras(): (Extra & { name: string; isInstalled: boolean })[] | undefined {
    const installed = this.inUse()?.extras;
    if (!installed || !this.carried) return undefined;
    return Object.entries(this.carried.extras).map(([name, extra]) => ({
      ...extra,
      name,
      isInstalled: installed.includes(name),
    }));
  }

  /** The program. If there is none, it is offered, or the user is told why. */
  async offer(): Promise<string | undefined> {
    await this.working;
    if (this.program()) return this.program();
    if (!this.canSetUp()) await explainMissingProgram();
    else if (await window.showInformationMessage(OFFER, "Set Up Descant")) await this.provide();
    return this.program();
  }

  explainFailure(program: string): Promise<void> {
    const again = { "Set Up Again": () => this.make(FIRST) };
    return explainFailedProgram(program, this.inUse() ? again : {});
  }

  /**
   * Follows an update of the extension, and joins the extras that two windows installed at once.
   * The user has agreed to both downloads before.
   */
  async update(): Promise<void> {
    const environment = this.inUse();
    if (!environment || !this.carried) return;
    const lacksExtra = this.wantedExtras().some((extra) => !environment.extras.includes(extra));
    if (lacksExtra || environment.build !== this.carried.build) await this.make(UPDATE);
  }

  async addExtra(extra: string, title: string): Promise<boolean> {
    while (this.working) await this.working;
    return this.make({
      title: `Installing “${title}”`,
      failure: `“${title}” was not installed.`,
      extra,
    });
  }

  private inUse(): Environment | undefined {
    return pathSetting() || findInstalled() ? undefined : this.environments.current();
  }

  private wantedExtras(asked?: string): string[] {
    const chosen = [...this.environments.chosenExtras(), asked];
    return Object.keys(this.carried?.extras ?? {}).filter((name) => chosen.includes(name));
  }

  private canSetUp(): boolean {
    return this.carried !== undefined && !pathSetting();
  }

  private async setUpNow(): Promise<void> {
    if (findInstalled()) {
      void window.showInformationMessage(`Descant is already installed: ${findInstalled()}`);
    } else if (!this.canSetUp()) {
      await explainMissingProgram();
    } else {
      await this.provide();
    }
  }

  private async provide(): Promise<void> {
    // Another window may have done it since this one offered to.
    const build = this.environments.current()?.build;
    if (build === this.carried?.build) this.changed.fire();
    else if (!(await this.make(build ? UPDATE : FIRST))) return;
    void window.showInformationMessage("Descant is ready.");
  }

  /** Tries for as long as the user likes, and says whether an environment was made. */
  private async make(job: Job): Promise<boolean> {
    for (;;) {
      // Whoever began the work reports on it.
      if (this.working) return this.working.then(() => false);
      const attempt = this.attempt(job);
      this.working = attempt.catch(() => false).finally(() => (this.working = undefined));
      try {
        return await attempt;
      } catch (error) {
        this.log.error(`${job.failure} ${error}`);
        const cause = causeOf(error instanceof Error ? error.message : `${error}`);
        if (!(await this.wantsRetry(`${job.failure} ${cause}`))) return false;
      }
    }
  }

  private async wantsRetry(problem: string): Promise<boolean> {
    for (;;) {
      const choice = await window.showErrorMessage(asNotice(problem).text, "Retry", "Show Log");
      if (choice !== "Show Log") return choice === "Retry";
      // A click closes the message, and Retry should still be there after a look at the log.
      this.log.show(true);
    }
  }

  /** False if it was cancelled. */
  private async attempt({ title, extra: asked }: Job): Promise<boolean> {
    const { carried, environments } = this;
    if (!carried) return false;
    const extras = this.wantedExtras(asked);
    const cancelling = new AbortController();
    const signal = AbortSignal.any([cancelling.signal, this.closing.signal]);
    const options = { title, location: ProgressLocation.Notification, cancellable: true };
    try {
      await window.withProgress(options, (progress, token) => {
        token.onCancellationRequested(() => cancelling.abort());
        return environments.add(extras, (folder) =>
          install(folder, {
            carried,
            storage: environments.storage,
            extras,
            asked,
            env: { ...process.env, ...proxyVariables() },
            signal,
            progress: (message) => progress.report({ message }),
            log: (line) => this.log.info(line),
          }),
        );
      });
    } catch (error) {
      if (signal.aborted) return false;
      throw error;
    }
    this.changed.fire();
    return true;
  }
}

function proxyVariables(): NodeJS.ProcessEnv {
  const proxy = workspace.getConfiguration("http").get<string>("proxy");
  return proxy ? { HTTP_PROXY: proxy, HTTPS_PROXY: proxy } : {};
}
