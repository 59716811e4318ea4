"""The most readable rhythm for some of a voice's note edges, while the others stay put."""

from collections.abc import Iterator, Sequence
from math import ceil, floor
from typing import NamedTuple

from descant.notate.timing import simplest
from descant.pull.changes import TOLERANCE
from descant.score.swing import STRAIGHT, swung
from descant.score.time import Bars, Fraction

# Divisions of a beat, and how many beats of error each is worth avoiding.
_DIVISIONS = {1: 0.0, 2: 0.005, 4: 0.03, 3: 0.07, 6: 0.15, 8: 0.15, 12: 0.3, 16: 0.35, 32: 0.5}
_UNREADABLE = 2.0
_MIXED_DIVISIONS = 0.1
_AGAINST_THE_SWING = 0.15
_SLIVER = Fraction(1, 8)
_SLIVER_COST = 0.3
_IMPOSSIBLE = 1000.0


class Edge(NamedTuple):
    """Onsets and ends alternate."""

    sounds: Fraction
    swing: Fraction
    # How the text has it, if it must go on sounding exactly there.
    written: Fraction | None


class _Choice(NamedTuple):
    written: Fraction
    sounds: Fraction
    # Where its beat starts.
    beat: Fraction
    # Whether it needs its beat swung, or unswung; None if it is the same either way.
    swings: bool | None
    # Off the sixteenth grid, which leaves the whole beat unswung.
    unswings: bool


class _Path(NamedTuple):
    cost: float
    written: Fraction
    before: "_Path | None"


# The last choice, and whether its beat is so far known to be unswung.
_Paths = dict[tuple[_Choice, bool], _Path]


def written_times(edges: Sequence[Edge], bars: Bars) -> list[Fraction]:
    """The cheapest path through each edge's choices, as a beat's edges depend on one another."""
    paths: _Paths = {}
    for number, edge in enumerate(edges):
        near = edges[max(number - 1, 0) : number + 2]
        choices = _kept(edge, bars) if edge.written is not None else _free(edge, near, bars)
        onward: _Paths = {}
        for choice, cost in choices:
            if not number:
                onward[choice, choice.unswings] = _Path(cost, choice.written, None)
            for (last, unswung), path in paths.items():
                step = _step(last, unswung, choice, number % 2 == 1, near[0].sounds == edge.sounds)
                total = path.cost + cost + step
                state = choice, choice.unswings or (unswung and last.beat == choice.beat)
                if state not in onward or total < onward[state].cost:
                    onward[state] = _Path(total, choice.written, path)
        paths = onward

    ends = [(path.cost + _closing(*state), path) for state, path in paths.items()]
    best = min(ends, key=lambda end: end[0])[1] if ends else None
    times = []
    while best:
        times.append(best.written)
        best = best.before
    return times[::-1]


def _closing(last: _Choice, unswung: bool) -> float:
    return _IMPOSSIBLE * (last.swings is False and not unswung)


def _step(last: _Choice, unswung: bool, choice: _Choice, is_end: bool, touches: bool) -> float:
    gap = choice.written - last.written
    if gap < 0 or (is_end and not gap):
        return 10 * _IMPOSSIBLE
    cost = _UNREADABLE * (touches and gap > 0) + _SLIVER_COST * (0 < gap < _SLIVER)
    if last.beat != choice.beat:
        return cost + _closing(last, unswung)
    if None not in (last.swings, choice.swings) and last.swings != choice.swings:
        return cost + _IMPOSSIBLE
    parts = [(each.written - each.beat).denominator for each in (last, choice)]
    return cost + _MIXED_DIVISIONS * (min(parts) > 1 and (parts[0] % 3 == 0) != (parts[1] % 3 == 0))


def _beat_of(time: Fraction, bars: Bars) -> Fraction:
    return time - (time - bars.start(bars.at(time))) % 1


def _readings(written: Fraction, swing: Fraction, bars: Bars) -> Iterator[_Choice]:
    """The ways in which a written time can sound."""
    beat = _beat_of(written, bars)
    if swing == STRAIGHT or written == beat:
        yield _Choice(written, written, beat, None, False)
    elif 4 % (written - beat).denominator:
        yield _Choice(written, written, beat, False, True)
    elif (moved := swung([written], swing, bars)[0]) == written:
        yield _Choice(written, written, beat, None, False)
    else:
        yield _Choice(written, moved, beat, True, False)
        yield _Choice(written, written, beat, False, False)


def _kept(edge: Edge, bars: Bars) -> list[tuple[_Choice, float]]:
    """If its beat stops being swung, it is written where it sounds."""
    assert edge.written is not None
    found = [
        (choice, _UNREADABLE * (written != edge.written))
        for written in {edge.written, edge.sounds}
        for choice in _readings(written, edge.swing, bars)
        if choice.sounds == edge.sounds
    ]
    if any(choice.written == edge.written for choice, _ in found):
        return found
    return [(_Choice(edge.written, edge.sounds, _beat_of(edge.written, bars), None, False), 0.0)]


def _free(edge: Edge, near: Sequence[Edge], bars: Bars) -> list[tuple[_Choice, float]]:
    costs = {simplest(edge.sounds): _UNREADABLE}
    for beat in {_beat_of(edge.sounds + side, bars) for side in (-TOLERANCE, TOLERANCE)}:
        place = float(edge.sounds - beat)
        for parts, cost in reversed(_DIVISIONS.items()):
            steps = {floor(place * parts), ceil(place * parts)}
            if edge.swing != STRAIGHT:
                # The nearest step may be one that swing would move.
                steps.update(range(parts) if parts <= 4 else (min(steps) - 1, max(steps) + 1))
            costs |= {beat + Fraction(step, parts): cost for step in steps if 0 <= step <= parts}
    # To meet a neighbour adds no new division.
    for other in near:
        if other.written is not None:
            costs |= {other.written: 0.0, other.sounds: 0.0}
    if edge.swing != STRAIGHT:
        # In reach of any time, for a beat that has to stay unswung.
        costs.setdefault(Fraction(floor(edge.sounds * 32) * 2 + 1, 64), _UNREADABLE / 2)
    return [
        (choice, cost + float(error) + _AGAINST_THE_SWING * (choice.swings is False))
        for written, cost in costs.items()
        if written >= 0
        for choice in _readings(written, edge.swing, bars)
        if (error := abs(choice.sounds - edge.sounds)) <= TOLERANCE
    ]
