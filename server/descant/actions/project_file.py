"""A project on disk with the record of its builds, and the one way in which both are saved."""

from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from descant.host import files
from descant.host.backups import back_up
from descant.host.records import Records
from descant.merge import history
from descant.merge.history import NO_MARKS, Build, Marks
from descant.merge.state import State
from descant.source.diagnostics import DescantError
from descant.svp import document


class WouldOverwrite(DescantError):
    """The file holds work that is not in the text."""


class InConflict(WouldOverwrite):
    """Pulling would settle it too."""


class SavedMeanwhile(DescantError):
    pass


class Written(NamedTuple):
    record: str
    build: Build
    data: bytes


class ProjectFile:
    """Hold `locked(path)` from making one of these until it is saved."""

    def __init__(self, path: Path, known: Written | None = None) -> None:
        """`known` is an earlier one's `written`, which saves reading that record again."""
        if path.suffix.lower() != ".svp":
            raise DescantError(f"a project's name ends in .svp, and {path.name} does not")
        self.path = path
        self.data = self._read()
        self._records = Records(path)
        self.written = known if known and self._records.ends_with(known.record) else None
        # The build that wrote these very bytes, if nothing has saved the project since.
        self.writer = self._find_writer()

    @property
    def is_saved_elsewhere(self) -> bool:
        return self.data is not None and self.writer is None

    def _find_writer(self) -> Build | None:
        if self.written and self.written.data == self.data:
            return self.written.build
        number = None if self.data is None else self._records.writer_of(self.data)
        return None if number is None else self._build(number)

    def _read(self) -> bytes | None:
        with files.explained(f"write {self.path}"):
            if not self.path.exists():
                return None
            if not self.path.is_file():
                raise DescantError(f"can't write {self.path}: it is not a regular file")
        try:
            return files.read(self.path, document.MAX_PROJECT_BYTES)
        except DescantError as problem:
            raise DescantError(f"{self.path}: {problem}") from None

    def _build(self, number: int) -> Build | None:
        record = self._records.read(number)
        return (record and history.from_json({**record, "number": number})) or None

    @cached_property
    def newest(self) -> Build | None:
        """None if that record is damaged: an older one would take its edits for the project's."""
        numbers = self._records.numbers
        if self.writer and self.writer.number == numbers[0]:
            return self.writer
        return self._build(numbers[0]) if numbers else None

    def was_built_from(self, text: str) -> bool:
        builds = (self._build(number) for number in self._records.numbers[:20])
        return any(build and build.text == text for build in builds)

    def ancestor(self, held: State) -> Build | None:
        newest = self.newest
        return self.writer or (newest and history.ancestor_of(held, newest, self._build))

    def save(
        self,
        data: bytes,
        text: str,
        base: State,
        parent: Build | None,
        *,
        is_plain: bool = False,
        marks: Marks = NO_MARKS,
        loses_work: bool = False,
    ) -> Path | None:
        """Returns the backup, which is kept of whatever was saved elsewhere or loses something."""
        changed, backup = data != self.data, None
        newest = self.newest
        if changed and self.data is not None and (loses_work or self.is_saved_elsewhere):
            backup = back_up(self.path, self.data)
        # The record goes first. If the save is then cut off, the project is known as an older one.
        is_known = newest and newest is parent and (newest.text, newest.base) == (text, base)
        if changed or not is_known or (is_plain and self.writer is None):
            build = Build(
                0, parent and parent.number, text, base, is_plain, marks, self.is_saved_elsewhere
            )
            is_ours = changed or is_plain or self.writer is not None
            record = self._records.add(history.as_json(build), data if is_ours else None)
            build = build._replace(number=self._records.numbers[0])
            self.written = Written(record, build, data) if is_ours else None
        if changed:
            if self._read() != self.data:
                raise SavedMeanwhile(
                    f"{self.path} was saved by another program just now. Try again"
                )
            files.save(self.path, data)
        return backup
