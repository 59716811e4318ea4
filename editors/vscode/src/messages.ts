// Shows the server's messages whole, and as the text that they are.
import { type LogOutputChannel, type MessageItem, window } from "vscode";
import {
  type LanguageClient,
  MessageType,
  ShowMessageNotification,
  ShowMessageRequest,
} from "vscode-languageclient/node";
import { asNotice } from "./notice";
import { TAKE_ALONG } from "./protocol";

const READ_ALL = "Read It All";

/**
 * Shows a notification, and gives the one of `choices` that the user takes. What does not fit in
 * one is in the log.
 */
export async function showWhole<T extends MessageItem>(
  log: LogOutputChannel,
  type: MessageType,
  message: string,
  choices: readonly T[] = [],
): Promise<T | undefined> {
  const { text, fits } = asNotice(message);
  const buttons: MessageItem[] = [...choices];
  if (fits === "nowhere") {
    log.info(message);
    buttons.push({ title: READ_ALL });
  }
  // VS Code shows only the first line of a notification that has no button.
  if (fits === "unfolded" && !buttons.length) buttons.push({ title: "OK" });
  const taken = await showing(type)(text, ...buttons);
  if (taken?.title === READ_ALL) {
    log.show(true);
    // A question is still open after it has been read.
    if (choices.length) return showWhole(log, type, message, choices);
  }
  return choices.find((choice) => choice === taken);
}

type Show = (text: string, ...buttons: MessageItem[]) => Thenable<MessageItem | undefined>;

function showing(type: MessageType): Show {
  if (type === MessageType.Error) return window.showErrorMessage;
  if (type === MessageType.Warning) return window.showWarningMessage;
  return window.showInformationMessage;
}

export function takeOverMessages(client: LanguageClient, log: LogOutputChannel): void {
  client.onNotification(ShowMessageNotification.type, ({ type, message }) => {
    void showWhole(log, type, message);
  });
  client.onRequest(ShowMessageRequest.type, async ({ type, message, actions = [] }) => {
    // A notification hides itself, and a build would then leave the tuned project behind.
    const mustBeAnswered = actions.some(({ title }) => title === TAKE_ALONG);
    const answer = mustBeAnswered
      ? window.showInformationMessage(asNotice(message).text, { modal: true }, ...actions)
      : showWhole(log, type, message, actions);
    return (await answer) ?? null;
  });
}
