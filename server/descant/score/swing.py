"""Swing: each half of a beat is stretched evenly."""

from collections.abc import Sequence

from descant.score.time import Bars, Fraction

STRAIGHT = Fraction(1, 2)
SHUFFLE = Fraction(66, 100)


def swung(edges: Sequence[Fraction], ratio: Fraction, bars: Bars) -> list[Fraction]:
    """Move one voice's note edges. A beat with an edge off the sixteenth grid stays as written."""
    beats = [beat_around(edge, bars) for edge in edges]
    straight = {
        beat
        for edge, beat in zip(edges, beats, strict=True)
        if beat is not None and 4 % (edge - beat).denominator
    }
    return [
        edge if beat is None or beat in straight else beat + stretched(edge - beat, ratio)
        for edge, beat in zip(edges, beats, strict=True)
    ]


def unswung(beat: Fraction, ratio: Fraction, bars: Bars) -> Fraction:
    """Where a swung edge is written. Only those on the sixteenth grid are ever moved."""
    if ratio == STRAIGHT:
        return beat
    part = bars.place(beat) % 1
    moved = {ratio / 2: Fraction(1, 4), ratio: Fraction(1, 2), (1 + ratio) / 2: Fraction(3, 4)}
    return beat - part + moved.get(part, part)


def beat_around(edge: Fraction, bars: Bars) -> Fraction | None:
    """The start of the beat that holds an edge, with beats counted from the bar line.

    None in the half beat that ends a bar of 7/8.
    """
    bar = bars.at(edge)
    start = bars.start(bar)
    whole = (edge - start) // 1
    return start + whole if whole + 1 <= bars.length(bar) else None


def stretched(part: Fraction, ratio: Fraction) -> Fraction:
    """Where swing takes a place in a beat."""
    if part <= STRAIGHT:
        return 2 * part * ratio
    return ratio + (2 * part - 1) * (1 - ratio)
