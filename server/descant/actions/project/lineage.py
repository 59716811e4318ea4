"""Finds the record that joins a song to a project, among all that lie beside either.

A record is evidence. It may be older than both files, from another branch, doubled, filed under a
name that the project no longer has, of another project that the same song was built into, or of
another song that was imported from the same project.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from descant.host import files, paths, records
from descant.host.records import Entry, Shelf, Stored
from descant.host.roots import may_reach
from descant.merge.records.builds import Build, Head, build_from
from descant.merge.records.marks import MarkFinder, Marks, marks_between
from descant.merge.records.similarity import are_related, lacks_edit, shared_lines
from descant.merge.state import State
from descant.source.diagnostics import DescantError


def text_digest(text: str) -> str:
    return records.short_digest(text.encode(errors="replace"))


class Record:
    """One stored record of a build, in either format. Records form family trees."""

    def __init__(self, entry: Entry, *, is_own: bool) -> None:
        self.entry = entry
        self._stored = Stored(entry, is_needed=is_own)
        self.is_old = self._stored.old_build is not None
        # `trees_of` sets these: the record before it, and what changed since that one.
        self.parent: Record | None = None
        self.marks: Marks = {}
        # Later records have a higher one, within a tree.
        self.rank = entry.number

    @cached_property
    def head(self) -> Head | None:
        """What the record says of itself, or None if it is damaged."""
        if old := self._stored.old_build:
            # Format 1 did not name the song, which by default is called as its project is.
            head = Head(f"{self.project_stem}.song", text_digest(str(old.get("text"))))
            return head._replace(
                is_ours=self.entry.tag != "kept", is_plain=old.get("is_plain") is True
            )
        try:
            return Head(**self._stored.part("head"))
        except TypeError:
            return None

    @cached_property
    def build(self) -> Build | None:
        try:
            return build_from(self._stored.old_build or self._stored.part("build"))
        except (LookupError, TypeError, ValueError, AttributeError):
            return None

    @property
    def project_stem(self) -> str:
        return Path(self.entry.folder.stem).stem

    @property
    def song(self) -> Path | None:
        """Where its song was."""
        return self.project.parent / self.head.song if self.head else None

    @property
    def has_its_song(self) -> bool:
        return bool(self.song and paths.exists(self.song))

    @property
    def project(self) -> Path:
        """Where its project was."""
        return self.entry.folder.parent.parent / self.entry.folder.stem

    @property
    def has_its_project(self) -> bool:
        return paths.exists(self.project)

    @property
    def line(self) -> str:
        return (self.head and self.head.line) or self.entry.name

    def is_unknown_to(self, text: str, song: State) -> bool:
        """Whether a text, which sings that song, lacks what this record's text changed."""
        before, after = self.parent and self.parent.build, self.build
        if not (before and after):
            return False
        return text == before.text or lacks_edit(song.parts, before.base.parts, after.base.parts)

    def find_parent(self, older: dict[object, "Record"]) -> None:
        """Link this record to the one before it.

        `older` holds records by their names, and by their folders with their numbers.
        """
        old = self._stored.old_build
        if old is None:
            self.parent = older.get(self.head.parent) if self.head else None
            self.marks = self.head.marks if self.head and self.parent else {}
            return
        # Format 1 gives the parent by its number, and has marks of another kind.
        self.parent = older.get((self.entry.folder, old.get("parent")))
        changed_project = old.get("is_plain") or any(old.get("marks", ()))
        if self.build and self.parent and self.parent.build and changed_project:
            self.marks = marks_between(self.parent.build.base, self.build.base)


def trees_of(every: Sequence[Record]) -> list[list[Record]]:
    """Link each record to its parent, and return each tree's records, the oldest first."""
    older: dict[object, Record] = {}
    trees: dict[Record, list[Record]] = {}
    for record in sorted(every, key=lambda each: each.entry.number):
        record.find_parent(older)
        record.rank = record.entry.number
        trees[record] = trees[record.parent] if record.parent else []
        trees[record].append(record)
        older[record.entry.name] = older[record.entry.folder, record.entry.number] = record
    separate = [tree for record, tree in trees.items() if record.parent is None]
    for tree in list(separate):
        _graft(tree, separate)
    return separate


def _graft(tree: list[Record], trees: list[list[Record]]) -> None:
    """Join a tree to another if it began anew from that one's text, as a partner's does."""
    root = tree[0]
    if not root.head or (root.head.found is None and not root.head.parent):
        return
    for other in trees:
        twins = [each for each in other if each.head and each.head.text == root.head.text]
        if twins and other is not tree:
            root.parent = twins[-1]
            for record in tree:
                record.rank += root.parent.rank
            other[:] = sorted(other + tree, key=lambda each: each.rank)
            trees[:] = [each for each in trees if each is not tree]
            return


class _Candidate(NamedTuple):
    """A tree of builds, and the record in it that fits a project best."""

    record: Record
    tree: Sequence[Record]

    @property
    def folders(self) -> set[Path]:
        return {each.entry.folder for each in self.tree}


BUILDS = "builds"
# Records of format 1 have no head, so each must be read whole.
_MOST_OLD_RECORDS = 30
_RECENT_RECORDS = 20
# A text with this share of a record's lines is that song, under whatever name.
_SAME_TEXT = 0.6
# With this share, and in the place of a song that is gone, it is that song rewritten.
_SAME_FRAME = 0.3
# With this share of the longer's, one text began as a copy of the other.
_A_COPY = 0.8
_WORTH_OF_A_NAME = 0.15
_MOST_TEXTS = 6
# So few notes can all have been rewritten in the program.
_A_SKETCH = 16
# A pull in an editor can be undone for so many records. After that, going back is an edit.
_AGE_OF_A_PULL = 30


class Lineage:
    """The records that may bear on a song's text, and on its project's bytes if there are any."""

    def __init__(self, project: Path, data: bytes | None, song: Path, text: str) -> None:
        self._project, self._data, self._song, self._text = project, data, song, text
        self.shelf = records.shelf_of(project, BUILDS)
        self.digest = None if data is None else records.short_digest(data)
        self.text_digest = text_digest(text)
        self.song_name = paths.seen_from(paths.real(project).parent, paths.real(song))
        self._read: dict[Entry, Record] = {}

    def _record(self, entry: Entry) -> Record:
        if entry not in self._read:
            self._read[entry] = Record(entry, is_own=entry.folder == self.shelf.folder)
        return self._read[entry]

    def _whole(self, entries: Iterable[Entry]) -> Iterable[Record]:
        return (record for entry in entries if (record := self._record(entry)).head)

    @cached_property
    def newest(self) -> Record | None:
        """The last record under the project's present name, whichever song it is of."""
        return next(iter(self._whole(self.shelf.entries)), None)

    @cached_property
    def writer(self) -> Record | None:
        """The newest record that left the project with these very bytes."""
        matching = (entry for entry in self.shelf.entries if entry.tag == self.digest)
        return next(iter(self._whole(matching)), None)

    def is_of_this_song(self, record: Record) -> bool:
        return bool(record.head and record.head.song == self.song_name)

    @property
    def is_plain(self) -> bool:
        """Whether the project is byte for byte what some text alone compiled to."""
        return bool(self.writer and self.writer.head and self.writer.head.is_plain)

    def has_later_build(self, record: Record) -> bool:
        """Whether the text has changed in a build that descends from this record."""
        later = {record}
        for each in sorted(self._read.values(), key=lambda each: each.rank):
            # One that was made of a copy, under another name, was never this file's.
            if each.parent in later and each.entry.folder == self.shelf.folder:
                if each.marks:
                    return True
                later.add(each)
        return False

    def lacks_pull_after(self, record: Record, song: State) -> bool:
        """Whether the text is without what a pull wrote straight after this record."""
        return any(
            each.head.text != self.text_digest and each.is_unknown_to(self._text, song)
            for each in self._read.values()
            if each.parent is record and each.head and each.head.is_pull
        )

    def editor_pulls(self, record: Record) -> list[Record]:
        """The recent pulls in an editor that a record goes on from or is, the oldest first."""
        if record.build is None:
            return []
        names = record.build.earlier_pulls
        entries = Shelf(record.entry.folder).entries if names else []
        oldest = record.entry.number - _AGE_OF_A_PULL
        recent = (at for at in reversed(entries) if at.name in names and at.number > oldest)
        return [each for each in (*self._whole(recent), record) if each.build and each.build.pull]

    @property
    def obvious(self) -> Record | None:
        """The newest record, if it is this song's and no other can have left these bytes since."""
        newest = self.newest
        if not (newest and newest.head and newest is self.writer and self.is_of_this_song(newest)):
            return None
        is_this_text = newest.head.text == self.text_digest
        return newest if is_this_text or newest.head.found != self.digest else None

    def has_record_of_text(self) -> bool:
        builds = (record.build for record in self._whole(self.shelf.entries[:_RECENT_RECORDS]))
        return any(build and build.text == self._text for build in builds)

    def recent_marks(self) -> set[int]:
        """All that the project's last builds took out or put in."""
        heads = (record.head for record in self._whole(self.shelf.entries[:_RECENT_RECORDS]))
        sides = (side for head in heads if head for both in head.marks.values() for side in both)
        return {mark for side in sides for mark in side}

    def ancestor(self, song: State, held: State | None) -> Record | None:
        """The record that the project descends from, in the line that the text descends from.

        It is the parent of the next record. `held` is what the project holds, or None if it is
        missing or is only a text's, and so has no evidence to add to its bytes.
        """
        if held is None:
            # A project that was deleted may still be open, and be saved over the next one.
            last = self.writer or self.newest
            return last if last and self._affinity(last, song) > 0 else None
        if self.obvious and self.obvious.build:
            return self.obvious
        own = self._records_on(self.shelf)
        others = self._other_shelves()
        near = [shelf for shelf in others if self._is_near(shelf, own)]
        found = self._best_of(own, near, held, song)
        # One from under another name may be a sibling's, while the project's own lie further off.
        is_sure = found and (found in own or found.entry.tag == self.digest)
        if not is_sure and len(near) < len(others):
            found = self._best_of(own, others, held, song)
        return found

    def _other_shelves(self) -> list[Shelf]:
        beside = map(records.folder_of, (self._song, self._project))
        stores = {paths.real(store): store for store in beside}
        own = paths.real(self.shelf.folder)
        shelves = (each for store in stores.values() for each in records.shelves_in(store, BUILDS))
        return [each for each in shelves if each.entries and paths.real(each.folder) != own]

    def _is_near(self, shelf: Shelf, own: Sequence[Record]) -> bool:
        """Whether another name's records are likely to be of this project too."""
        if any(entry.tag == self.digest for entry in shelf.entries):
            return True
        newest = next(iter(self._whole(shelf.entries)), None)
        lines = {record.line for record in own}
        return bool(newest and (newest.line in lines or self.is_of_this_song(newest)))

    def _records_on(self, shelf: Shelf) -> list[Record]:
        found: list[Record] = []
        for age, record in enumerate(self._whole(shelf.entries)):
            if record.is_old and age >= _MOST_OLD_RECORDS:
                rest = (entry for entry in shelf.entries[age:] if entry.tag == self.digest)
                found += self._whole(rest)
                break
            found.append(record)
        return found

    def _best_of(
        self, own: Sequence[Record], shelves: Sequence[Shelf], held: State, song: State
    ) -> Record | None:
        every = [*(record for shelf in shelves for record in self._records_on(shelf)), *own]
        trees = trees_of(every)
        finder = MarkFinder(held, song, {name for record in every for name in record.marks})
        ranked = []
        for tree in trees:
            record = self._fittest_in(tree, finder, song)
            # The text may have gone on from a later record than the project has.
            texts = [record, *tree[-_MOST_TEXTS:]] if len(trees) > 1 else [record]
            affinity = max(self._affinity(each, song) for each in texts)
            if affinity and record.build and self._fits(record, held, song):
                has_these_bytes = record.entry.tag == self.digest
                rank = affinity, has_these_bytes, tree[-1].entry.number
                ranked.append((rank, _Candidate(record, tree)))
        ranked.sort(key=lambda each: each[0], reverse=True)
        return self._among_projects([each for _, each in ranked], held, song) if ranked else None

    def _among_projects(self, ranked: Sequence[_Candidate], held: State, song: State) -> Record:
        """The record of this project, where one song was built into several.

        `ranked` has the nearest text first. That tells which song this is, and not which project.
        """
        nearest, *others = ranked
        rivals, seen = [nearest], nearest.folders
        for other in others:
            if seen.isdisjoint(other.folders) and self._is_sibling(other, nearest):
                rivals.append(other)
            seen |= other.folders
        # Its own name counts most, and then a name that it may have been renamed from.
        rivals.sort(key=lambda each: (not self._is_own(each), each.record.has_its_project))
        best = rivals[0]
        for rival in rivals[1:]:
            if self._comes_from(rival, best, held, song):
                best = rival
        return best.record

    def _is_own(self, candidate: _Candidate) -> bool:
        return self.shelf.folder in candidate.folders

    def _is_sibling(self, other: _Candidate, nearest: _Candidate) -> bool:
        """Whether two trees are of one song's projects, so that either could be the base."""
        record, root = other.record, other.tree[0]
        if self.is_of_this_song(record) or record.song == nearest.record.song:
            return True
        if self._is_own(nearest):
            return False
        if not record.has_its_song:
            return True
        if not (self._is_own(other) and root.head and record.build):
            return False
        # An import may be of a copy of the other project, with changes that this text never saw.
        is_import = root.head.found is not None and not root.head.is_ours
        first = nearest.tree[0].head
        is_twin = bool(first and first.is_plain and nearest.record.has_its_project)
        is_copy = shared_lines(self._text, record.build.text)[1] >= _A_COPY
        return not is_import or (is_twin and is_copy)

    def _comes_from(self, rival: _Candidate, best: _Candidate, held: State, song: State) -> bool:
        """Whether the project shows that it descends from one record rather than the other."""
        has_bytes = [each.record.entry.tag == self.digest for each in (rival, best)]
        if not (any(has_bytes) or self._is_own(best)):
            has_bytes = [self._is_copy_of(each.record.project) for each in (rival, best)]
        if any(has_bytes):
            return not has_bytes[1]
        assert rival.record.build
        assert best.record.build
        theirs, ours = rival.record.build.base, best.record.build.base
        marks = marks_between(ours, theirs)
        finder = MarkFinder(held, song, marks)
        if self._is_own(best):
            # Some of a sibling's edits may have been made here by hand.
            return finder.has_nearly_all(marks)
        score = finder.for_build(marks)
        return score > 0 if score else bool(finder.lacks_new_shares(marks_between(theirs, ours)))

    def _is_copy_of(self, other: Path) -> bool:
        with suppress(DescantError):
            return may_reach(other) and files.read(other, len(self._data or b"")) == self._data
        return False

    def _fittest_in(self, tree: Sequence[Record], finder: MarkFinder, song: State) -> Record:
        """The record of one tree of builds that the project most likely comes from."""
        # Along a line of builds the evidence adds up, so a change and its undoing cancel out.
        scores: dict[Record | None, int] = {None: 0}
        lacks_shares: dict[Record | None, bool] = {None: False}
        for record in tree:
            scores[record] = scores[record.parent] + finder.for_build(record.marks)
            lacks = finder.lacks_new_shares(record.marks)
            lacks_shares[record] = lacks_shares[record.parent] if lacks is None else lacks
        heads = {record: record.head for record in tree if record.head}
        saw_these_bytes: set[Record | None] = {r for r in tree if r.entry.tag == self.digest}
        saw_these_bytes |= {
            record.parent
            for record, head in heads.items()
            if head.found == self.digest and record.entry.tag != self.digest
        }
        parents = {record.parent for record in tree}
        with_this_text = {r for r, head in heads.items() if head.text == self.text_digest}

        def fit(record: Record) -> tuple[int, ...]:
            return (
                record in saw_these_bytes,
                scores[record],
                not lacks_shares[record],
                record.entry.folder == self.shelf.folder,
                record in with_this_text and record not in parents,
                record.rank,
            )

        best = max(tree, key=fit)
        if best in with_this_text or not (last := best.build):
            return best
        # A text from before a pull is an older one, and has not undone what was pulled.
        pulls = (
            r for r, head in heads.items() if head.is_pull and scores[r.parent] == scores[best]
        )
        for pull in pulls:
            is_lacked = pull.is_unknown_to(self._text, song)
            if pull.parent and is_lacked and not pull.is_unknown_to(last.text, last.base):
                return pull.parent
        return best

    def _affinity(self, record: Record, song: State) -> float:
        """How surely this song descends from the record's. Zero if it is another."""
        if not (record.head and record.build):
            return 0
        of_shorter, shared = shared_lines(self._text, record.build.text)
        if self.is_of_this_song(record):
            return 2 * _WORTH_OF_A_NAME + shared
        # Lines alone prove little, since songs from one template share their headings and settings.
        is_related = are_related(record.build.base.parts, song.parts)
        is_rewritten = of_shorter >= _SAME_FRAME and not record.has_its_song
        if self._had_its_projects_name(record) and (is_related or is_rewritten):
            return _WORTH_OF_A_NAME + shared
        # Format 1 did not say which song a record is of.
        if is_related and record.is_old and record.entry.folder == self.shelf.folder:
            return _WORTH_OF_A_NAME + shared
        return shared if is_related and of_shorter >= _SAME_TEXT else 0

    def _had_its_projects_name(self, record: Record) -> bool:
        """Whether song and project shared a name then and share one now.

        They do after a rename or a Save As of both.
        """
        assert record.head
        had_one_name = PurePosixPath(record.head.song).stem == record.project_stem
        return had_one_name and self.is_beside_its_song

    @property
    def is_beside_its_song(self) -> bool:
        """Whether the project is where a song's text builds to unless another place is named."""
        has_one_name = self._song.with_suffix("") == self._project.with_suffix("")
        return has_one_name and self._song.suffix.lower() == ".song"

    def _fits(self, record: Record, held: State, song: State) -> bool:
        """Whether the project is the record's, and not another that now has its name."""
        assert record.build
        parts = record.build.base.parts
        if record.entry.tag == self.digest or are_related(parts, held.parts):
            return True
        if record.entry.folder != self.shelf.folder:
            return False
        is_small = max((len(part.notes) for part in held.parts), default=0) < _A_SKETCH
        return is_small or are_related(song.parts, held.parts)
