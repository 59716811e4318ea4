// Keeps one language server running, with the program that the surroundings call for.
import type { LogOutputChannel } from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import { type CommandHandler, type Preparation, startClient } from "./client";
import { execute } from "./execute";
import type { Setup } from "./setup/setup";

export class Server {
  private client: LanguageClient | undefined;
  private program: string | undefined;
  private readonly handlers = new Map<string, CommandHandler>();
  private readonly preparations: Preparation[] = [];
  // Starts and stops take turns: two clients at once would register the same commands.
  private turn: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly log: LogOutputChannel,
    private readonly setup: Setup,
    private readonly onStarted: () => void,
  ) {}

  /** The running client, started if need be. Where there is none, the user has been told why. */
  running(): Promise<LanguageClient | undefined> {
    return this.inTurn(async () => {
      if (!this.client?.isRunning() || this.program !== this.setup.program()) await this.replace();
      return this.client;
    });
  }

  async execute(command: string, ...args: unknown[]): Promise<unknown> {
    const client = await this.running();
    return client && execute(client, command, args);
  }

  takeOver(command: string, handler: CommandHandler): void {
    this.handlers.set(command, handler);
  }

  /** Calls back with each new client before it starts, so that no notification is missed. */
  prepareClients(prepare: Preparation): void {
    this.preparations.push(prepare);
  }

  restart(): Promise<void> {
    return this.inTurn(() => this.replace());
  }

  stop(): Promise<void> {
    return this.inTurn(() => this.shutDown());
  }

  private inTurn<T>(work: () => Promise<T>): Promise<T> {
    const result = this.turn.then(work);
    this.turn = result.catch((error) => this.log.error(error));
    return result;
  }

  private async replace(): Promise<void> {
    await this.shutDown();
    this.program = this.setup.program();
    if (this.program === undefined) {
      void this.setup.offer();
      return;
    }
    this.log.info(`Starting ${this.program}`);
    try {
      this.client = await startClient(this.program, this.log, this.handlers, this.preparations);
      this.onStarted();
    } catch (error) {
      this.log.error(`${error}`);
      void this.setup.explainFailure(this.program);
    }
  }

  private async shutDown(): Promise<void> {
    const client = this.client;
    this.client = undefined;
    // A server that does not answer is killed by the client, which then rejects.
    await client?.dispose().catch((error) => this.log.warn(`While stopping: ${error}`));
  }
}
