"""The lattice's sums against a listing of every underlay."""

import numpy as np
import pytest

from descant.fitting.lattice import HELD, OWN, SHARES, Lattice, best_path, chances_in


def random_lattice(seed, rows=4, notes=5):
    chance = np.random.default_rng(seed)
    width = int(chance.integers(3, notes + 2))
    first = np.clip(np.arange(rows) * 2 - 1, 0, notes + 1 - width)
    by_cell = [chance.normal(size=(rows, width)) for _ in range(5)]
    return Lattice(notes, first, *by_cell, chance.normal(size=(rows, 3)), chance.normal(size=rows))


def every_underlay(lattice, row=0, note=0, state=OWN):
    """Yield each underlay's score, and for each row its state, first note and last."""
    if row == len(lattice.first):
        yield from [(0.0, [])] * (note == lattice.notes)
        return
    reach = range(lattice.first[row], lattice.first[row] + lattice.own.shape[1])
    for start, first in ((OWN, note + 1), (SHARES, note)):
        if first not in reach:
            continue
        at = first - reach.start
        if start == OWN:
            score = lattice.own[row, at] + lattice.own_after_hold[row, at] * (state == HELD)
        else:
            score = lattice.share[row, at] + lattice.share_after[row, state]
        for last in range(first, reach.stop):
            if last == first + 1:
                score += lattice.first_hold[row, at + 1] + lattice.hold_after_share[row] * start
            elif last > first:
                score += lattice.further_hold[row, last - reach.start]
            for rest, path in every_underlay(
                lattice, row + 1, last, HELD if last > first else start
            ):
                yield score + rest, [(start, first, last), *path]


@pytest.mark.parametrize("seed", range(20))
def test_sums_and_the_best_path_agree_with_a_listing(seed):
    lattice = random_lattice(seed)
    listed = list(every_underlay(lattice))
    total = np.logaddexp.reduce([score for score, _ in listed])
    states = np.zeros((len(lattice.first), 3, lattice.own.shape[1]))
    for score, path in listed:
        for row, (state, first, last) in enumerate(path):
            first, last = first - lattice.first[row], last - lattice.first[row]
            states[row, state, first] += np.exp(score - total)
            states[row, HELD, first + 1 : last + 1] += np.exp(score - total)
    chances = chances_in(lattice)
    assert chances.total == pytest.approx(total)
    assert chances.of_states == pytest.approx(states)
    path, score = best_path(lattice)
    assert (pytest.approx(score), path) == max(listed)
