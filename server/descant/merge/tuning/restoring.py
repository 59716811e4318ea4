"""Brings back, with their bars, the notes and tempos that only the project had."""

from collections.abc import Iterator, Sequence

from descant.merge.plan.context import MergeContext
from descant.merge.plan.entry import PlanEntry
from descant.merge.plan.track_plan import TrackPlan
from descant.merge.records.cuts import CutRow, Donor, DrawnTempo
from descant.merge.state import SectionPlace, SectionPlaces

# Among a cut's returned spots, the row that stands for its tempos.
_TEMPOS = -1


class Restorer:
    """Brings back from cuts what the text never had. `spots` has all that is back from each."""

    def __init__(self, context: MergeContext) -> None:
        self.context, self.cuts, self._log = context, context.aside.cuts(), context.log
        self.spots = {name: set(context.aside.returned.get(name, ())) for name in self.cuts}
        # By a cut's name: where each row of the text's notes that returns stood, and its move.
        self.moves: dict[str, list[tuple[int, int]]] = {}
        # The sections in which a cut has notes of the text, each after that cut's name.
        self._sung = {
            (name, place.playing)
            for name, cut in self.cuts.items()
            for row in cut.rows
            for number, place in enumerate(row.places)
            if number not in row.extras
        }
        self._origins = context.bars.reversed()
        self._old_places, self._places = SectionPlaces(context.base), SectionPlaces(context.song)

    def bring_notes(self, plans: Sequence[TrackPlan]) -> None:
        """Plan the user's own notes whose bars are back, once the text's have their donors."""
        standing = {
            (plan, self._old_places.of(entry.held.onset), entry.held.lyric)
            for plan in plans
            for entry in plan.existing
            if entry.held and not entry.was
        }
        for name, cut in self.cuts.items():
            for at, row in enumerate(cut.rows):
                if not (plan := _plan_for(row, plans)):
                    continue
                for number in row.extras:
                    donor, place = Donor(row.excerpt, number), row.places[number]
                    # A cut from another branch can hold a note that this one never lost.
                    is_there = (plan, place, donor.held.lyric) in standing
                    if is_there or (at, number) in self.spots[name]:
                        continue
                    shift = self._shift_of(name, donor.held.onset, place)
                    if shift is not None and self._put(plan, donor, shift):
                        self.spots[name].add((at, number))

    def tempos(self) -> Iterator[DrawnTempo]:
        """The tempos whose bars are back, each at its new place."""
        for name, cut in self.cuts.items():
            for number, drawn in enumerate(cut.tempos):
                shift = self._shift_of(name, drawn.start, drawn.place)
                if shift is None or (_TEMPOS, number) in self.spots[name]:
                    continue
                if self._is_new(drawn.start + shift + drawn.length - 1):
                    self.spots[name].add((_TEMPOS, number))
                    yield drawn._replace(start=drawn.start + shift)

    def _is_new(self, position: int) -> bool:
        """Whether a position of the song lies in bars that this merge adds."""
        return self._origins.shift_at(position) is None

    def _shift_of(self, name: str, onset: int, place: SectionPlace) -> int | None:
        """How far something in a cut moves to rejoin its bars. None if they are not back.

        A section that had notes of the text is known by those, and any other by its name.
        """
        shifts = []
        named = self._places.find(place)
        if named is not None and (name, place.playing) not in self._sung:
            shifts.append(named - onset)
        if moves := self.moves.get(name):
            _, nearest = min(moves, key=lambda move: (move[0] > onset, abs(move[0] - onset)))
            shifts.append(nearest)
        return next((shift for shift in shifts if self._is_new(onset + shift)), None)

    def _put(self, plan: TrackPlan, donor: Donor, shift: int) -> bool:
        """Plan a note's return, if there is room for it. Returns whether there was."""
        target = donor.held.moved(shift)
        entry = PlanEntry(
            target=target, goes_to=plan.number, shift=shift, donor=donor, is_returning=True
        )
        if plan.parts:
            others = (each.target for each in plan.entries if each.target)
            if any(map(target.shares_time_with, others)) or self._log.choices.overrules:
                return False
            entry.part, entry.is_theirs = plan.parts[0], True
        plan.entries.append(entry)
        self._log.say_at("Notes of your own are back with their bars, in {bars}.", target.onset)
        return True


def _plan_for(row: CutRow, plans: Sequence[TrackPlan]) -> TrackPlan | None:
    """The plan of the track that a row left.

    A track keeps its id when it is renamed, and its name when it is made anew.
    """
    alike = [plan for plan in plans if bool(plan.parts) == (row.voice is not None)]
    named = [plan for plan in alike if plan.name == row.track]
    return next(iter(named or [plan for plan in alike if plan.id == row.track_id != ""]), None)
