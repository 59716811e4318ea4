"""Synthesizer V's unit of time."""

from descant.score.time import Fraction

BLICKS_A_BEAT = 705_600_000


def to_blicks(beat: Fraction) -> int:
    """The blick nearest to a beat.

    Round positions, never lengths, so that notes that touch still do.
    """
    return (2 * beat.numerator * BLICKS_A_BEAT + beat.denominator) // (2 * beat.denominator)


def to_beats(blicks: int) -> Fraction:
    return Fraction(blicks, BLICKS_A_BEAT)
