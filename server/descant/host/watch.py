"""Notices when files are saved."""

import os
import time
from collections.abc import AsyncIterator, Iterable, Iterator
from pathlib import Path
from typing import Any

import watchfiles

from descant.host import paths
from descant.host.files import explained

# A network drive may send no notice of a change, so the files are also looked at this often.
_LOOK_EVERY_MS = 1000
# In a folder that is never quiet, changes are gathered for no longer than this.
_GATHER_MS = 200
_WATCHING: dict[str, Any] = {
    "watch_filter": None,
    "recursive": False,
    "debounce": _GATHER_MS,
    "rust_timeout": _LOOK_EVERY_MS,
    "yield_on_timeout": True,
}


class Watcher:
    """Remembers how some files were when it was made, so that no later save is missed."""

    def __init__(self, files: Iterable[Path]) -> None:
        self._stamps = {path: stamp(path) for path in files}
        self._noticed = time.monotonic()

    def changes(self) -> Iterator[Path]:
        """Each file when it has changed, which may be in the middle of a save. Never ends."""
        yield from self._changed()
        # Many editors save by renaming another file over the song, which only its folder sees.
        folders = {paths.real(path).parent for path in self._stamps}
        with explained("watch for changes"):
            for _ in watchfiles.watch(*filter(paths.is_folder, folders), **_WATCHING):
                yield from self._changed()

    def _changed(self) -> Iterator[Path]:
        for path in self._stamps:
            # Some editors remove a file for a moment as they save it.
            while (now := stamp(path)) not in (None, self._stamps[path]):
                self._stamps[path], self._noticed = now, time.monotonic()
                yield path

    def stands_still(self, path: Path, seconds: float) -> bool:
        """Wait until the latest change is that old, and say whether the file is still the same.

        If it is not, it will come up as changed.
        """
        time.sleep(max(self._noticed + seconds - time.monotonic(), 0))
        if stamp(path) == self._stamps[path]:
            return True
        self.repeat(path)
        return False

    def repeat(self, path: Path) -> None:
        """Have a file come up as changed."""
        self._stamps[path] = None


async def changes_to(path: Path) -> AsyncIterator[None]:
    """Once at the start, then whenever a file has been changed, removed or put back. Never ends."""
    last = stamp(path)
    yield
    with explained("watch for changes"):
        async for _ in watchfiles.awatch(paths.real(path).parent, **_WATCHING):
            if (now := stamp(path)) != last:
                last = now
                yield


def names_in(folder: Path) -> frozenset[str]:
    """What changes when a folder gains a file. On some disks, its own time does not."""
    try:
        return frozenset(os.listdir(folder))  # noqa: PTH208  # Path is slow
    except OSError:
        return frozenset()


def stamp(path: Path) -> tuple[int, int, int] | None:
    """What changes when a file is saved, even by renaming. None if it is not there."""
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino
