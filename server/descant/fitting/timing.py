"""Lets the times of lines guide a fit.

Timed lyrics are made for a recording, which seldom starts when the tune's file does and may be a
little faster. So the times are first laid on the tune's own, by where the words alone would go.
"""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from descant.fitting.lattice import OWN, Chances, Floats, Lattice, chances_in, forward, total_of
from descant.fitting.scores import Scorer
from descant.fitting.syllables import RowTime

# In seconds: how far a line's time usually is from its first note, and how much its end may miss.
_SPREAD, _END_SLACK = 0.15, 0.3
# The score of a line that starts exactly on time, and the least for one that is far off.
_ON_TIME, _LEAST = 5.0, -6.0
_PAST_THE_END = -3.0
_FEWEST_FOR_A_PACE = 6
_SLOWEST, _FASTEST = 0.45, 2.2
# What a shift and another pace must each gain, since they are a further guess.
_FOR_A_SHIFT, _FOR_A_PACE = 3.0, 6.0


class TimeShift(NamedTuple):
    """A line's time in the tune is its own times `pace`, plus `seconds`."""

    seconds: float = 0.0
    pace: float = 1.0


def with_times(
    lattice: Lattice, chances: Chances, scorer: Scorer, times: Mapping[int, RowTime]
) -> tuple[Lattice, Chances, TimeShift | None]:
    """Add the scores of the rows' times, if there is a way to lay them on the tune."""
    clock = scorer.tune.clock
    seconds = scorer.by_note(np.array([clock.seconds(note.onset) for note in scorer.tune.notes]))
    timed = [
        (row, each, times[each.row])
        for row, each in enumerate(scorer.syllables)
        if scorer.is_sung[row] and each.row in times
    ]
    rows = np.array([row for row, each, _ in timed if each.opens_row], dtype=np.intp)
    starts = np.array([time.start for _, each, time in timed if each.opens_row])
    ended = np.array([row for row, _, time in timed if time.end is not None], dtype=np.intp)
    ends = np.array([time.end for *_, time in timed if time.end is not None])
    if not len(rows):
        return lattice, chances, None

    def shifted(shift: TimeShift) -> Lattice:
        own = lattice.own.copy()
        off = seconds[rows] - (starts * shift.pace + shift.seconds)[:, None]
        own[rows] += np.maximum(_ON_TIME - 2 * np.log1p((off / _SPREAD) ** 2), _LEAST)
        late = seconds[ended] - (ends * shift.pace + shift.seconds + _END_SLACK)[:, None]
        own[ended] += _PAST_THE_END * (late > 0)
        return lattice._replace(own=own)

    def likely_seconds(found: Chances) -> Floats:
        return np.asarray(seconds[rows, found.of_states[rows, OWN].argmax(axis=1)])

    def worth(shift: TimeShift) -> float:
        tried = shifted(shift)
        price = _FOR_A_SHIFT * (shift.seconds != 0) + _FOR_A_PACE * (shift.pace != 1)
        return total_of(tried, forward(tried)) - price

    worths = {shift: worth(shift) for shift in _shifts(starts, likely_seconds(chances))}
    best = max(worths, key=worths.__getitem__)
    if worths[best] < chances.total:
        return lattice, chances, None
    return shifted(best), chances_in(shifted(best)), best


def _shifts(given: Floats, found: Floats) -> Iterator[TimeShift]:
    """The ways worth trying to lay the given times on those at which the lines were found."""
    yield TimeShift()
    yield TimeShift(_commonest(found - given))
    apart = max(len(given) // 3, 1)
    spans = given[apart:] - given[:-apart]
    if len(given) >= _FEWEST_FOR_A_PACE and (spans > 0).all():
        pace = float(np.median((found[apart:] - found[:-apart]) / spans))
        if _SLOWEST < pace < _FASTEST:
            yield TimeShift(_commonest(found - pace * given), pace)


def _commonest(values: Floats) -> float:
    """The middle of the values that agree most."""
    ordered = np.sort(values)
    stops = np.searchsorted(ordered, ordered + 4 * _SPREAD)
    first = int((stops - np.arange(len(ordered))).argmax())
    return float(np.median(ordered[first : stops[first]]))
