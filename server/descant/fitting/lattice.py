"""Sums and searches over every underlay at once.

Row `i` is a syllable. Its columns are the notes that it can reach, from `first[i]` on. Here notes
count from 1, and 0 is the place before the tune. On a note a syllable is in one of three states:
it starts there on its `OWN`, it `SHARES` it with the syllable before, or it is `HELD` over it.
Scores are logarithms, so they add up along an underlay.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
OWN, SHARES, HELD = range(3)
# The score of what can't be written. It is finite, since running sums of scores are subtracted.
RULED_OUT = -1000.0


class Lattice(NamedTuple):
    notes: int
    # For each row, never falling. The first is 0.
    first: NDArray[np.intp]
    # By row and column.
    own: Floats
    share: Floats
    first_hold: Floats
    further_hold: Floats
    # Added to `own` if the note before is held.
    own_after_hold: Floats
    # By row and the state of the syllable before: added to `share`.
    share_after: Floats
    # By row: added to `first_hold` if the syllable shares its note.
    hold_after_share: Floats


class Chances(NamedTuple):
    # By row, state and column.
    of_states: Floats
    # By row and column: the part of `HELD` in which the note before is held too.
    of_further_holds: Floats
    # The logarithm of the sum over all underlays.
    total: float


def _steps(lattice: Lattice) -> list[int]:
    steps: list[int] = np.diff(lattice.first, prepend=0).tolist()
    return steps


def forward(lattice: Lattice, add: np.ufunc = np.logaddexp) -> Floats:
    """The score of all ways to reach each state, or with `np.maximum` that of the best way.

    Row 0 is the start, and columns are padded by one before and by the longest step after.
    """
    rows, width = lattice.own.shape
    steps = _steps(lattice)
    reached = np.full((rows + 1, 3, 1 + width + max(steps)), -np.inf)
    reached[0, OWN, 1] = 0.0
    sums = np.cumsum(lattice.further_hold, axis=1)
    for row, step in enumerate(steps):
        before = reached[row, :, step : step + width]
        same = reached[row, :, step + 1 : step + 1 + width] + lattice.share_after[row, :, None]
        now = reached[row + 1]
        not_held = add(before[OWN], before[SHARES])
        held = before[HELD] + lattice.own_after_hold[row]
        now[OWN, 1 : 1 + width] = add(not_held, held) + lattice.own[row]
        now[SHARES, 1 : 1 + width] = add.reduce(same) + lattice.share[row]
        started = add(now[OWN, :width], now[SHARES, :width] + lattice.hold_after_share[row])
        entering = started + lattice.first_hold[row] - sums[row]
        now[HELD, 1 : 1 + width] = add.accumulate(entering) + sums[row]
    return reached


def total_of(lattice: Lattice, reached: Floats) -> float:
    """The score of all the underlays that end on the last note."""
    return float(np.logaddexp.reduce(reached[-1, :, 1 + lattice.notes - lattice.first[-1]]))


def _backward(lattice: Lattice) -> Floats:
    """The score of all ways from each state to the end."""
    rows, width = lattice.own.shape
    steps = _steps(lattice)
    pad = max(steps)
    left = np.full((rows, 3, width), -np.inf)
    sums = np.cumsum(lattice.further_hold, axis=1)
    leaving = np.full((3, width), -np.inf)
    leaving[:, lattice.notes - lattice.first[-1]] = 0.0
    # The next row's ways on: its own note, that after a hold, and a shared note.
    onward = np.full((3, pad + width + 1), -np.inf)
    holding = np.full(width, -np.inf)
    for row in reversed(range(rows)):
        now = left[row]
        now[HELD] = np.logaddexp.accumulate((leaving[HELD] + sums[row])[::-1])[::-1] - sums[row]
        holding[:-1] = lattice.first_hold[row, 1:] + now[HELD, 1:]
        now[OWN] = np.logaddexp(leaving[OWN], holding)
        now[SHARES] = np.logaddexp(leaving[SHARES], holding + lattice.hold_after_share[row])
        onward[0, pad:-1] = now[OWN] + lattice.own[row]
        onward[1, pad:-1] = onward[0, pad:-1] + lattice.own_after_hold[row]
        onward[2, pad:-1] = now[SHARES] + lattice.share[row]
        at = pad - steps[row]
        shared = onward[2, at : at + width] + lattice.share_after[row, :, None]
        leaving = np.logaddexp(onward[(0, 0, 1), at + 1 : at + 1 + width], shared)
    return left


def chances_in(lattice: Lattice) -> Chances:
    """How likely each state is, over all underlays."""
    width = lattice.own.shape[1]
    reached, left = forward(lattice), _backward(lattice)
    total = total_of(lattice, reached)
    further = reached[1:, HELD, :width] + lattice.further_hold + left[:, HELD]
    states = reached[1:, :, 1 : 1 + width] + left
    return Chances(np.exp(states - total), np.exp(further - total), total)


def best_path(lattice: Lattice) -> tuple[list[tuple[int, int, int]], float]:
    """The best underlay and its score. Each row has `OWN` or `SHARES`, a first note and a last."""
    reached = forward(lattice, np.maximum)
    first = [0, *lattice.first.tolist()]

    def scores(row: int, note: int) -> Floats:
        found: Floats = reached[row + 1, :, 1 + note - first[row + 1]].copy()
        return found

    note = lattice.notes
    ends = scores(len(lattice.first) - 1, note)
    state = int(ends.argmax())
    path = []
    for row in reversed(range(len(lattice.first))):
        last = note
        while state == HELD:
            column, note = note - first[row + 1], note - 1
            ways = scores(row, note)
            ways[:HELD] += lattice.first_hold[row, column]
            ways[SHARES] += lattice.hold_after_share[row]
            ways[HELD] += lattice.further_hold[row, column]
            state = int(ways.argmax())
        path.append((state, note, last))
        if state == OWN:
            ways = scores(row - 1, note - 1)
            ways[HELD] += lattice.own_after_hold[row, note - first[row + 1]]
            note -= 1
        else:
            ways = scores(row - 1, note) + lattice.share_after[row]
        state = int(ways.argmax())
    return path[::-1], float(ends.max())
