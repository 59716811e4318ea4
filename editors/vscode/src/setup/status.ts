// Shows whether there is a program: to the walkthrough, and in the status bar beside a song.
import { commands, Disposable, type Event, StatusBarAlignment, ThemeColor, window } from "vscode";
import { isSong } from "../client";
import type { Setup } from "./setup";

export function registerStatus(setup: Setup, programChanged: Event<void>): Disposable {
  const button = window.createStatusBarItem("descant.setUp", StatusBarAlignment.Left);
  button.name = "Set Up Descant";
  button.text = "$(cloud-download) Set Up Descant";
  button.command = "descant.setUp";
  button.backgroundColor = new ThemeColor("statusBarItem.warningBackground");

  function show(): void {
    const isReady = setup.program() !== undefined;
    void commands.executeCommand("setContext", "descant.isReady", isReady);
    const document = window.activeTextEditor?.document;
    if (!isReady && document && isSong(document)) button.show();
    else button.hide();
  }

  show();
  return Disposable.from(button, programChanged(show), window.onDidChangeActiveTextEditor(show));
}
