"""Builds after each save, with as little work as the edit needs and never from half a save."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from descant.actions.project_file import ProjectFile
from descant.host.watch import Watcher
from descant.language.reuse.reuser import Reuser

# Half a song would take notes, and so their tuning, out of a project. Where there is nothing to
# lose, the next build would mend it, and the work itself is nearly wait enough.
_STILL_SECONDS = 0.1
_STILL_SECONDS_IF_PLAIN = 0.01


class SavedAgain(Exception):
    """The song changed while it was being built. Nothing was written, and it comes up again."""


class WatchedSong:
    def __init__(self, path: Path, watcher: Watcher) -> None:
        self.path = path
        self.reuser = Reuser()
        self._watcher = watcher
        self._project: ProjectFile | None = None

    def confirm(self, is_plain: bool = False) -> None:
        """Call before anything is written or said."""
        seconds = _STILL_SECONDS_IF_PLAIN if is_plain else _STILL_SECONDS
        if not self._watcher.stands_still(self.path, seconds):
            raise SavedAgain

    def project_file(self, path: Path) -> ProjectFile:
        self._project = ProjectFile(path, self._project.written if self._project else None)
        return self._project


class Watch:
    """Make it before the first build, so that no save is missed."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self._watcher = Watcher(paths)
        self.songs = {path: WatchedSong(path, self._watcher) for path in paths}

    def saves(self) -> Iterator[WatchedSong]:
        return (self.songs[path] for path in self._watcher.changes())
