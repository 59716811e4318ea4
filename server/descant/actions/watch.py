"""Builds after each save, with as little work as the edit needs and never from half a save."""

from collections.abc import Iterator, Sequence
from pathlib import Path

from descant.host.watch import Watcher
from descant.language.reuse.reuser import Reuser

# Half a save is the start of a song, and building it would take notes and their tuning out of the
# project. So a text must stand still for longer, the more it looks like one.
_SECONDS_IF_WHOLE = 0.005
_SECONDS_IF_UNSURE = 0.1
_SECONDS_IF_CUT_SHORT = 1.0
_CHARACTERS_OF_AN_EDIT = 200


class SavedAgain(Exception):
    """A file changed during a build. Nothing was written, and the song comes up again."""


class WatchedSong:
    def __init__(self, path: Path, watcher: Watcher) -> None:
        self.path = path
        self.reuser = Reuser()
        self._watcher = watcher
        self._text = ""

    def confirm(self, text: str | None) -> None:
        """Call with what was read, before anything is written or said. None is a file not read."""
        if not self._watcher.stands_still(self.path, patience(self._text, text)):
            raise SavedAgain
        self._text = text or self._text

    def try_again(self) -> SavedAgain:
        self._watcher.repeat(self.path)
        return SavedAgain()


def patience(before: str, now: str | None) -> float:
    """In seconds."""
    if now is None or not before:
        return _SECONDS_IF_UNSURE
    last_line = before[before.rstrip().rfind("\n") + 1 :]
    if now.endswith(last_line) and len(before) - len(now) < _CHARACTERS_OF_AN_EDIT:
        return _SECONDS_IF_UNSURE if before.startswith(now) else _SECONDS_IF_WHOLE
    return _SECONDS_IF_CUT_SHORT if len(now) < len(before) else _SECONDS_IF_UNSURE


class Watch:
    """Make it before the first build, so that no save is missed."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self._watcher = Watcher(paths)
        self.songs = {path: WatchedSong(path, self._watcher) for path in paths}

    def saves(self) -> Iterator[WatchedSong]:
        return (self.songs[path] for path in self._watcher.changes())
