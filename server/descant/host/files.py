"""Reads files within a limit, and saves them whole or not at all."""

import os
import re
import stat
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from descant.host.roots import may_reach
from descant.source.diagnostics import DescantError
from descant.source.wording import closest, did_you_mean

# The folder that Descant keeps beside a project.
STORE = ".descant"
_DRAFT = re.compile(r"\.descant-[0-9a-f]{12}\.tmp")
# Windows can't replace a file while an editor, an indexer or a virus scanner is reading it.
_PAUSES_SECONDS = (0.01, 0.05, 0.2, 0.75) if sys.platform == "win32" else ()


class FileTooLarge(DescantError):
    pass


@contextmanager
def explained(doing: str) -> Iterator[None]:
    """Turn the system's refusal into words for the user."""
    try:
        yield
    except OSError as error:
        raise DescantError(f"can't {doing}: {error.strerror or error}") from error


def read(path: Path, limit: int) -> bytes:
    with explained("read the file"):
        if not path.exists():
            names = [each.name for each in path.parent.glob("*.*")][:500]
            near = closest(path.name, [name for name in names if name.endswith(path.suffix)])
            raise DescantError(f"there is no file {path}.{did_you_mean(near)}")
        if path.is_dir():
            raise DescantError("this is a folder, not a file")
        # A pipe has no size, so the read is bounded too.
        size = path.stat().st_size
        with path.open("rb") as file:
            data = file.read(limit + 1) if size <= limit else b""
    if max(size, len(data)) > limit:
        raise FileTooLarge(f"the file is larger than {limit // 2**20} MB, the limit")
    return data


def save(path: Path, data: bytes) -> None:
    """Replace a file in one step. A link is followed, and the file keeps its permissions."""
    with explained(f"write {path}"):
        target = Path(os.path.realpath(path))
        if not may_reach(target):
            raise DescantError(f"can't write {path}: it leads outside the folders that are allowed")
        target.parent.mkdir(parents=True, exist_ok=True)
        mode = target.stat().st_mode if target.exists() else None
        if mode is not None and not stat.S_ISREG(mode):
            raise DescantError(f"can't write {path}: it is not a regular file")
        if mode is not None and not mode & stat.S_IWUSR:
            raise DescantError(f"can't write {path}: it is read-only")
        draft = target.with_name(f".descant-{os.urandom(6).hex()}.tmp")
        try:
            with draft.open("xb") as file:
                file.write(data)
                file.flush()
                os.fsync(file.fileno())
            if mode is not None:
                draft.chmod(stat.S_IMODE(mode))
            _replace(draft, target)
        except BaseException:
            with suppress(OSError):
                draft.unlink()
            raise


def _replace(draft: Path, target: Path) -> None:
    for pause in _PAUSES_SECONDS:
        with suppress(PermissionError):
            draft.replace(target)
            return
        time.sleep(pause)
    draft.replace(target)


def remove_drafts(folder: Path) -> None:
    """Those that a killed save left in a folder or its store. Call it with the folder locked."""
    places = [folder]
    with suppress(OSError):
        places += [folder / STORE, *(each for each in (folder / STORE).iterdir() if each.is_dir())]
    for place in places:
        with suppress(OSError):
            for name in filter(_DRAFT.fullmatch, os.listdir(place)):  # noqa: PTH208  # Path is slow
                if may_reach(place):
                    (place / name).unlink()


def songs_under(folder: Path) -> list[Path]:
    """Hidden folders are passed over."""
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        songs = [name for name in names if name.lower().endswith(".song") and name[0] != "."]
        found += [Path(parent, name) for name in songs]
    return sorted(found)
