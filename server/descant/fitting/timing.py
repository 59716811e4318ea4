"""Lets the times of lines guide a fit.

Timed lyrics are made for a recording, which seldom starts when the tune's file does and may be a
little faster. So the times are first laid on the tune's own, near where the words alone would go.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from descant.fitting.lattice import OWN, Chances, Floats, Lattice, chances_in, forward, total_of
from descant.fitting.scores import Scorer
from descant.fitting.syllables import RowTime

# In seconds: how far a line's time is from its first note, usually, at best and at worst.
_USUAL_SPREAD, _LEAST_SPREAD, _MOST_SPREAD = 0.15, 0.03, 0.4
# The score of a line that starts exactly on time, and the least for one that is far off.
_ON_TIME, _FAR_OFF = 4.0, -10.0
_END_SLACK, _PAST_THE_END = 0.3, -3.0
_FEWEST_TO_MEASURE = 6
_SLOWEST, _FASTEST = 0.45, 2.2
# What a shift and another pace must each gain, since they are a further guess.
_FOR_A_SHIFT, _FOR_A_PACE = 4.0, 10.0
# Shifts are sought in steps of so many seconds.
_STEP = 0.05
# The words alone may be far out, so their chances are flattened by this power.
_DOUBT = 0.15


class TimeShift(NamedTuple):
    """A line's time in the tune is its own times `pace`, plus `seconds`."""

    seconds: float = 0.0
    pace: float = 1.0


class _TimedRows:
    """The rows of a lattice that have times."""

    def __init__(self, lattice: Lattice, scorer: Scorer, times: Mapping[int, RowTime]) -> None:
        tune = scorer.tune
        seconds = scorer.by_note(np.array([tune.clock.seconds(note.onset) for note in tune.notes]))
        timed = [
            (row, each.opens_row, times[each.row])
            for row, each in enumerate(scorer.syllables)
            if scorer.is_sung[row] and each.row in times
        ]
        self._lattice = lattice
        self.first = [row for row, opens, _ in timed if opens]
        self.starts = np.array([time.start for _, opens, time in timed if opens])
        self._of_first = seconds[self.first]
        self._ended = [row for row, _, time in timed if time.end is not None]
        self._ends = np.array([time.end for *_, time in timed if time.end is not None])
        self._of_ended = seconds[self._ended]

    def _off(self, shift: TimeShift) -> Floats:
        return np.asarray(self._of_first - (self.starts * shift.pace + shift.seconds)[:, None])

    def lattice(self, shift: TimeShift, spread: float = _USUAL_SPREAD) -> Lattice:
        own = self._lattice.own.copy()
        nearness = -3 * np.log1p((self._off(shift) / spread) ** 2 / 3)
        own[self.first] += np.maximum(_ON_TIME + nearness, _FAR_OFF)
        latest = self._ends * shift.pace + shift.seconds + _END_SLACK + spread
        own[self._ended] += _PAST_THE_END * (self._of_ended > latest[:, None])
        return self._lattice._replace(own=own)

    def misses(self, shift: TimeShift, chances: Chances) -> Floats:
        """How long after its time each row is likeliest to start."""
        likeliest = chances.of_states[self.first, OWN].argmax(axis=1)
        return np.asarray(self._off(shift)[np.arange(len(likeliest)), likeliest])

    def best_shift(self, pace: float, chances: Chances) -> TimeShift:
        """The shift that puts most rows on a note where they may well start."""
        weights = chances.of_states[self.first, OWN] ** _DOUBT
        steps = np.round(self._off(TimeShift(0, pace)) / _STEP).astype(int)
        is_possible = weights > 0.01
        found, place = np.unique(steps[is_possible], return_inverse=True)
        sums = np.concatenate(([0], np.cumsum(np.bincount(place, weights[is_possible] ** 2))))
        reach = round(_USUAL_SPREAD / _STEP)
        near = sum(
            sums[np.searchsorted(found, found + by, "right")]
            - sums[np.searchsorted(found, found - by)]
            for by in range(reach + 1)
        )
        return TimeShift(float(found[np.argmax(near)] * _STEP), pace)

    def likely_pace(self, chances: Chances) -> float:
        apart = max(len(self.starts) // 3, 1)
        found = self.starts + self.misses(TimeShift(), chances)
        spans = self.starts[apart:] - self.starts[:-apart]
        if len(found) < _FEWEST_TO_MEASURE or (spans <= 0).any():
            return 1.0
        pace = float(np.median((found[apart:] - found[:-apart]) / spans))
        return pace if _SLOWEST < pace < _FASTEST else 1.0


def with_times(
    lattice: Lattice, chances: Chances, scorer: Scorer, times: Mapping[int, RowTime]
) -> tuple[Lattice, Chances, TimeShift | None]:
    """Add the scores of the rows' times, if there is a way to lay them on the tune."""
    rows = _TimedRows(lattice, scorer, times)
    if not rows.first:
        return lattice, chances, None

    def worth(shift: TimeShift) -> float:
        tried = rows.lattice(shift)
        price = _FOR_A_SHIFT * (shift.seconds != 0) + _FOR_A_PACE * (shift.pace != 1)
        return total_of(tried, forward(tried)) - price

    paces = dict.fromkeys((1.0, rows.likely_pace(chances)))
    shifts = [TimeShift(), *(rows.best_shift(pace, chances) for pace in paces)]
    worths = {shift: worth(shift) for shift in shifts}
    shift = max(worths, key=worths.__getitem__)
    if worths[shift] < chances.total + _FAR_OFF * len(rows.first) / 4:
        return lattice, chances, None
    timed = rows.lattice(shift)
    chances = chances_in(timed)
    if len(rows.first) >= _FEWEST_TO_MEASURE:
        # Times that are exact can settle more than those that were tapped in.
        misses = rows.misses(shift, chances)
        usual = float(np.median(misses))
        spread = np.clip(1.5 * np.median(abs(misses - usual)), _LEAST_SPREAD, _MOST_SPREAD)
        timed = rows.lattice(shift._replace(seconds=shift.seconds + usual), spread)
        chances = chances_in(timed)
    return timed, chances, shift
