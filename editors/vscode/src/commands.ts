// The palette's commands. `descant.build` and `descant.open` are the server's own ids.
import { commands, Disposable, type LogOutputChannel } from "vscode";
import type { Server } from "./server";
import { songToActOn } from "./songs";

export function registerCommands(server: Server, log: LogOutputChannel): Disposable {
  const onSong =
    (command: string, ...options: object[]) =>
    async (clicked: unknown) => {
      const song = await songToActOn(clicked);
      if (!song) return undefined;
      // The server shows the outcome itself.
      return server.execute(command, song.uri.toString(), ...options);
    };

  return Disposable.from(
    commands.registerCommand("descant.buildSong", onSong("descant.build")),
    commands.registerCommand("descant.forceBuildSong", onSong("descant.build", { force: true })),
    commands.registerCommand("descant.openSong", onSong("descant.open")),
    commands.registerCommand("descant.pullSong", onSong("descant.pull")),
    commands.registerCommand("descant.restartServer", () => server.restart()),
    commands.registerCommand("descant.showLog", () => log.show()),
  );
}
