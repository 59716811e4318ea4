"""The `.descant/` folder beside a project: a record of each build."""

import hashlib
import json
import os
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from descant.host import files
from descant.source.diagnostics import DescantError

FORMAT = 1
# A project can stay open in Synthesizer V through many builds, and is known by the one it saw.
_BUILDS_KEPT = 200
_BYTES_KEPT = 64 * 1024 * 1024
_MAX_RECORD_BYTES = 256 * 1024 * 1024
_RECORD_NAME = re.compile(r"([0-9]{1,15})-([0-9a-f]{32}|kept)\.json")


def digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()


def folder_of(project: Path) -> Path:
    # Through a link, the record stays with the file itself.
    beside = Path(os.path.realpath(project)) if os.path.islink(project) else project  # noqa: PTH114
    return beside.parent / ".descant"


class Records:
    """A file for each build, named by its number and the digest of the project that it wrote."""

    def __init__(self, project: Path) -> None:
        self._folder = folder_of(project) / f"{Path(os.path.realpath(project)).name}.builds"
        self._names: dict[int, str] = {}
        with (
            files.explained(f"read {self._folder}"),
            suppress(FileNotFoundError, NotADirectoryError),
        ):
            names = os.listdir(self._folder)  # noqa: PTH208  # paths are slow to make
            found = [match for name in names if (match := _RECORD_NAME.fullmatch(name))]
            self._names = dict(sorted((int(match[1]), match[0]) for match in found))

    @property
    def numbers(self) -> list[int]:
        """The newest first."""
        return list(reversed(self._names))

    def ends_with(self, name: str) -> bool:
        return next(reversed(self._names.values()), None) == name

    def writer_of(self, data: bytes) -> int | None:
        """The newest build that left exactly these bytes, having written them itself."""
        sought = _short_digest(data)
        return next((number for number in self.numbers if sought in self._names[number]), None)

    def read(self, number: int) -> dict[str, Any] | None:
        """None for one that is missing or damaged, which then vouches for nothing."""
        if number not in self._names:
            return None
        path = self._folder / self._names[number]
        # One that can't be read just now is no reason to go on as if there were none.
        data = files.read(path, _MAX_RECORD_BYTES)
        try:
            record = json.loads(data)
            if record["format"] <= FORMAT:
                build: dict[str, Any] = record["build"]
                return build if record["check"] == _check_of(build) else None
        except (ValueError, LookupError, TypeError, RecursionError):
            return None
        raise DescantError(f"{path} is from a newer Descant. Update Descant")

    def add(self, build: dict[str, Any], written: bytes | None) -> str:
        """`written` is the project, unless it stays as someone else saved it. Returns the name."""
        number = max(self._names, default=0) + 1
        name = f"{number:06}-{'kept' if written is None else _short_digest(written)}.json"
        body = json.dumps(build, separators=(",", ":"))
        record = f'{{"format":{FORMAT},"check":"{digest(body.encode())}","build":{body}}}\n'
        files.save(self._folder / name, record.encode("ascii"))
        self._names[number] = name
        with suppress(OSError):
            self._forget_the_oldest()
        return name

    def _forget_the_oldest(self) -> None:
        size = 0
        for age, number in enumerate(self.numbers):
            path = f"{self._folder}{os.sep}{self._names[number]}"
            size += os.stat(path).st_size  # noqa: PTH116
            if age >= _BUILDS_KEPT or (age >= 2 and size > _BYTES_KEPT):
                Path(path).unlink()
                del self._names[number]


def _short_digest(data: bytes) -> str:
    """Windows allows a path only 260 characters."""
    return digest(data)[:32]


def _check_of(build: dict[str, Any]) -> str:
    return digest(json.dumps(build, separators=(",", ":")).encode())
