"""Fits a player's rhythm to the chord changes."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from descant.band.choices import Pattern
from descant.band.grid import HOLD, REST, TINY, steps
from descant.band.plan import PlannedBar
from descant.score.chords import Chord
from descant.score.model import ChordChange


class ChordSpan(NamedTuple):
    """The beats for which one chord lasts."""

    start: float
    end: float
    # None is silence.
    chord: Chord | None


class Stroke(NamedTuple):
    """One sign of a pattern in its place in the song, with the holds after it."""

    start: float
    end: float
    sign: str
    bar: PlannedBar


class BandNote(NamedTuple):
    """A note as it is written for a player: on the grid, before swing and their own timing."""

    start: float
    end: float
    pitch: int
    velocity: float
    muted: bool = False
    # Seconds after the beat, for the later strings of a strum.
    delay: float = 0.0


def chord_spans(changes: Sequence[ChordChange]) -> list[ChordSpan]:
    """Make the chart: the chord changes, with a chord that is only repeated joined into one."""
    found: list[ChordSpan] = []
    for change in changes:
        start, end = float(change.onset), float(change.onset + change.duration)
        if found and found[-1].chord == change.chord and start - found[-1].end < TINY:
            start = found.pop().start
        found.append(ChordSpan(start, end, change.chord))
    return found


def over_chords(
    bars: Sequence[PlannedBar],
    chart: Sequence[ChordSpan],
    pattern_of: Callable[[PlannedBar], Pattern],
    opening: str,
    patience: float,
) -> Iterator[tuple[int, Chord, list[Stroke]]]:
    """Yield each chord with its place in the chart and its strokes, none of which outlasts it.

    A change is marked with the `opening` sign if a stroke is held across it, or if none follows
    within `patience` beats.
    """
    strokes = _strokes(bars, pattern_of)
    starts = [stroke.start for stroke in strokes]
    bar_starts = [bar.start for bar in bars]
    for index, (start, end, chord) in enumerate(chart):
        if chord is None:
            continue
        first = bisect_left(starts, start - TINY)
        own = strokes[first : bisect_left(starts, end - TINY)]
        wait = own[0].start - start if own else float("inf")
        bar = bars[bisect_left(bar_starts, start + TINY) - 1]
        if wait > TINY and pattern_of(bar):
            held_until = strokes[first - 1].end if first else start
            if held_until > start + TINY:
                own.insert(0, Stroke(start, held_until, opening, bar))
            elif wait > patience + TINY:
                own.insert(0, Stroke(start, start + min(wait, 1), opening, bar))
        yield index, chord, [each._replace(end=end) if each.end > end else each for each in own]


def _strokes(
    bars: Sequence[PlannedBar], pattern_of: Callable[[PlannedBar], Pattern]
) -> list[Stroke]:
    marks = [
        (beat, sign, bar)
        for bar in bars
        for beat, sign in steps(pattern_of(bar), bar)
        if sign != HOLD
    ]
    ends = [beat for beat, _, _ in marks[1:]] + [bars[-1].end]
    return [
        Stroke(beat, end, sign, bar)
        for (beat, sign, bar), end in zip(marks, ends, strict=False)
        if sign != REST
    ]
