// Starts a language client for one program.
import { type LogOutputChannel, type TextDocument, workspace } from "vscode";
import {
  CloseAction,
  type ErrorHandler,
  LanguageClient,
  LSPErrorCodes,
  MessageType,
  ResponseError,
  State,
  type StaticFeature,
} from "vscode-languageclient/node";
import { showWhole, takeOverMessages } from "./messages";
import { provideCompletionItem } from "./typing";

const SCHEMES = ["file", "untitled"];
const START_SECONDS = 60;

/** Tells the server that the extension reopens songs in another encoding, and offers extras. */
const OWN_CAPABILITIES: StaticFeature = {
  fillClientCapabilities(capabilities) {
    const own = { descantReopens: true, missingExtra: true };
    capabilities.experimental = { ...capabilities.experimental, ...own };
  },
  initialize() {},
  getState: () => ({ kind: "static" }),
  clear() {},
};

export function isSong(document: TextDocument): boolean {
  return document.languageId === "song" && SCHEMES.includes(document.uri.scheme);
}

/** Leaves failures to the log, where the library would show several notices in its own terms. */
class QuietClient extends LanguageClient {
  started = false;

  override error(message: string, data?: unknown, show?: boolean | "force"): void {
    // A refusal has its reason in the user's terms, and needs no word of requests and codes.
    const isRefusal = data instanceof ResponseError && data.code === LSPErrorCodes.RequestFailed;
    if (isRefusal && show) void showWhole(this.outputChannel, MessageType.Warning, data.message);
    super.error(message, data, this.started && !isRefusal ? show : false);
  }

  /** A new `descant.path` ends the client just as it tries to send the changed settings. */
  override dispose(timeout?: number): Promise<void> {
    this.started = false;
    return super.dispose(timeout);
  }
}

export type CommandHandler = (...args: unknown[]) => unknown;
export type Preparation = (client: LanguageClient) => void;

/** `handlers` take the place of some of the server's commands, such as those behind lenses. */
export async function startClient(
  program: string,
  log: LogOutputChannel,
  handlers: ReadonlyMap<string, CommandHandler>,
  preparations: readonly Preparation[],
): Promise<LanguageClient> {
  const client: QuietClient = new QuietClient(
    "descant",
    "Descant",
    { command: program, args: ["lsp", "--stdio"] },
    {
      documentSelector: SCHEMES.map((scheme) => ({ scheme, language: "song" })),
      initializationOptions: serverSettings,
      initializationFailedHandler: () => false,
      synchronize: { configurationSection: "descant" },
      outputChannel: log,
      middleware: {
        provideCompletionItem,
        executeCommand: (command, args, next) => {
          const handler = handlers.get(command);
          return handler ? handler(...args) : next(command, args);
        },
      },
      errorHandler: {
        error: (...reason) => afterStart.error(...reason),
        // A program that could not start once will not do so the next time.
        closed: () => (client.started ? afterStart.closed() : { action: CloseAction.DoNotRestart }),
      },
    },
  );
  const afterStart: ErrorHandler = client.createDefaultErrorHandler();
  client.registerFeature(OWN_CAPABILITIES);
  takeOverMessages(client, log);
  for (const prepare of preparations) prepare(client);

  let timer: NodeJS.Timeout | undefined;
  const silence = new Promise<never>((_, reject) => {
    timer = setTimeout(() => {
      client.serverProcess?.kill();
      reject(new Error(`No answer in ${START_SECONDS} seconds.`));
    }, START_SECONDS * 1000);
  });
  const closed = new Promise<never>((_, reject) => {
    client.onDidChangeState(({ newState }) => {
      if (newState === State.StartFailed) reject(new Error("The program did not start."));
    });
  });
  await Promise.race([client.start(), closed, silence]).finally(() => clearTimeout(timer));
  client.started = true;
  return client;
}

function serverSettings(): object {
  const settings = workspace.getConfiguration("descant");
  return { inlayHints: settings.get("inlayHints"), buildOnSave: settings.get("buildOnSave") };
}
