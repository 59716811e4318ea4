"""The `.descant/` folder beside a project: a record of each build, and what builds set aside.

Every file here is written once, under a name that holds a digest of its contents, so that folders
from two branches or two machines can be laid together.
"""

import hashlib
import json
import os
import re
import zlib
from binascii import a2b_base64, b2a_base64
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from descant.host import files, paths
from descant.host.roots import may_reach
from descant.source.diagnostics import DescantError

FORMAT = 2
# Windows allows a path only 260 characters.
_SHORT = 16
_MAX_BYTES = 256 * 2**20
_NAME = re.compile(r"([0-9]{1,15})-([0-9a-z]{4,32})\.json")


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def short_digest(data: bytes) -> str:
    return digest(data)[:_SHORT]


def folder_of(project: Path) -> Path:
    """The `.descant/` folder that holds a file's records."""
    # Through a link, the record stays with the file itself.
    beside = paths.real(project) if paths.is_link(project) else project
    return beside.parent / files.STORE


class Entry(NamedTuple):
    """One file of a shelf."""

    number: int
    name: str
    folder: Path

    @property
    def tag(self) -> str:
        """What its writer wanted to find it by, such as a project's short digest."""
        return self.name.partition("-")[2].removesuffix(".json")[:_SHORT]


class Bound(NamedTuple):
    """The most that a shelf keeps."""

    entries: int
    megabytes: int


class Shelf:
    """A folder of numbered files, each with some JSON parts that are unpacked one at a time."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        names: list[str] = []
        with files.explained(f"read {folder}"), suppress(FileNotFoundError, NotADirectoryError):
            listing = list(os.scandir(folder)) if may_reach(folder) else []
            names = [at.name for at in listing if not at.is_symlink() or may_reach(Path(at))]
        found = (match for name in names if (match := _NAME.fullmatch(name)))
        # The newest first.
        self.entries = sorted((Entry(int(m[1]), m[0], folder) for m in found), reverse=True)

    def add(self, tag: str, parts: dict[str, Any], after: int = 0) -> Entry:
        """Write a new entry, numbered above every other here and above `after`."""
        # Packed, no two files are so alike that git takes one for the other renamed.
        packed = {name: _packed(part) for name, part in parts.items()}
        check = digest("".join(packed.values()).encode())
        number = max(after, self.entries[0].number if self.entries else 0) + 1
        entry = Entry(number, f"{number:06}-{tag}{check[:_SHORT]}.json", self.folder)
        stored = json.dumps({"format": FORMAT, "check": check, "parts": packed})
        files.save(self.folder / entry.name, f"{stored}\n".encode("ascii"))
        self.entries.insert(0, entry)
        return entry

    def adopt(self, entry: Entry) -> None:
        """Take a copy of another shelf's entry, under the same name."""
        if entry.folder != self.folder:
            files.save(self.folder / entry.name, files.read(entry.folder / entry.name, _MAX_BYTES))
            self.entries = sorted([*self.entries, entry._replace(folder=self.folder)], reverse=True)

    def remove(self, entry: Entry) -> None:
        (self.folder / entry.name).unlink()
        self.entries.remove(entry)

    def prune(self, entries: Sequence[Entry], bound: Bound) -> int:
        """Remove those of the entries that are past the bound. Returns how many went."""
        size = removed = 0
        for age, entry in enumerate(list(entries)):
            path = f"{self.folder}{os.sep}{entry.name}"
            with suppress(OSError):
                size += os.stat(path).st_size  # noqa: PTH116
                if age >= bound.entries or (age >= 2 and size > bound.megabytes * 2**20):
                    self.remove(entry)
                    removed += 1
        return removed


def shelf_folder(project: Path, kind: str) -> Path:
    return folder_of(project) / f"{paths.real(project).name}.{kind}"


def shelf_of(project: Path, kind: str) -> Shelf:
    return Shelf(shelf_folder(project, kind))


def shelves_in(store: Path, kind: str) -> Iterator[Shelf]:
    """The shelves of one kind in a `.descant/` folder, whichever project they are or were of."""
    names: list[Path] = []
    with suppress(OSError):
        names = sorted(store.iterdir()) if may_reach(store) else []
    return (Shelf(folder) for folder in names if folder.name.endswith(f".{kind}"))


class Stored:
    """The contents of an entry. One that is damaged has no parts."""

    def __init__(self, entry: Entry, *, is_needed: bool = True) -> None:
        """Read an entry.

        One from a newer Descant is refused if it is needed, and else passed over.
        """
        path = entry.folder / entry.name
        # One that can't be read just now is no reason to go on as if there were none.
        data = files.read(path, _MAX_BYTES)
        self._packed: dict[str, str] = {}
        # The one part of a file of format 1.
        self.old_build: dict[str, Any] | None = None
        with suppress(ValueError, LookupError, TypeError, AttributeError, RecursionError):
            stored = json.loads(data)
            if stored["format"] > FORMAT:
                if is_needed:
                    raise DescantError(f"{path} is from a newer Descant. Update Descant")
            elif stored["format"] == 1:
                if stored["check"] == digest(_dumped(stored["build"])):
                    self.old_build = stored["build"]
            elif stored["check"] == digest("".join(stored["parts"].values()).encode()):
                self._packed = stored["parts"]

    def part(self, name: str) -> Any:
        """Unpack one part, or return None if there is no such part."""
        with suppress(ValueError, LookupError, zlib.error, RecursionError):
            data = zlib.decompressobj().decompress(a2b_base64(self._packed[name]), 4 * _MAX_BYTES)
            return json.loads(data)
        return None


def _dumped(value: Any) -> bytes:
    return json.dumps(value, separators=(",", ":"), check_circular=False).encode()


def _packed(value: Any) -> str:
    return b2a_base64(zlib.compress(_dumped(value), 1), newline=False).decode()
