"""Says where a merge has put each note, for `descant.audit` to check before a save."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from descant.merge.plan.entry import PlanEntry
from descant.merge.plan.track_plan import TrackPlan
from descant.merge.records.cuts import CutRow, ProjectCut

# A note by its track's number, its onset and its pitch.
_Where = tuple[int, int, int]


class NoteClaim(NamedTuple):
    """The fields of the audit's `Claim`, in its order. Neither package imports the other."""

    old: _Where
    # None if it was set aside.
    new: _Where | None
    changed: Collection[str]
    is_handmade: bool = False


class MergeClaims(NamedTuple):
    of_existing: Sequence[NoteClaim]
    # The rows that came back from earlier cuts. In their notes' claims, each row is a track.
    returning: ProjectCut
    of_returning: Sequence[NoteClaim]


def claims_of(plans: Sequence[TrackPlan], positions: Mapping[int, int]) -> MergeClaims:
    """A claim for each note that was in the project, and for each that returns to it.

    `positions` leads from a plan's number to that of its track in the merged project.
    """

    def end_of(entry: PlanEntry) -> _Where | None:
        if entry.target is None or entry.goes_to is None:
            return None
        return positions[entry.goes_to], entry.target.onset, entry.target.pitch

    existing, returning, rows = [], [], list[CutRow]()
    numbers: dict[int, int] = {}
    for plan in plans:
        for entry in plan.existing:
            held, was = entry.held, entry.was
            assert held
            is_handmade = not was or was.onset != held.onset or was.end != held.end
            start = plan.number, held.onset, held.pitch
            existing.append(NoteClaim(start, end_of(entry), entry.changed, is_handmade))
        for entry in plan.entries:
            if entry.is_returning and entry.donor:
                excerpt, held = entry.donor.excerpt, entry.donor.held
                if numbers.setdefault(id(excerpt), len(rows)) == len(rows):
                    rows.append(CutRow(None, "", excerpt, ()))
                start = numbers[id(excerpt)], held.onset, held.pitch
                returning.append(NoteClaim(start, end_of(entry), entry.changed))
    return MergeClaims(existing, ProjectCut(rows), returning)
