// Runs one of the server's commands on a file, and puts its questions to the user until it ends.
import { randomUUID } from "node:crypto";
import { extname } from "node:path";
import { ProgressLocation, type QuickPickItem, Uri, window } from "vscode";
import {
  type LanguageClient,
  MessageType,
  WorkDoneProgress,
  WorkDoneProgressCancelNotification,
} from "vscode-languageclient/node";
import { execute } from "./execute";
import { showWhole } from "./messages";
import type { Server } from "./server";

type Options = Record<string, unknown>;

interface Choice {
  label: string;
  detail: string;
  options: Options;
  picked: boolean;
  browse: string | null;
}

interface Question {
  choices: Choice[];
  several: string | null;
}

export interface Answer {
  ok: boolean;
  message: string;
  remarks: string[];
  uri: string | null;
  inBuffer: boolean;
  cancelled: boolean;
  question: Question | null;
  differences: string[] | null;
  earlier: { title: string; text: string } | null;
}

/** The last answer, or nothing if the user gave up or has been told of a failure. */
export async function converse(
  server: Server,
  command: string,
  file: Uri,
): Promise<Answer | undefined> {
  for (let options: Options = { interactive: true }; ; ) {
    const client = await server.running();
    if (!client) return undefined;
    const answer = await callWithProgress(client, command, file, options);
    if (answer.ok) return answer;
    if (!answer.question) {
      if (!answer.cancelled)
        void showWhole(client.outputChannel, MessageType.Error, answer.message);
      return undefined;
    }
    const chosen = await ask(answer.message, answer.question);
    if (!chosen) return undefined;
    options = { ...options, ...chosen };
  }
}

/** The library would put the progress in the status bar, where it can't be cancelled. */
async function callWithProgress(
  client: LanguageClient,
  command: string,
  file: Uri,
  options: Options,
): Promise<Answer> {
  const token = randomUUID();
  let end = () => {};
  let advance = (_percentage: number) => {};
  const listening = client.onProgress(WorkDoneProgress.type, token, (news) => {
    if (news.kind === "report") return advance(news.percentage ?? 0);
    if (news.kind === "end") return end();
    const ended = new Promise<void>((resolve) => {
      end = resolve;
    });
    const { title, cancellable = false } = news;
    const look = { location: ProgressLocation.Notification, title, cancellable };
    void window.withProgress(look, (progress, cancelling) => {
      let shown = 0;
      advance = (percentage) => {
        progress.report({ increment: percentage - shown });
        shown = percentage;
      };
      cancelling.onCancellationRequested(() =>
        client.sendNotification(WorkDoneProgressCancelNotification.type, { token }),
      );
      return ended;
    });
  });
  try {
    const uri = client.code2ProtocolConverter.asUri(file);
    return await execute<Answer>(client, command, [uri, { ...options, progress: token }]);
  } finally {
    end();
    listening.dispose();
  }
}

/** In a list, `$(name)` would be drawn as an icon. */
function asText(text: string): string {
  return text.replaceAll("$(", "\\$(");
}

async function ask(title: string, { choices, several }: Question): Promise<Options | undefined> {
  // Short details fit beside their labels, so that more of a list shows.
  const place = choices.some(({ detail }) => detail.length > 52) ? "detail" : "description";
  const items = choices.map((choice): QuickPickItem & { choice: Choice } => ({
    label: asText(choice.label),
    [place]: asText(choice.detail),
    picked: choice.picked,
    choice,
  }));
  const look = { title, ignoreFocusOut: true, matchOnDescription: true, matchOnDetail: true };
  if (several) {
    const picked = await window.showQuickPick(items, { ...look, canPickMany: true });
    if (!picked?.length) return undefined;
    return { [several]: picked.flatMap((item) => item.choice.options[several]) };
  }
  const choice = (await window.showQuickPick(items, look))?.choice;
  if (!choice?.browse) return choice?.options;
  const file = await browse(choice.browse, Uri.parse(String(choice.options[choice.browse])));
  return file && { ...choice.options, [choice.browse]: file.toString() };
}

async function browse(option: string, defaultUri: Uri): Promise<Uri | undefined> {
  if (option === "with") {
    const filters = { "Songs and projects": ["song", "svp"] };
    return (
      await window.showOpenDialog({
        title: "Compare With",
        defaultUri,
        filters,
        openLabel: "Compare",
      })
    )?.[0];
  }
  const extension = extname(defaultUri.path).slice(1);
  return window.showSaveDialog({
    title: "Save As",
    defaultUri,
    filters: { [extension.toUpperCase()]: [extension] },
  });
}
