"""Copies of files from before Descant replaced them, in `.descant/backups/`."""

import os
import re
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from descant.host import files, paths
from descant.host.records import digest, folder_of

BACKUPS_KEPT = 30
_IGNORED_BY_GIT = b"# These are for this machine alone.\nbackups/\n*.tmp\n"


class Backup(NamedTuple):
    path: Path
    # Counts up for each file, and is never used twice.
    number: int
    made: str


def _folder(path: Path) -> Path:
    return folder_of(path) / "backups"


def stem_and_suffix(path: Path) -> tuple[str, str]:
    """The parts of a file's name, as they stand in the names of its copies."""
    real = paths.real(path)
    # A long name leaves no room for a backup's own part, and must not be cut to another's.
    if len(os.fsencode(real.stem)) > 180:
        return real.stem[:40] + digest(os.fsencode(real.stem))[:8], real.suffix
    return real.stem, real.suffix


def backups_of(path: Path) -> list[Backup]:
    """A file's backups, the newest first."""
    stem, suffix = map(re.escape, stem_and_suffix(path))
    pattern = re.compile(rf"{stem}\.([0-9]{{1,9}})\.([0-9-]{{10}})_(..)-(..)-(..){suffix}")
    found = []
    with suppress(OSError):
        for each in _folder(path).iterdir():
            if match := pattern.fullmatch(each.name):
                made = "{} {}:{}:{}".format(*match.groups()[1:])
                found.append(Backup(each, int(match[1]), made))
    # Folders from two machines that were laid together can each have used a number.
    listing: list[Backup] = []
    for backup in sorted(found, key=lambda backup: (backup.number, backup.made)):
        after = listing[-1].number if listing else 0
        listing.append(backup._replace(number=max(backup.number, after + 1)))
    return listing[::-1]


def keep_out_of_git(path: Path) -> None:
    # Two branches that each replace the same old backup would clash over it.
    if not paths.is_taken(ignored := folder_of(path) / ".gitignore"):
        files.save(ignored, _IGNORED_BY_GIT)


def back_up(path: Path, data: bytes) -> Path:
    """Keep a file's bytes, and let its oldest backup go if there are too many."""
    older = backups_of(path)
    with suppress(OSError):
        if older and older[0].path.read_bytes() == data:
            return older[0].path
    stem, suffix = stem_and_suffix(path)
    number = older[0].number + 1 if older else 1
    backup = _folder(path) / f"{stem}.{number}.{time.strftime('%Y-%m-%d_%H-%M-%S')}{suffix}"
    files.save(backup, data)
    keep_out_of_git(path)
    for each in older[BACKUPS_KEPT - 1 :]:
        with suppress(OSError):
            each.path.unlink()
    return backup
