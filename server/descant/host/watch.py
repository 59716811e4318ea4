"""Notices when files are saved."""

import time
from collections.abc import Iterator, Sequence
from pathlib import Path

# Looking at a file takes some microseconds, so watching costs about 1% of a core.
_SHORTEST_PAUSE_SECONDS = 0.003
_PAUSE_SECONDS_A_FILE = 0.001
# Nobody is waiting on a song that has not been saved for a while.
_IDLE_AFTER_SECONDS = 300
_IDLE_PAUSE_SECONDS = 0.1

_Stamp = tuple[int, int, int] | None


def _stamp(path: Path) -> _Stamp:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_mtime_ns, status.st_size, status.st_ino


class Watcher:
    """Polls, which sees every way of saving on every file system, and is cheap for a few files."""

    def __init__(self, paths: Sequence[Path]) -> None:
        self._stamps = {path: _stamp(path) for path in paths}
        self._noticed = time.monotonic()

    def changes(self) -> Iterator[Path]:
        """Each file as soon as it changes, which may be in the middle of a save. Never ends."""
        pause = max(_SHORTEST_PAUSE_SECONDS, _PAUSE_SECONDS_A_FILE * len(self._stamps))
        while True:
            is_idle = time.monotonic() - self._noticed > _IDLE_AFTER_SECONDS
            time.sleep(max(pause, _IDLE_PAUSE_SECONDS) if is_idle else pause)
            for path, before in self._stamps.items():
                self._stamps[path] = now = _stamp(path)
                # Some editors remove a file for a moment as they save it.
                if now not in (None, before):
                    self._noticed = time.monotonic()
                    yield path

    def stands_still(self, path: Path, seconds: float) -> bool:
        """For the latest change: waits until it is that old. If false, another change follows."""
        while _stamp(path) == self._stamps[path]:
            if time.monotonic() >= self._noticed + seconds:
                return True
            time.sleep(_SHORTEST_PAUSE_SECONDS)
        self.repeat(path)
        return False

    def repeat(self, path: Path) -> None:
        """Has a file come up as changed."""
        self._stamps[path] = None
