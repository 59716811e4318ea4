"""Writes chords as `chords:` lines. A chart is the chords of some bars, bar by bar."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from itertools import pairwise
from operator import attrgetter

from descant.notate.timing import simplest
from descant.notate.values import exact_number
from descant.score.chords import Chord
from descant.score.imported import ChordMark
from descant.score.pitch import Key
from descant.score.spelling import chord_in
from descant.score.time import ZERO, Bars, Fraction

# A bar's chords, each with its length.
BarOfChords = tuple[tuple[Chord | None, Fraction], ...]

_BARS_A_LINE = 8
_BEAT = attrgetter("beat")


def tidy_chords(marks: Sequence[ChordMark]) -> list[ChordMark]:
    """Put chords in order from beat 0, with no two at one time and each unlike the one before."""
    by_beat: dict[Fraction, Chord | None] = {ZERO: None}
    for beat, chord in sorted(marks, key=_BEAT):
        by_beat[simplest(max(beat, ZERO))] = chord
    tidied: list[ChordMark] = []
    for beat, chord in by_beat.items():
        if not tidied or tidied[-1].chord != chord:
            tidied.append(ChordMark(beat, chord))
    return tidied


def chart_of(marks: Sequence[ChordMark], bars: Bars, first: int, stop: int) -> list[BarOfChords]:
    """The chords of bars `first` up to `stop`, from tidy marks. Empty if none sounds there."""
    if len(marks) == 1 and marks[0].chord is None:
        return []
    chart = []
    for bar in range(first, stop):
        start, end = bars.start(bar), bars.start(bar + 1)
        heard = marks[
            bisect_right(marks, start, key=_BEAT) - 1 : bisect_left(marks, end, key=_BEAT)
        ]
        edges = pairwise([start, *(mark.beat for mark in heard[1:]), end])
        chart.append(tuple((m.chord, b - a) for m, (a, b) in zip(heard, edges, strict=True)))
    return chart if any(chord for bar in chart for chord, _ in bar) else []


def transposed_chart(chart: Sequence[BarOfChords], semitones: int) -> list[BarOfChords]:
    return [
        tuple((chord and chord.transposed(semitones), length) for chord, length in bar)
        for bar in chart
    ]


def chord_lines(
    chart: Sequence[BarOfChords], key: Key, symbols: Mapping[Chord, str] | None = None
) -> list[str]:
    """The bodies of a chart's `chords:` lines.

    `symbols` has the chords that are to be typed in a way of their own, such as `V7`.
    """
    written = [_bar_text(bar, key, symbols or {}) for bar in chart]
    return [
        " ".join(written[first : first + _BARS_A_LINE])
        for first in range(0, len(written), _BARS_A_LINE)
    ]


def _bar_text(bar: BarOfChords, key: Key, symbols: Mapping[Chord, str]) -> str:
    is_even = len({length for _, length in bar}) == 1
    words = [
        (symbols.get(chord) or chord_in(key, chord) if chord else "N.C.")
        + ("" if is_even else f":{exact_number(length)}")
        for chord, length in bar
    ]
    return f"{' '.join(words)} |"
