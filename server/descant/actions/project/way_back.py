"""Going back to an earlier project: how the user is told to, and the record that it leaves."""

from collections.abc import Sequence
from itertools import product
from pathlib import Path

from descant.actions.project.lineage import BUILDS, Record
from descant.host import records
from descant.merge.records.builds import build_as_json


class WayBack(str):
    """The remark on how to undo a save that lost work. A tool has another way than the command."""

    project: Path

    @staticmethod
    def by(way: str, project: Path) -> "WayBack":
        remark = WayBack(f"To get back the project as it was before: {way}")
        remark.project = project
        return remark


def record_return(project: Path, versions: Sequence[bytes]) -> None:
    """Record that a project was taken back on purpose, through some versions of its bytes.

    Builds that were undone then don't count as ones that an open project was saved over.
    """
    shelf = records.shelf_of(project, BUILDS)
    tags = [records.short_digest(data) for data in reversed(versions)]
    every = {entry.name: Record(entry, is_own=True) for entry in shelf.entries}
    for tag, record in product(tags, every.values()):
        head, is_writer = record.head, record.entry.tag == tag
        if not (head and (is_writer or head.found == tag)):
            continue
        # Bytes that a build found there are those of the record that it went on from.
        known = record if is_writer else every.get(head.parent or "")
        if known and known.head and known.build and known.entry != shelf.entries[0]:
            again = known.head._replace(
                parent=known.entry.name,
                line=known.line,
                marks={},
                found=tag,
                is_ours=is_writer and known.head.is_ours,
                is_plain=is_writer and known.head.is_plain,
                is_pull=False,
            )
            shelf.add(tag, {"head": again._asdict(), "build": build_as_json(known.build)})
        return
