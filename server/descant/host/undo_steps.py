"""What a song or a project held before an assistant changed it, in `.descant/NAME.song.undo/`.

They are apart from the backups, so that no run of small edits pushes one of those out.
"""

from base64 import b64decode, b64encode
from contextlib import suppress
from pathlib import Path
from typing import Literal, NamedTuple

from descant.host import files, paths
from descant.host.backups import stem_and_suffix
from descant.host.records import Bound, Shelf, Stored, folder_of, short_digest
from descant.source.diagnostics import DescantError

STEPS_KEPT = Bound(100, 32)
Direction = Literal["undo", "redo"]


class Step(NamedTuple):
    """The way from one version of a file to another."""

    # The change that it takes back or makes again, in words.
    change: str
    # The short digest of the bytes that it starts from, and the bytes that it leads to.
    start: str
    result: bytes

    def starts_from(self, data: bytes) -> bool:
        return self.start == short_digest(data)


class Steps:
    """A file's steps in one direction, the nearest first. Hold `locked(path)` while using them."""

    def __init__(self, path: Path, direction: Direction) -> None:
        self._shelf = Shelf(folder_of(path) / f"{''.join(stem_and_suffix(path))}.{direction}")

    def __len__(self) -> int:
        return len(self._shelf.entries)

    def read(self, place: int) -> Step | None:
        """One of the steps, or None if its file is damaged."""
        entry = self._shelf.entries[place]
        stored = Stored(entry).part("step")
        return Step(stored["change"], entry.tag, b64decode(stored["result"])) if stored else None

    def push(self, change: str, start: bytes, result: bytes) -> None:
        # The store's own `.gitignore` may be the user's, or from a release that had no steps.
        if not paths.is_taken(ignored := self._shelf.folder / ".gitignore"):
            files.save(ignored, b"*\n")
        step = {"change": change, "result": b64encode(result).decode()}
        self._shelf.add(short_digest(start), {"step": step})
        self._shelf.prune(self._shelf.entries, STEPS_KEPT)

    def drop(self, nearest: int) -> None:
        with files.explained(f"write {self._shelf.folder}"):
            for entry in self._shelf.entries[:nearest]:
                self._shelf.remove(entry)

    def withdraw(self) -> None:
        """Drop the step that was just pushed, if that can be done. Its save has failed."""
        with suppress(DescantError):
            self.drop(1)

    def clear(self) -> None:
        self.drop(len(self))
