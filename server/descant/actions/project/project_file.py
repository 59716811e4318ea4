"""A project on disk with the record of its builds, and the one way in which both are saved."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from descant.actions.project.lineage import Lineage, Record, text_digest
from descant.actions.project.way_back import WayBack
from descant.host import files, records
from descant.host.backups import back_up, backups_of
from descant.host.records import Bound, Entry, Shelf, Stored
from descant.merge.records.builds import Build, Head, build_as_json
from descant.merge.records.marks import Marks
from descant.source.diagnostics import DescantError
from descant.source.display import command_line
from descant.svp import document

if TYPE_CHECKING:
    from descant.merge.log import CurveOverDrawing
    from descant.merge.records.cuts import ProjectCut

# A project can stay open in Synthesizer V through many builds, and is known by the one it saw.
BUILDS_KEPT = Bound(200, 64)
TUNED_CUTS_KEPT = Bound(200, 64)
# These only keep notes that come back from being taken for copies.
_OTHER_CUTS_KEPT = Bound(20, 8)
_ASIDE = "aside"
_TUNED, _UNTUNED = "tuned", "plain"


class WouldOverwrite(DescantError):
    """The file holds work that is not in the text."""


class InConflict(WouldOverwrite):
    """The text and the project both changed one place. `bars` can each be settled alone."""

    def __init__(
        self,
        message: str,
        bars: list[int],
        curves: Sequence["CurveOverDrawing"] = (),
        *,
        can_pull: bool = True,
    ) -> None:
        super().__init__(message)
        self.bars, self.curves, self.can_pull = bars, curves, can_pull


class SavedMeanwhile(DescantError):
    """Another program saved the project between its reading and its saving."""


class Saving(NamedTuple):
    """All that a build, a pull or an import leaves behind."""

    data: bytes
    build: Build
    parent: Record | None
    marks: Marks
    is_plain: bool = False
    loses_work: bool = False
    cut: "ProjectCut | None" = None
    is_cut_tuned: bool = False
    is_pull: bool = False


class ProjectFile:
    """A project as it was read, with its records. Hold `locked(path)` until it is saved."""

    def __init__(self, path: Path, data: bytes | None, song: Path, text: str) -> None:
        """Take a project's bytes. `song` is the file that the text is from, or will be in."""
        self.path, self.data = path, data
        self.lineage = Lineage(path, self.data, song, text)
        self._cuts_forgotten = 0

    @property
    def is_saved_elsewhere(self) -> bool:
        writer = self.lineage.writer
        return self.data is not None and not (writer and writer.head and writer.head.is_ours)

    @cached_property
    def _aside(self) -> Shelf:
        return records.shelf_of(self.path, _ASIDE)

    @property
    def cut_names(self) -> list[str]:
        return [entry.name for entry in self._aside.entries]

    def _cuts_for(self, record: Record | None) -> list[Entry]:
        """The entries that hold what was set aside, the newest first.

        A record from under another name brings those that lie with it.
        """
        entries = self._aside.entries
        if record and record.entry.folder != self.lineage.shelf.folder:
            entries = Shelf(record.entry.folder.with_suffix(f".{_ASIDE}")).entries + entries
        return sorted({entry.name: entry for entry in entries}.values(), reverse=True)

    def cuts(self, record: Record | None) -> Mapping[str, "ProjectCut"]:
        from descant.merge.records.cuts import cut_from

        foreign = record.build.foreign_cuts if record and record.build else ()
        entries = (entry for entry in self._cuts_for(record) if entry.name not in foreign)
        parts = {entry.name: Stored(entry).part("cut") for entry in entries}
        return {name: cut_from(part) for name, part in parts.items() if part}

    def save(self, saving: Saving) -> Path | None:
        """Write the project, its record and what it sets aside, and return any backup.

        A project is backed up if it was saved elsewhere, or loses something.
        """
        changed, backup = saving.data != self.data, None
        if changed and self.data is not None and (saving.loses_work or self.is_saved_elsewhere):
            backup = back_up(self.path, self.data)
        files.make_folder_for(self.path)
        # What it sets aside and its record go first. If the save is then cut off, the project is
        # known as an older one.
        for entry in self._cuts_for(saving.parent):
            self._aside.adopt(entry)
        if changed and saving.cut and any(saving.cut):
            self._set_aside(saving.cut, saving)
        if changed:
            self._replace(saving.data, self._record(saving))
        elif not self._is_recorded(saving):
            self._record(saving)
        return backup

    def _replace(self, data: bytes, record: Entry) -> None:
        try:
            if read_project_bytes(self.path) != self.data:
                raise SavedMeanwhile(
                    f"{self.path} was saved by another program just now. Try again"
                )
            files.save(self.path, data)
        except DescantError:
            # No project ever had this build.
            with suppress(OSError):
                self.lineage.shelf.remove(record)
            raise

    def afterword(self, saving: Saving, backup: Path | None) -> list[str]:
        """What the user should know of a save that was just made."""
        remarks: list[str] = []
        if backup and saving.loses_work:
            number = next(each.number for each in backups_of(self.path) if each.path == backup)
            command = command_line("descant", "restore", self.path, number)
            remarks.append(WayBack.by(command, self.path))
        if self._cuts_forgotten:
            entries, megabytes = TUNED_CUTS_KEPT
            bound = f"{entries} cuts or {megabytes} MB"
            remarks.append(f"The oldest tuning that was set aside is let go, past {bound}.")
        return remarks

    def begin_line(self, build: Build) -> None:
        """Record a song that was made from the project, and descends from no other."""
        assert self.data is not None
        self._record(Saving(self.data, build, None, {}))

    def go_on_from(self, original: "ProjectFile", record: Record) -> None:
        """Give a copy of a project what the original's record knows, and all that it set aside.

        The copy begins a line of its own, so that neither's later builds are taken for the other's.
        """
        assert record.head
        assert record.build
        # What lies under this name already is of a project that is gone.
        cuts = original._cuts_for(record)
        foreign = set(self.cut_names).difference(entry.name for entry in cuts)
        for entry in cuts:
            self._aside.adopt(entry)
        build = record.build._replace(foreign_cuts=[*record.build.foreign_cuts, *sorted(foreign)])
        head = record.head._replace(
            song=self.lineage.song_name, parent=None, line=None, marks={}, found=None, is_pull=False
        )
        parts = {"head": head._asdict(), "build": build_as_json(build)}
        self.lineage.shelf.add(record.entry.tag, parts)

    def amend(self, record: Record, build: Build) -> None:
        """Follow a record with one that says more of the same project."""
        assert record.head
        tag = record.entry.tag
        head = record.head._replace(parent=record.entry.name, line=record.line, marks={}, found=tag)
        self.lineage.shelf.add(tag, {"head": head._asdict(), "build": build_as_json(build)})

    def pass_to_its_song(self, name: str, foreign_cuts: Sequence[str]) -> None:
        """Follow the record of this name with one that knows its song by the song's new name."""
        entry = next(each for each in self.lineage.shelf.entries if each.name == name)
        record = Record(entry, is_own=True)
        if record.head and record.build and not record.is_old:
            record.head = record.head._replace(song=self.lineage.song_name, is_pull=False)
            foreign = [*record.build.foreign_cuts, *foreign_cuts]
            self.amend(record, record.build._replace(foreign_cuts=foreign))

    def _is_recorded(self, saving: Saving) -> bool:
        parent = saving.parent
        if not (parent and parent.head and parent.build and self.lineage.is_of_this_song(parent)):
            return False
        if parent is not self.lineage.newest or (saving.is_plain and self.is_saved_elsewhere):
            return False
        return build_as_json(parent.build) == build_as_json(saving.build)

    def _record(self, saving: Saving) -> Entry:
        lineage, parent = self.lineage, saving.parent
        head = Head(
            lineage.song_name,
            text_digest(saving.build.text),
            parent.entry.name if parent else None,
            parent.line if parent else None,
            saving.marks,
            lineage.digest,
            saving.data != self.data or saving.is_plain or not self.is_saved_elsewhere,
            saving.is_plain,
            saving.is_pull,
        )
        parts = {"head": head._asdict(), "build": build_as_json(saving.build)}
        tag, shelf = records.short_digest(saving.data), lineage.shelf
        entry = shelf.add(tag, parts, after=parent.entry.number if parent else 0)
        shelf.prune(shelf.entries, BUILDS_KEPT)
        return entry

    def _set_aside(self, cut: "ProjectCut", saving: Saving) -> None:
        from descant.merge.records.cuts import cut_as_json

        shelf, tag = self._aside, _TUNED if saving.is_cut_tuned else _UNTUNED
        shelf.add(tag, {"cut": cut_as_json(cut)})
        alike = [entry for entry in shelf.entries if entry.tag.startswith(tag)]
        forgotten = shelf.prune(alike, TUNED_CUTS_KEPT if tag == _TUNED else _OTHER_CUTS_KEPT)
        self._cuts_forgotten = forgotten if tag == _TUNED else 0


def read_project_bytes(path: Path) -> bytes | None:
    """The bytes of a project that is to be built into, or None if there is none yet."""
    if path.suffix.lower() != ".svp":
        raise DescantError(f"a project's name ends in .svp, and {path.name} does not")
    if not files.stands_at(path):
        return None
    try:
        return files.read(path, document.MAX_PROJECT_BYTES)
    except DescantError as problem:
        raise DescantError(f"{path}: {problem}") from None


class Proposal(NamedTuple):
    """What a build would save, and what it would say of that."""

    saving: Saving
    # For a project that holds work of its own: what the text changes in it, and what the check
    # found of its tuning.
    merged: str = ""
    verdict: str = ""
    remarks: Sequence[str] = ()
    # The project keeps a tempo or a meter of its own, so the text does not tell its length.
    has_own_time: bool = False
