"""Lets one writer at a time, in any thread or process, read, change and save a folder's files."""

import os
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from descant.host.files import explained, remove_drafts
from descant.source.diagnostics import DescantError

_PATIENCE_SECONDS = 120
_RETRY_SECONDS = 0.002

# Threads queue here, so that only one of them polls the system's lock.
_turns: dict[Path, threading.RLock] = {}
_held: set[Path] = set()

# The filelock package would do, but takes as long to import as a whole build.
if sys.platform == "win32":
    import hashlib
    import msvcrt
    import tempfile

    def _open(folder: Path) -> int:
        # A folder can't be locked here. A file stands for it, where it is in nobody's way.
        name = hashlib.sha256(os.fsencode(os.path.normcase(folder))).hexdigest()[:32]
        return os.open(Path(tempfile.gettempdir(), f"descant-{name}.lock"), os.O_RDWR | os.O_CREAT)

    def _try(descriptor: int) -> bool:
        try:
            msvcrt.locking(descriptor, msvcrt.LK_NBLCK, 1)
        except PermissionError:
            return False
        return True

else:
    import fcntl

    def _open(folder: Path) -> int:
        return os.open(folder, os.O_RDONLY)

    def _try(descriptor: int) -> bool:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        except OSError:
            # Some network drives can't lock a folder. Each save is still whole.
            return True
        return True


@contextmanager
def locked(*paths: Path, create: bool = False) -> Iterator[None]:
    """Hold the folders of some files, as far as they exist. `create` makes them."""
    folders = {Path(os.path.realpath(path)).parent: path for path in paths}
    with ExitStack() as held:
        # Everyone takes them in one order, so no two wait for each other.
        for folder, path in sorted(folders.items()):
            if create:
                with explained(f"write {path}"):
                    folder.mkdir(parents=True, exist_ok=True)
            held.enter_context(_holding(folder))
        yield


@contextmanager
def _holding(folder: Path) -> Iterator[None]:
    with _turns.setdefault(folder, threading.RLock()):
        if folder in _held or not os.path.isdir(folder):
            yield
            return
        with explained(f"open {folder}"):
            descriptor = _open(folder)
        try:
            deadline = time.monotonic() + _PATIENCE_SECONDS
            while not _try(descriptor):
                if time.monotonic() > deadline:
                    raise DescantError(f"another program keeps {folder} locked. Try again")
                time.sleep(_RETRY_SECONDS)
            _held.add(folder)
            remove_drafts(folder)
            yield
        finally:
            _held.discard(folder)
            os.close(descriptor)
