// The text behind the panel: finds it, shows a place in it, and undoes its changes.
import {
  commands,
  Range,
  Selection,
  TabInputText,
  type TextDocument,
  type TextEditorDecorationType,
  TextEditorRevealType,
  ThemeColor,
  type Uri,
  ViewColumn,
  type WebviewPanel,
  window,
  workspace,
} from "vscode";
import type * as protocol from "./protocol";

const GROUPS = ["First", "Second", "Third", "Fourth", "Fifth", "Sixth", "Seventh", "Eighth"];

export class ShownSong {
  readonly name: string;
  private undoing: Promise<unknown> = Promise.resolve();
  private outline: TextEditorDecorationType | undefined;
  /** While set, the text has the focus only for an undo, and its cursor is not the user's. */
  hasBorrowedFocus = false;

  constructor(
    readonly uri: Uri,
    private readonly panel: WebviewPanel,
  ) {
    this.name = uri.path.split("/").at(-1) ?? "";
  }

  isAt(uri: Uri | string): boolean {
    return uri.toString() === this.uri.toString();
  }

  /** A song that was closed is read again, with no tab. Throws a sentence if it is gone. */
  async document(): Promise<TextDocument> {
    const open = workspace.textDocuments.find(({ uri }) => this.isAt(uri));
    if (open && (this.column() !== undefined || open.isDirty)) return open;
    if (this.uri.scheme === "untitled") {
      throw new Error(`${this.name} was closed. Open a song to see its roll.`);
    }
    try {
      // VS Code keeps the text of a file with no tab for some minutes, even once the file is gone.
      await workspace.fs.stat(this.uri);
      return await workspace.openTextDocument(this.uri);
    } catch {
      throw new Error(`${this.name} can't be opened. It may have been moved or deleted.`);
    }
  }

  /** Gives a closed song a tab again, so that it does not change out of sight. */
  async reopen(): Promise<void> {
    if (this.column() !== undefined) return;
    await window.showTextDocument(this.uri, { viewColumn: this.place(), preserveFocus: true });
  }

  async reveal({ start, end }: protocol.Range): Promise<void> {
    const viewColumn = this.place();
    // There the text would cover the roll.
    if (viewColumn === this.panel.viewColumn) return;
    const range = new Range(start.line, start.character, end.line, end.character);
    const editor =
      window.visibleTextEditors.find(({ document }) => this.isAt(document.uri)) ??
      (await window.showTextDocument(this.uri, { viewColumn, preserveFocus: true }));
    editor.selection = new Selection(range.start, range.end);
    editor.revealRange(range, TextEditorRevealType.InCenterIfOutsideViewport);
    // Without the focus, a selection is fainter than the highlights of where the cursor was before.
    this.removeOutline();
    this.outline = window.createTextEditorDecorationType({
      outline: "1px solid",
      outlineColor: new ThemeColor("focusBorder"),
    });
    editor.setDecorations(this.outline, [range]);
  }

  removeOutline(): void {
    this.outline?.dispose();
    this.outline = undefined;
  }

  /** One step of the text's own history. Throws a sentence if there is none. */
  undo(redo: boolean): Promise<void> {
    const step = this.undoing.then(() => this.runInText(redo ? "redo" : "undo"));
    this.undoing = step.catch(() => {});
    return step;
  }

  /**
   * VS Code undoes only in the editor that has the focus. The window lends it that and takes it back
   * in one call, since a key that was pressed between two calls would be typed into the text.
   */
  private async runInText(command: string): Promise<void> {
    const document = await this.document();
    const { version } = document;
    const behind = { viewColumn: this.place(), preserveFocus: true };
    this.hasBorrowedFocus = true;
    try {
      const { viewColumn } = await window.showTextDocument(document, behind);
      const [text, roll] = [viewColumn, this.panel.viewColumn].map((at) => GROUPS[(at ?? 0) - 1]);
      if (!text || !roll) throw new Error(`From this place, ${command} works only in the text.`);
      const focus = (group: string) => `workbench.action.focus${group}EditorGroup`;
      await commands.executeCommand("runCommands", {
        commands: [focus(text), command, focus(roll)],
      });
    } finally {
      // The text's tab may have covered it.
      if (!this.panel.visible) this.panel.reveal();
      this.hasBorrowedFocus = false;
    }
    if (document.version === version) throw new Error(`There is nothing to ${command}.`);
  }

  /** Where the song has a tab, if possible not behind the panel. */
  private column(): ViewColumn | undefined {
    const columns = window.tabGroups.all
      .filter(({ tabs }) =>
        tabs.some(({ input }) => input instanceof TabInputText && this.isAt(input.uri)),
      )
      .map(({ viewColumn }) => viewColumn);
    return columns.find((column) => column !== this.panel.viewColumn) ?? columns[0];
  }

  private place(): ViewColumn {
    const other = window.tabGroups.all.find((group) => group.viewColumn !== this.panel.viewColumn);
    return this.column() ?? other?.viewColumn ?? ViewColumn.Beside;
  }
}
