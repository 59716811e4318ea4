"""A voice's times as a score shows them: without swing, and on divisions that can be written."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import groupby
from math import lcm

from descant.score.model import Note, Section
from descant.score.swing import STRAIGHT
from descant.score.time import Bars, Fraction

Edges = tuple[Fraction, Fraction]

_LARGEST_TUPLET = 15
_FINEST_HALVING = 32
_GRIDS = (4, 8, 16, 32, 64, 128)


def odd_part(number: int) -> int:
    """Divide a number by 2 until it is odd."""
    return number // (number & -number)


def written_times(
    notes: Sequence[Note], sections: Sequence[Section], bars: Bars
) -> tuple[list[Edges], list[int]]:
    """Return each note's start and end, and the bars in which some had to be rounded."""
    starts = [section.start for section in sections]
    edges = sorted({edge for note in notes for edge in (note.onset, note.end)})
    moved: dict[Fraction, Fraction] = {}
    rounded = []
    for beat, found in groupby(edges, lambda edge: _beat_of(edge, bars)):
        places = played = [edge - beat for edge in found]
        bar = bars.at(beat)
        room = min(bars.start(bar + 1) - beat, Fraction(1))
        if sections and room == 1:
            index = max(bisect_right(starts, beat) - 1, 0)
            ratios = [sections[index].swing]
            # A pickup has the swing of the section that it leads to.
            if bars.start(bar + 1) == sections[index].end and not _on_sixteenths(places):
                ratios += [section.swing for section in sections[index + 1 : index + 2]]
            choices = ([_unswung(place, ratio) for place in places] for ratio in ratios)
            places = next(filter(_on_sixteenths, choices), places)
        division = lcm(*(place.denominator for place in places))
        if odd_part(division) > _LARGEST_TUPLET or division // odd_part(division) > _FINEST_HALVING:
            places = _rounded(places, room)
            rounded.append(bar)
        moved |= {beat + old: beat + new for old, new in zip(played, places, strict=True)}
    return [(moved[note.onset], moved[note.end]) for note in notes], rounded


def _beat_of(edge: Fraction, bars: Bars) -> Fraction:
    start = bars.start(bars.at(edge))
    return start + (edge - start) // 1


def _on_sixteenths(places: Sequence[Fraction]) -> bool:
    return all(4 % place.denominator == 0 for place in places)


def _unswung(place: Fraction, ratio: Fraction) -> Fraction:
    if place <= ratio:
        return place * STRAIGHT / ratio
    return STRAIGHT + (place - ratio) * STRAIGHT / (1 - ratio)


def _rounded(places: Sequence[Fraction], room: Fraction) -> list[Fraction]:
    """Round places onto the plainest grid that is near them and keeps them apart."""
    for grid in _GRIDS:
        near = [min(Fraction(round(place * grid), grid), room) for place in places]
        is_close = all(abs(new - old) <= 1 / 16 for old, new in zip(places, near, strict=True))
        if is_close and len({*near, room}) == len(places) + 1:
            break
    return near
