"""Chooses the `unit` that leaves the fewest lengths to write, for a song and for its sections."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby, pairwise
from math import inf

from descant.notate.values import as_float
from descant.notate.voices import TextNote
from descant.score.time import ONE, Bars, Fraction

_HALF, _QUARTER, _TWO = Fraction(1, 2), Fraction(1, 4), Fraction(2)
# In characters for each item. A beat is the plainest unit, so any other has to earn its place.
_HANDICAPS = {ONE: 0.0, _HALF: 0.2, _QUARTER: 0.7, _TWO: 0.5}
_A_UNIT_LINE = 12
# A section takes a unit of its own if that saves so many characters, in all and for each item.
_LEAST_SAVING = 30
_LEAST_SAVING_EACH = 0.6
# In beats. Any unit has to state the length of a longer note or rest.
_LONGEST_ITEM = 4


class UnitCosts:
    """How many characters each unit would spend on the lengths of some voices' notes."""

    def __init__(self, voices: Iterable[Sequence[TextNote]], bars: Bars) -> None:
        self._costs = dict.fromkeys(_HANDICAPS, 0.0)
        self._items = 0
        pulses: Counter[int] = Counter()
        for notes in filter(None, voices):
            pulses.update(bars.meter(bars.at(note.onset)).denominator for note in notes[::8])
            edges = sorted({as_float(edge) for note in notes for edge in (note.onset, note.end)})
            items = [(a, b - a) for a, b in pairwise(edges) if b - a <= _LONGEST_ITEM]
            self._items += len(items)
            for unit, handicap in _HANDICAPS.items():
                self._costs[unit] += _cost(items, as_float(unit)) + handicap * len(items)
        pulse = max(pulses, key=pulses.__getitem__, default=bars.meter(0).denominator)
        # Groups of a quarter note would cut across the beats of 6/8.
        if pulse >= 8:
            del self._costs[ONE]
        if pulse > 2:
            del self._costs[_TWO]

    def best(self) -> Fraction:
        """The unit that suits the notes best."""
        return min(self._costs, key=lambda unit: self._costs[unit] + _A_UNIT_LINE * (unit != ONE))

    def after(self, in_force: Fraction, usual: Fraction) -> Fraction:
        """A section's unit: the one in force, unless the song's or another is clearly better."""
        if not self._items:
            return in_force
        best = self.best()
        worthwhile = self._costs[best] + max(_LEAST_SAVING, _LEAST_SAVING_EACH * self._items)
        return next(
            unit for unit in (in_force, usual, best) if self._costs.get(unit, inf) < worthwhile
        )


def _cost(items: Sequence[tuple[float, float]], unit: float) -> float:
    """The characters for the lengths of some items, each given by its start and its length."""
    cost = 0.0
    for _, found in groupby(items, lambda item: (item[0] + 1e-6) // unit):
        lengths = [round(length, 6) for _, length in found]
        if len(set(lengths)) == 1 and abs(sum(lengths) - unit) < 1e-4:
            cost += 2 if len(lengths) > 1 else 0
        else:
            cost += sum(_width(length) for length in lengths if length != unit)
    return cost


def _width(length: float) -> float:
    """The width of a length with its colon. One in a tuplet has a share of its group's."""
    return 2 if length % 1 == 0 else 3 if length == 0.5 else 4 if length % 0.125 == 0 else 1.5
