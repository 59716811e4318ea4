"""Finds how far ahead of the beat, or behind it, a passage was sung or drawn."""

from cmath import phase, rect
from collections.abc import Iterator, Sequence
from math import cos, tau

from descant.notate.values import as_float
from descant.score.time import ZERO, Fraction

_NOTES_A_PASSAGE = 32
# So many notes in a row have one drift.
_NOTES_A_STEP = 8
_FEWEST_LOOSE = 8
# How well the notes must agree on a drift, from 0 to 1. Triplets and a careless hand don't.
_LEAST_AGREEMENT = 0.3
# In beats. A smaller drift changes no rounding, and a larger may be one from the next sixteenth.
_SLIGHT, _DOUBTFUL = 0.025, 0.11


def is_loose(beat: Fraction) -> bool:
    """Whether a time is on none of the grids that notes are usually written on."""
    return beat.denominator not in (1, 2, 3, 4, 6)


def drifts(onsets: Sequence[Fraction]) -> Iterator[Fraction]:
    """For each note, how many beats after their places the notes around it start."""
    for first in range(0, len(onsets), _NOTES_A_STEP):
        start = max(first - (_NOTES_A_PASSAGE - _NOTES_A_STEP) // 2, 0)
        around = onsets[start : start + _NOTES_A_PASSAGE]
        # Thirty-seconds that are drawn on their grid are no sign of a free hand.
        is_free = sum(onset.denominator > 16 for onset in around) >= _FEWEST_LOOSE
        drift = _drift([as_float(onset) for onset in around]) if is_free else ZERO
        yield from (drift for _ in onsets[first : first + _NOTES_A_STEP])


def _drift(onsets: Sequence[float]) -> Fraction:
    """The mean distance of some times from their sixteenths, taken as angles."""
    mean = sum(rect(1, 4 * tau * onset) for onset in onsets) / len(onsets)
    drift = phase(mean) / (4 * tau)
    if abs(mean) < _LEAST_AGREEMENT or abs(drift) < _SLIGHT:
        return ZERO
    # Of the two readings, the one that puts more notes on eighths is taken.
    if abs(drift) > _DOUBTFUL and sum(cos(2 * tau * (onset - drift)) for onset in onsets) < 0:
        drift -= 0.25 if drift > 0 else -0.25
    return Fraction(round(drift * 96), 96)
