"""Weighs how hard some words are forced on a tune, so that two readings can be compared."""

from collections.abc import Sequence
from itertools import pairwise

from descant.edit.rewording.places import WordPlace
from descant.language.underlay import FitChoice, Underlay
from descant.score.time import Fraction

_OF_A_GUESS = {
    FitChoice.HELD: 0.5,
    FitChoice.SWALLOWED: 0.5,
    FitChoice.STRETCHED: 0.5,
    FitChoice.DOUBTFUL: 0.25,
    FitChoice.SILENT: 1.0,
    FitChoice.CUT: 1.5,
    FitChoice.OVER_A_REST: 2.0,
}
_OF_A_LINE_OFF_ITS_PHRASE = 1.5
# In beats: the singer has stopped.
_REST = Fraction(1, 2)


def strain_of(underlay: Underlay, rows: Sequence[Sequence[WordPlace]]) -> float:
    """Count the guesses, the lines that a rest breaks, and those that start in mid-phrase."""
    broken = sum(b.onset - a.end >= _REST for row in rows for a, b in pairwise(row))
    run_on = sum(one[-1].end == other[0].onset for one, other in pairwise(rows))
    guessed = sum(_OF_A_GUESS.get(guess.choice, 0) for guess in underlay.guesses)
    return guessed + _OF_A_LINE_OFF_ITS_PHRASE * (broken + run_on)
