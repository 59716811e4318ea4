// Sees that typing changes nothing unasked. package.json has the settings and the key for it.
import { commands, type Disposable, languages, type TextDocument, workspace } from "vscode";
import type { Middleware } from "vscode-languageclient/node";

/** Whether Tab takes the first offer of the list that is showing. */
const TAB_COMPLETES = "descant.tabCompletes";
/** Fill File with Snippet sorts by language, so the song is filed under one ahead of `html`. */
const TEMPLATE_LANGUAGE = "descant";

let latestRequest = 0;

/**
 * A list that opens by itself has nothing selected. Tab takes its first offer only where the
 * server preselects one. The key's state is never ahead of the list that is showing.
 */
export const provideCompletionItem: Middleware["provideCompletionItem"] = async (
  document,
  position,
  context,
  token,
  next,
) => {
  const request = ++latestRequest;
  const [found] = await Promise.all([
    next(document, position, context, token),
    commands.executeCommand("setContext", TAB_COMPLETES, false),
  ]);
  const items = Array.isArray(found) ? found : (found?.items ?? []);
  if (items.some((item) => item.preselect)) {
    // After the list has been sent, since the one before it shows until then.
    setImmediate(() => {
      if (request === latestRequest)
        void commands.executeCommand("setContext", TAB_COMPLETES, true);
    });
  }
  return found;
};

/** Makes a song again of a file that was filled with the template, and so took its language. */
export function registerTemplate(): Disposable {
  function restore(document: TextDocument): void {
    if (document.languageId !== TEMPLATE_LANGUAGE) return;
    void languages.setTextDocumentLanguage(document, "song");
  }
  workspace.textDocuments.forEach(restore);
  return workspace.onDidOpenTextDocument(restore);
}
