"""Merges the tempo map. What was drawn in bars that go is set aside with them."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from operator import itemgetter

from descant.merge.aside import DrawnTempo
from descant.merge.outcome import Outcome
from descant.merge.plan import Versions
from descant.merge.settings import changes_in
from descant.merge.state import Places, Points, State, tempos_in
from descant.svp import shapes
from descant.svp.document import field
from descant.svp.shapes import Json

_PLACE = itemgetter(0)


def distinct_tempos(tempos: Points) -> Points:
    return changes_in([(place, round(bpm, 3)) for place, bpm in tempos])


def tempos_in_words(tempos: Points) -> str:
    values = [f"{bpm:g}" for _, bpm in distinct_tempos(tempos)]
    return ", ".join(values[:6]) + ", …" * (len(values) > 6) + " BPM"


def merge_tempo(
    project: Json, held: State, versions: Versions, compiled: Json, outcome: Outcome
) -> list[DrawnTempo]:
    """Returns what is to be set aside."""
    base, bars = versions.base, versions.bars
    was, now, theirs = (distinct_tempos(state.tempos) for state in (base, outcome.song, held))
    if theirs == now:
        return []
    time = project["time"] = field(project, "time", {})
    is_edited = now not in (was, distinct_tempos(versions.edits.bars.carry_steps(base.tempos)))
    sides = tempos_in_words(now), tempos_in_words(theirs)
    if theirs == was:
        time["tempo"] = compiled["time"]["tempo"]
        return []
    if outcome.choices.overrules or (is_edited and outcome.text_wins("The tempo", *sides)):
        time["tempo"] = compiled["time"]["tempo"]
        outcome.say(f"The text's tempo replaced {tempos_in_words(theirs)}.", lost=True)
        return []
    if (carried := bars.carry_steps(held.tempos)) != held.tempos and not bars.is_still:
        _store(project, carried)
    outcome.is_tempo_behind = distinct_tempos(tempos_in(project)) != now
    return list(_drawn_in_removed_bars(held.tempos, versions))


def _store(project: Json, tempos: Points) -> None:
    project["time"] = {**field(project, "time", {}), "tempo": shapes.time((), tempos)["tempo"]}


def _tempo_at(tempos: Points, place: int) -> float:
    return tempos[max(bisect_right(tempos, place, key=_PLACE) - 1, 0)][1]


def _drawn_in_removed_bars(tempos: Points, versions: Versions) -> Iterator[DrawnTempo]:
    marks, written = distinct_tempos(tempos), set(distinct_tempos(versions.base.tempos))
    places = Places(versions.base)
    for (_, start, _), (end, _, _) in pairwise(versions.bars.stretches):
        start = max(start, 0)
        inside = marks[bisect_left(marks, start, key=_PLACE) : bisect_left(marks, end, key=_PLACE)]
        # A mark at the start that holds to the end goes on in the bars that follow.
        if set(inside) - written - {(start, round(_tempo_at(tempos, end), 3))}:
            later = [(place - start, bpm) for place, bpm in tempos if start < place < end]
            steps = [(0, _tempo_at(tempos, start)), *later]
            yield DrawnTempo(start, end - start, places.of(start), steps)


def lay_tempos(project: Json, returning: Sequence[DrawnTempo], outcome: Outcome) -> None:
    for start, length, _, steps in returning:
        tempos, end = tempos_in(project), start + length
        laid = {place: bpm for place, bpm in tempos if not start <= place < end}
        laid |= {start + place: bpm for place, bpm in steps} | {end: _tempo_at(tempos, end)}
        _store(project, changes_in(sorted(laid.items())))
        outcome.is_tempo_behind = True
        outcome.say_at("The tempo changes that were set aside are back, from {bars}.", start)
