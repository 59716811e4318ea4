"""Moves a file, and what `.descant/` holds under its name, without replacing anything."""

import shutil
from contextlib import suppress
from pathlib import Path

from descant.host import backups, files, paths, records
from descant.source.diagnostics import DescantError


def is_in_the_way(target: Path, of: Path) -> bool:
    """Whether another file has a name. Some disks take a new case for the same one."""
    is_respelled = target.name.casefold() == of.name.casefold() and paths.are_one_file(target, of)
    return paths.is_taken(target) and not is_respelled


def move(path: Path, target: Path) -> None:
    """Move a file, to another disk too. Hold `locked` for both."""
    if is_in_the_way(target, path):
        raise DescantError(f"{target} exists already, so {path.name} was not moved")
    files.make_folder_for(target)
    with files.explained(f"move {path} to {target}"):
        try:
            shutil.move(path, target)
        except OSError:
            # Where it can't rename, it copies: to another disk, or on Windows if the file is open.
            # A copy that stayed would pass for the file.
            if paths.is_file(path) and not paths.are_one_file(path, target):
                files.withdraw(target)
            raise


def move_stored(path: Path, target: Path) -> None:
    """File a file's records, undo steps and backups under its new name."""
    store, new_store = map(records.folder_of, (path, target))
    old_name, new_name = ("".join(backups.stem_and_suffix(each)) for each in (path, target))
    for kind, old, new in (
        *((kind, path.name, target.name) for kind in ("builds", "aside", "written")),
        *((kind, old_name, new_name) for kind in ("undo", "redo")),
    ):
        _move_folder(store / f"{old}.{kind}", new_store / f"{new}.{kind}")
    (stem, _), (new_stem, _) = map(backups.stem_and_suffix, (path, target))
    for backup in backups.backups_of(path):
        name = new_stem + backup.path.name.removeprefix(stem)
        _move_unless_taken(backup.path, new_store / backup.path.parent.name / name)
        backups.keep_out_of_git(target)


def _move_folder(folder: Path, target: Path) -> None:
    if not paths.is_folder(folder):
        return
    if not is_in_the_way(target, folder):
        move(folder, target)
        return
    # It is of a file that had this name before. Entries are named by their contents.
    with files.explained(f"read {folder}"):
        entries = list(folder.iterdir())
    for entry in entries:
        _move_unless_taken(entry, target / entry.name)
    with suppress(OSError):
        folder.rmdir()


def _move_unless_taken(path: Path, target: Path) -> None:
    if not is_in_the_way(target, path):
        move(path, target)
