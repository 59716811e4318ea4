"""Decides how many beats a row holds, and where each row ends."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from math import ceil
from typing import NamedTuple

from descant.pictures.backdrop import ShownBar
from descant.pictures.notes import ShownNote, beat_widths_needed

_GUTTER = 32
# Rows of these lengths keep four-bar phrases lined up.
_BARS_IN_A_ROW = (8, 4, 2, 1)
_WIDEST_NEEDED = 110
# The share of lyrics that should fit inside their notes.
_FITTING = 0.85


class RowExtent(NamedTuple):
    # Counted from 0. The row may hold only a part of the first or the last.
    bars: range
    # In beats.
    start: float
    end: float

    def opened_by(self, bar: ShownBar, start: float) -> "RowExtent":
        """This row, reaching back to a beat of a bar."""
        return RowExtent(range(bar.number - 1, self.bars.stop), start, self.end)


def margins(width: int) -> tuple[int, int, int]:
    """For a picture so wide: its margin, the left of its grid, and the grid's width."""
    margin = 28 if width >= 900 else 10
    return margin, margin + _GUTTER, width - 2 * margin - _GUTTER


def beat_width(notes: Sequence[ShownNote], narrowest: float, fewest: int = 1) -> float:
    """The pixels that a beat needs, so that most lyrics fit in their notes.

    With fewer lyrics than `fewest`, those still to come are taken to fit.
    """
    needs = beat_widths_needed(notes)
    needs = sorted(needs + [0] * (fewest - len(needs)))
    return min(max(needs[int(_FITTING * len(needs))], narrowest), _WIDEST_NEEDED)


def usual_length(bars: Sequence[ShownBar]) -> float:
    [(usual, _)] = Counter(bar.end - bar.start for bar in bars).most_common(1)
    return usual


def bars_that_fit(length: float, room: float, beat_width: float) -> int:
    return next((n for n in _BARS_IN_A_ROW if n * length * beat_width <= room), 1)


def lines_of(
    bars: Sequence[ShownBar], section_starts: Sequence[int], beats: float
) -> list[RowExtent]:
    """Divide bars into rows of at most so many `beats`. A longer bar is cut.

    A section starts a row, unless all of it fits on the one before.
    """

    def fit(first: int, end: int) -> bool:
        return bars[end - 1].end - bars[first].start <= beats + 1e-6

    shown = range(bars[0].number - 1, bars[-1].number)
    sections = {0, len(bars), *(bar - shown.start for bar in section_starts if bar in shown)}
    starts = [0]
    for first, end in pairwise(sorted(sections)):
        if first > starts[-1] and not fit(starts[-1], end):
            starts.append(first)
        for bar in range(first, end):
            if bar > starts[-1] and not fit(starts[-1], bar + 1):
                starts.append(bar)
    lines: list[RowExtent] = []
    for first, end in pairwise([*starts, len(bars)]):
        if fit(first, end):
            lines.append(RowExtent(shown[first:end], bars[first].start, bars[end - 1].end))
        else:
            lines += _parts_of(bars[first], beats)
    return lines


def _parts_of(bar: ShownBar, beats: float) -> Iterator[RowExtent]:
    step = part_length(bar, ceil((bar.end - bar.start) / beats))
    for part in range(ceil((bar.end - bar.start) / step)):
        start = bar.start + part * step
        yield RowExtent(range(bar.number - 1, bar.number), start, min(start + step, bar.end))


def part_length(bar: ShownBar, parts: int) -> float:
    """The beats of a row that has one of so many parts of a bar. It is cut where it is counted."""
    pulse = max(float(bar.meter.pulse), 1)
    return ceil((bar.end - bar.start) / parts / pulse) * pulse


def edges(lines: Sequence[RowExtent]) -> list[float]:
    return [lines[0].start, *(line.end for line in lines)]
