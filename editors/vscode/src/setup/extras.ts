// Offers an extra when the server says that a feature lacked it.
import {
  CodeAction,
  CodeActionKind,
  commands,
  type Diagnostic,
  Disposable,
  env,
  languages,
  type Memento,
  window,
} from "vscode";
import { type LanguageClient, NotificationType } from "vscode-languageclient/node";
import type { Extra } from "./carried";
import type { Setup } from "./setup";

interface MissingExtra extends Extra {
  extra: string;
  /** What the user asked for could not be done without it. */
  required: boolean;
  /** What adds it to a user's own installation. */
  command: string;
}

const MISSING_EXTRA = new NotificationType<MissingExtra>("descant/missingExtra");

const INSTALL = "Install";
const COPY = "Copy Command";
const NEVER = "Don't Ask Again";

export class Extras implements Disposable {
  /** What the running server has lacked so far, by name. */
  private readonly missing = new Map<string, MissingExtra>();
  private readonly disposable = Disposable.from(
    commands.registerCommand("descant.installExtra", (name) => this.choose(name)),
    languages.registerCodeActionsProvider(
      "song",
      { provideCodeActions: (_song, _range, { diagnostics }) => this.fixesFor(diagnostics) },
      { providedCodeActionKinds: [CodeActionKind.QuickFix] },
    ),
  );

  constructor(
    private readonly setup: Setup,
    private readonly memory: Memento,
  ) {}

  dispose(): void {
    this.disposable.dispose();
  }

  listenTo(client: LanguageClient): void {
    // A new server says again what it lacks.
    this.missing.clear();
    client.onNotification(MISSING_EXTRA, (missing) => void this.offer(missing));
  }

  private async offer(missing: MissingExtra): Promise<void> {
    this.missing.set(missing.extra, missing);
    const declined = `declined.${missing.extra}`;
    if (!missing.required && this.memory.get(declined)) return;
    const others = missing.required ? [] : [NEVER];
    const choice = this.setup.extras()
      ? await this.offerToInstall(missing, others)
      : await this.tellCommand(missing, others);
    if (choice === NEVER) await this.memory.update(declined, true);
  }

  private async offerToInstall(missing: MissingExtra, others: string[]) {
    const { extra, gives, required } = missing;
    if (!this.setup.extras()?.some(({ name }) => name === extra)) {
      return window.showWarningMessage(`“${missing.title}” is not made for this kind of computer.`);
    }
    const message = `${gives} That needs a download.`;
    const choice = await window.showInformationMessage(message, INSTALL, ...others);
    if (choice === INSTALL) await this.install(extra, missing.title, required);
    return choice;
  }

  private async tellCommand({ gives, command }: MissingExtra, others: string[]) {
    const message = `${gives} For that, run this in a terminal, and then “Descant: Restart Language Server”: ${command}`;
    const choice = await window.showInformationMessage(message, COPY, ...others);
    if (choice === COPY) await env.clipboard.writeText(command);
    return choice;
  }

  private async install(name: string, title: string, wasRequired = false): Promise<void> {
    if (!(await this.setup.addExtra(name, title))) return;
    const next = wasRequired ? " Now try again." : "";
    void window.showInformationMessage(`“${title}” is installed.${next}`);
  }

  /** The palette passes no name. */
  private async choose(named: unknown): Promise<void> {
    if (!(await this.setup.offer())) return;
    const extras = this.setup.extras();
    if (!extras) {
      const missing = this.missing.get(`${named}`);
      if (missing) await this.tellCommand(missing, []);
      else {
        const advice = "In a terminal, “descant doctor” gives the command for each extra.";
        void window.showInformationMessage(
          `This Descant is your own installation. ${advice}`,
          "OK",
        );
      }
      return;
    }
    const items = extras.map((extra) => ({
      ...extra,
      label: extra.title,
      description: extra.isInstalled ? "installed" : "",
      detail: extra.gives,
    }));
    const chosen =
      items.find(({ name }) => name === named) ??
      (await window.showQuickPick(items, { placeHolder: "The extra to download and install" }));
    if (chosen) await this.install(chosen.name, chosen.title);
  }

  /** The offer goes away, but a kanji stays underlined. */
  private fixesFor(diagnostics: readonly Diagnostic[]): CodeAction[] {
    const japanese = this.missing.get("japanese");
    const isKanji = ({ code }: Diagnostic) =>
      (typeof code === "object" ? code.value : code) === "kanji-reading";
    if (!japanese || !diagnostics.some(isKanji)) return [];
    const title = `Install “${japanese.title}”`;
    const fix = new CodeAction(title, CodeActionKind.QuickFix);
    fix.command = { title, command: "descant.installExtra", arguments: [japanese.extra] };
    return [fix];
  }
}
