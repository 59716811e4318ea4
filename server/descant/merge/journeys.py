"""Says where a merge has put each note, for the check before a save to hold it to."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from typing import NamedTuple

from descant.merge.aside import Cut, Row
from descant.merge.fate import Fate
from descant.merge.outcome import Outcome
from descant.merge.plan import TrackPlan

# A note by its track's number, its onset and its pitch.
Where = tuple[int, int, int]


class Journey(NamedTuple):
    old: Where
    # None if it was set aside.
    new: Where | None
    changed: Collection[str]
    is_handmade: bool = False


class Journeys(NamedTuple):
    of_residents: Sequence[Journey]
    # The rows that came back from earlier cuts. Each is a track to its notes' journeys.
    returning: Cut
    of_returning: Sequence[Journey]


def journeys_in(
    plans: Sequence[TrackPlan], positions: Mapping[int, int], outcome: Outcome
) -> Journeys:
    """`positions` leads from a plan's number to that of its track in the merged project."""

    def end_of(fate: Fate) -> Where | None:
        if fate.target is None or fate.goes_to is None:
            return None
        return positions[fate.goes_to], fate.target.onset, fate.target.pitch

    def of_residents(plan: TrackPlan) -> Iterator[Journey]:
        for fate in plan.residents:
            held, was = fate.held, fate.was
            assert held
            is_handmade = not was or was.onset != held.onset or was.end != held.end
            changed = outcome.note_changes.get(fate, ())
            yield Journey((plan.number, held.onset, held.pitch), end_of(fate), changed, is_handmade)

    rows: list[Row] = []
    numbers: dict[int, int] = {}
    returning = []
    for fate in (fate for plan in plans for fate in plan.fates if fate.is_returning):
        assert fate.donor
        excerpt, held = fate.donor.excerpt, fate.donor.held
        if numbers.setdefault(id(excerpt), len(rows)) == len(rows):
            rows.append(Row(None, "", excerpt, ()))
        start = numbers[id(excerpt)], held.onset, held.pitch
        returning.append(Journey(start, end_of(fate), outcome.note_changes.get(fate, ())))
    return Journeys([each for plan in plans for each in of_residents(plan)], Cut(rows), returning)
