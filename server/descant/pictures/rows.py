"""Wraps bars into rows, and turns a row's beats and pitches into pixels."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from descant.score.time import Bars

SEMITONE = 7
NOTE_HEIGHT = 16

# Rows of these lengths keep four-bar phrases lined up.
_BARS_IN_A_ROW = (8, 4, 2, 1)
_NARROWEST_BEAT = 30
_WIDEST_NEEDED = 110
# The share of lyrics that should fit inside their notes.
_FITTING = 0.85


class Frame(NamedTuple):
    """Where one row of the roll lies in the picture."""

    bars: range
    # In beats.
    start: float
    end: float
    beat_width: float
    left: float
    # Of the grid, under the sections and chords.
    top: float
    # Empty where nobody sings.
    pitches: range

    @property
    def right(self) -> float:
        return self.x(self.end)

    @property
    def height(self) -> float:
        return max(len(self.pitches), 3) * SEMITONE

    @property
    def bottom(self) -> float:
        return self.top + self.height

    def x(self, beat: float) -> float:
        """Give the x of a beat. One outside the row is at its edge."""
        return self.left + (min(max(beat, self.start), self.end) - self.start) * self.beat_width

    def y(self, pitch: int) -> float:
        """Give the y of the middle of a pitch's lane."""
        return self.top + (self.pitches.stop - pitch - 0.5) * SEMITONE


def beats_in_a_row(bars: Bars, shown: range, room: float, needs: Sequence[float]) -> float:
    """Choose how many beats fill a row that is `room` pixels wide, so that most lyrics fit.

    `needs` holds, for each lyric, the width of a beat at which it fits in its note.
    """
    need = sorted(needs)[int(_FITTING * len(needs))] if needs else 0
    need = min(max(need, _NARROWEST_BEAT), _WIDEST_NEEDED)
    lengths = Counter(float(bars.length(bar)) for bar in shown)
    [(usual, _)] = lengths.most_common(1)
    fits = next((n for n in _BARS_IN_A_ROW if n * usual * need <= room), 1)
    # A short piece spreads out, but one bar does not fill a page.
    fits = min(fits, max(len(shown), 2))
    return max(fits * usual, *lengths)


def rows_of(bars: Bars, shown: range, section_starts: Sequence[int], beats: float) -> list[range]:
    """Divide bars into rows of at most so many `beats`.

    A section starts a row, unless all of it fits on the one before.
    """

    def fit(first: int, end: int) -> bool:
        return bars.start(end) - bars.start(first) <= beats + 1e-6

    edges = sorted({shown.start, shown.stop, *(bar for bar in section_starts if bar in shown)})
    starts = [shown.start]
    for first, end in pairwise(edges):
        if first > starts[-1] and not fit(starts[-1], end):
            starts.append(first)
        for bar in range(first, end):
            if bar > starts[-1] and not fit(starts[-1], bar + 1):
                starts.append(bar)
    return [range(*pair) for pair in pairwise([*starts, shown.stop])]
