"""Finds a tempo, its beats and its bar lines in the times at which notes start.

A grid's *fit* is how nearly the onsets lie at one place in its steps, wherever that is: 1 if they
all do, and near 0 if they are scattered.
"""

import cmath
from bisect import bisect
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from math import sqrt, tau

# A tempo is given within this octave, unless its notes would then be finer than sixteenths.
_SLOWEST_USUAL = 82
_SEARCHED = (55, 200)
# The onsets are sampled so many times a second, for so many seconds.
_RATE, _SECONDS = 100, 600
_SAMPLES = 2**19
# Scattered onsets reach about this fit, over the root of their number, at one tempo or another.
_CHANCE = 3.2
_WEAKEST_FIT = 0.3
# A rounder tempo is taken if it has this share of the best one's fit.
_NEARLY = 0.97
_STEPS_A_BEAT = 12
_CLEARLY = 1.15
# In beats, from one onset to the next: where middling notes begin, and where long ones do.
_LENGTHS = (0.7, 1.4)


def fit(beats: Sequence[float]) -> float:
    """Return the fit of the best of eighths, triplets and sixteenths."""
    return max(abs(_mean_turn(beats, division)) for division in (2, 3, 4))


def is_convincing(fitness: float, notes: int) -> bool:
    return fitness >= max(_WEAKEST_FIT, _CHANCE / sqrt(notes))


def beats_at(seconds: Sequence[float], bpm: float) -> list[float]:
    return [each * bpm / 60 for each in seconds]


def usual_tempo(bpm: float) -> float:
    """Halve or double a tempo until it is one that people count in."""
    while bpm >= 2 * _SLOWEST_USUAL:
        bpm /= 2
    while bpm < _SLOWEST_USUAL:
        bpm *= 2
    return bpm


def likeliest_tempo(seconds: Sequence[float], preferred: Sequence[float] = ()) -> float | None:
    """Return the steady tempo that some onsets, in order, keep to, or None if they keep none.

    One of `preferred`, or else a round number, is taken if it does nearly as well.
    """
    seconds = [each for each in seconds if each - seconds[0] < _SECONDS]
    if not is_convincing(1, max(len(seconds), 1)):
        return None
    found = _strongest_tempo(seconds)
    best = fit(beats_at(seconds, found))
    if not is_convincing(best, len(seconds)):
        return None
    usual = usual_tempo(found)
    if fit(beats_at(seconds, usual)) >= best / _CLEARLY:
        found = usual
    best = fit(beats_at(seconds, found))
    octaves = [each * factor for each in preferred for factor in (1, 2, 0.5)]
    near = [each for each in octaves if abs(each - found) < 0.1]
    plainer = (round(each, 3) for each in (*near, *(round(found, n) for n in (0, 1, 2))))
    return next(
        (b for b in plainer if fit(beats_at(seconds, b)) >= _NEARLY * best), round(found, 3)
    )


def _strongest_tempo(seconds: Sequence[float]) -> float:
    """Return the tempo whose beats and their divisions are strongest in the onsets' spectrum."""
    import numpy as np

    places = np.rint((np.array(seconds) - seconds[0]) * _RATE).astype(int)
    spectrum = np.abs(np.fft.rfft(np.bincount(places), _SAMPLES)) / len(seconds)
    tempos = np.arange(*_SEARCHED, 0.002)
    beat, half, third, quarter, sixth = (
        spectrum[np.rint(tempos * division / 60 * _SAMPLES / _RATE).astype(int)]
        for division in (1, 2, 3, 4, 6)
    )
    # Triplets are rarer, and any even rhythm is also triplets at another tempo.
    strength = beat + np.maximum(half + quarter, 0.9 * (third + np.minimum(third, sixth)))
    return float(tempos[np.argmax(strength)])


def _mean_turn(beats: Sequence[float], division: int) -> complex:
    return sum(cmath.rect(1, tau * division * beat) for beat in beats) / max(len(beats), 1)


def grid_offset(beats: Sequence[float]) -> float:
    """Return how far the onsets lie after the nearest step of their grid, in beats."""
    # Of two divisions that fit, the finer says more exactly where the steps are.
    turns = {division: _mean_turn(beats, division) for division in (4, 2, 3)}
    strongest = max(map(abs, turns.values()))
    division = next(each for each, turn in turns.items() if 2 * abs(turn) >= strongest)
    return cmath.phase(turns[division]) / tau / division


def is_in_three(beats: Sequence[float]) -> bool:
    """Tell whether a rhythm, which lies on the grid, repeats in threes rather than in fours."""
    steps = {round(beat * 2) for beat in beats}
    threes, fours = (
        sum(step + 2 * lag in steps for step in steps for lag in lags)
        for lags in ((3, 6, 18), (4, 8, 16))
    )
    return threes > _CLEARLY * fours


def downbeat_strengths(beats: Sequence[float], bar_length: float) -> dict[float, float]:
    """Say how well each place in a bar would do as its downbeat. The onsets lie on the grid."""
    size = round(bar_length * _STEPS_A_BEAT)
    straight = max(abs(_mean_turn(beats, division)) for division in (2, 4))
    division = 3 if abs(_mean_turn(beats, 3)) > straight else 4
    stride = _STEPS_A_BEAT // division
    notes = Counter(
        (round(beat * division) * stride % size, bisect(_LENGTHS, following - beat))
        for beat, following in pairwise(beats)
    )
    return {
        start / _STEPS_A_BEAT: sum(
            many * _accents((step - start) % size, size)[length]
            for (step, length), many in notes.items()
        )
        / len(beats)
        for start in range(0, size, stride)
    }


def _accents(step: int, size: int) -> tuple[float, float, float]:
    """Return how usual it is for a short, a middling and a long note to start at a step of a bar.

    Long notes fall on the downbeat or just ahead of it, and short ones lead up to it.
    """
    if step == 0:
        return -0.3, 1.0, 1.8
    if step % _STEPS_A_BEAT == 0:
        return 0.1, 0.8, 0.2
    # A straight or a swung eighth.
    if step % _STEPS_A_BEAT in (6, 8):
        return (0.1, 0.0, 0.9) if size - step < _STEPS_A_BEAT else (0.0, 0.0, 0.1)
    return -1.5, -1.5, -1.5
