"""One stored record of a build, in either format, and the family trees that records form."""

from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

from descant.host import records
from descant.host.records import Entry, Stored
from descant.merge import history
from descant.merge.history import Build, Head
from descant.merge.kinship import lacks_edit
from descant.merge.marks import Marks, marks_between
from descant.merge.state import State


def text_digest(text: str) -> str:
    return records.short_digest(text.encode(errors="replace"))


class Record:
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
        """None if the record is damaged."""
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
            return history.from_json(self._stored.old_build or self._stored.part("build"))
        except (LookupError, TypeError, ValueError, AttributeError):
            return None

    @property
    def project_stem(self) -> str:
        return Path(self.entry.folder.stem).stem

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
        """`older` holds records by their names, and by their folders with their numbers."""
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
    """Links each record to its parent. Returns each tree's records, the oldest first."""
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
    """A line that began anew from another line's text, as a partner's does, continues it."""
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
