"""Builds songs after each save, and never from half a save."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from descant.actions.check import Checked
from descant.actions.export import ExportReport, export
from descant.actions.project.project_file import SavedMeanwhile
from descant.actions.read import CoverRefused, SongInput
from descant.actions.requests import ExportOptions, Listener, Manner
from descant.host.watch import Watcher

# Half a save is the start of a song, and building it would take notes and their tuning out of the
# project. So a text must stand still before it is built, and for longer if it looks like one.
_SECONDS_USUALLY = 0.1
_SECONDS_IF_CUT_SHORT = 1.0
_CHARACTERS_OF_AN_EDIT = 200


def patience(before: str, now: str) -> float:
    """The seconds for which a song's file must stand still, given the text that it last had."""
    last_line = before[before.rstrip().rfind("\n") + 1 :]
    lost = len(before) - len(now)
    is_an_edit = now.endswith(last_line) and lost < _CHARACTERS_OF_AN_EDIT
    may_be_cut_short = lost > 0 and (before.startswith(now) or not is_an_edit)
    return _SECONDS_IF_CUT_SHORT if may_be_cut_short else _SECONDS_USUALLY


class _SavedAgain(Exception):
    """A song changed while it was being read."""


class _WholeSavesOnly(Listener):
    """Stops a build between its reading and its writing, unless the song's file stands still."""

    def __init__(self, path: Path, watcher: Watcher, listener: Listener) -> None:
        self._path, self._watcher, self._listener = path, watcher, listener
        self._text = ""

    def song_read(self, checked: Checked) -> None:
        text = checked.source.decoded.text
        if not self._watcher.stands_still(self._path, patience(self._text, text)):
            raise _SavedAgain
        self._text = text or self._text
        self._listener.song_read(checked)


class Watch:
    """Make one before the first builds, so that no save is missed. Then build each of `saves`."""

    def __init__(self, songs: Iterable[Path], manner: Manner, listener: Listener) -> None:
        self._watcher = Watcher(songs := list(songs))
        self._manner = manner
        self._guards = {path: _WholeSavesOnly(path, self._watcher, listener) for path in songs}

    def saves(self) -> Iterator[Path]:
        """Each song when it has been saved. Never ends."""
        # Tuning that is saved while watching was never agreed to be replaced.
        self._manner = Manner(dry_run=self._manner.dry_run)
        return self._watcher.changes()

    def build(self, song: SongInput, output: Path) -> ExportReport | None:
        """Export a song. None means that a file changed meanwhile, and the song comes up again."""
        try:
            return export(song, output, ExportOptions(self._manner), self._guards[song.path])
        except (_SavedAgain, SavedMeanwhile):
            self._watcher.repeat(song.path)
        except CoverRefused:
            if self._watcher.stands_still(song.path, _SECONDS_USUALLY):
                raise
        return None
