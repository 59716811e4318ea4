"""Looks through folders that may be huge, within a bound, and says what it did not look at."""

import os
from collections import deque
from collections.abc import Collection, Sequence
from itertools import islice
from pathlib import Path
from typing import NamedTuple

# For each folder that a walk starts from, so that a crowded one hides nothing in the others.
MOST_ENTRIES = 20_000
# Programs keep many thousands of files in these, and nobody keeps a song there.
PROGRAMS_FOLDERS = ("node_modules", "__pycache__", "site-packages")


class Walk(NamedTuple):
    # In the order of the folders that it started from, and within each the nearest first.
    files: list[Path]
    # To a folder, or named as a wanted file is. None is followed.
    links: list[Path]
    unreadable: list[Path]
    # The folders that were not read, or not to their end, when `MOST_ENTRIES` was reached.
    unfinished: list[Path]


def files_under(folders: Sequence[Path], suffixes: Collection[str]) -> Walk:
    """The regular files with some suffixes, at any depth, but for what is hidden."""
    found = Walk([], [], [], [])
    starts = set(folders)
    for start in folders:
        waiting, room = deque([start]), MOST_ENTRIES
        while waiting and room:
            folder = waiting.popleft()
            try:
                with os.scandir(folder) as listing:
                    entries = list(islice(listing, room + 1))
                inner = _sort_into(found, entries[:room], suffixes)
            except FileNotFoundError:
                continue
            except OSError:
                found.unreadable.append(folder)
                continue
            if len(entries) > room:
                found.unfinished.append(folder)
            room -= min(len(entries), room)
            waiting += (each for each in inner if each not in starts)
        found.unfinished.extend(waiting)
    return found


def _sort_into(
    found: Walk, entries: Sequence[os.DirEntry[str]], suffixes: Collection[str]
) -> list[Path]:
    """Add a folder's files and links to a walk, and return the folders to go on with."""
    folders = []
    for entry in sorted(entries, key=lambda each: (each.name.casefold(), each.name)):
        if entry.name.startswith(".") or entry.name in PROGRAMS_FOLDERS:
            continue
        is_wanted = entry.name.lower().endswith(tuple(suffixes))
        if entry.is_symlink():
            if is_wanted or os.path.isdir(entry):
                found.links.append(Path(entry))
        elif entry.is_dir():
            folders.append(Path(entry))
        elif is_wanted and entry.is_file():
            found.files.append(Path(entry))
    return folders
