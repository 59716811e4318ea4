"""Lets one writer at a time, in any thread or process, read, change and save a folder's files."""

import hashlib
import os
import threading
import unicodedata
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path

from fasteners import InterProcessLock

from descant.host import paths
from descant.host.cache import cache_folder
from descant.host.files import remove_unfinished
from descant.source.diagnostics import DescantError

_PATIENCE_SECONDS = 120

# The system's lock belongs to a whole process, and taking it twice ends it at the first release.
# So threads queue here, and only the outermost `locked` of the one in front takes it.
_turns: dict[str, threading.RLock] = {}
_held: set[str] = set()
# Closing a lock's file ends the process's hold on it, so none is left for the collector to close.
_system_lock = cache(InterProcessLock)


@contextmanager
def locked(*files: Path) -> Iterator[None]:
    """Hold the folders of some files. They need not exist yet, and no lock is written in them."""
    folders = {paths.real(file).parent for file in files}
    with ExitStack() as held:
        # Everyone takes them in one order, so no two wait for each other.
        for folder in sorted(folders, key=_lock_name):
            held.enter_context(_holding(folder))
        yield


def _lock_name(folder: Path) -> str:
    # Some disks take another case, or another Unicode form, for the same name.
    folded = unicodedata.normalize("NFC", str(folder)).casefold()
    return hashlib.sha256(os.fsencode(folded)).hexdigest()[:32]


@contextmanager
def _holding(folder: Path) -> Iterator[None]:
    name = _lock_name(folder)
    with _turns.setdefault(name, threading.RLock()), ExitStack() as held:
        if name not in _held:
            lock = _system_lock(cache_folder() / "locks" / name)
            # With no cache to write in, there is no lock to share. Each save is still whole.
            with suppress(OSError, threading.ThreadError):
                if not lock.acquire(timeout=_PATIENCE_SECONDS):
                    raise DescantError(f"another program keeps {folder} locked. Try again")
                held.callback(lock.release)
                remove_unfinished(folder)
            _held.add(name)
            held.callback(_held.remove, name)
        yield
