"""A voice's rhythm as a score shows it.

Its swing is taken out, and each bar is cut into the values, tuplets and beams that show its beats.
"""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, groupby, pairwise
from math import lcm
from typing import NamedTuple

from descant.score.model import Note, Section
from descant.score.swing import STRAIGHT
from descant.score.time import ONE, ZERO, Bars, Fraction, Meter, index_at

Edges = tuple[Fraction, Fraction]

_LARGEST_TUPLET = 15
_FINEST_HALVING = 32
_GRIDS = (4, 8, 16, 32, 64, 128)
_HALF = Fraction(1, 2)
_PLAIN = [Fraction(4, 2**halvings) for halvings in range(11)]
# The longest first, each with its plain value.
_VALUES = sorted(
    [(value, value) for value in _PLAIN] + [(value * 3 / 2, value) for value in _PLAIN[:-1]],
    reverse=True,
)


def _odd_part(number: int) -> int:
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
            index = index_at(starts, beat)
            ratios = [sections[index].swing]
            # A pickup has the swing of the section that it leads to.
            if bars.start(bar + 1) == sections[index].end and not _on_sixteenths(places):
                ratios += [section.swing for section in sections[index + 1 : index + 2]]
            choices = ([_unswung(place, ratio) for place in places] for ratio in ratios)
            places = next(filter(_on_sixteenths, choices), places)
        division = lcm(*(place.denominator for place in places))
        if (
            _odd_part(division) > _LARGEST_TUPLET
            or division // _odd_part(division) > _FINEST_HALVING
        ):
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


class BarEvent(NamedTuple):
    """A note's share of a bar, or a rest. Times are beats from the bar line."""

    onset: Fraction
    end: Fraction
    # Its index in the voice. None for a rest.
    note: int | None


class Tuplet(NamedTuple):
    start: Fraction
    end: Fraction
    actual: int

    @property
    def normal(self) -> int:
        return 1 << self.actual.bit_length() - 1


@dataclass(slots=True)
class Glyph:
    """One notehead or rest."""

    onset: Fraction
    end: Fraction
    note: int | None
    # In beats, without its dot and its tuplet.
    value: Fraction
    is_dotted: bool
    tuplet: Tuplet | None
    # From the outermost, as MusicXML names them.
    beams: list[str] = field(default_factory=list)

    @property
    def flags(self) -> int:
        return self.value.denominator.bit_length() - 1


def pulses_of(meter: Meter) -> list[Fraction]:
    """Return where the felt beats start, and then the end of the bar."""
    count, unit = meter.numerator, meter.note_value
    if meter.denominator <= 4:
        lengths = [ONE] * int(meter.length)
    elif meter.is_compound:
        lengths = [meter.pulse] * (count // 3)
    elif count == 1:
        lengths = [unit]
    else:
        lengths = [2 * unit] * (count // 2 - 1) + [(2 + count % 2) * unit]
    return [ZERO, *accumulate(lengths)]


def glyphs_of(events: Sequence[BarEvent], meter: Meter) -> list[Glyph]:
    """Cut a bar's events into noteheads and rests. The events must fill it without gaps."""
    pulses = pulses_of(meter)
    edges = [event.onset for event in events]
    tuplets = list(_tuplets(edges, pulses))
    cuts = sorted({edge for tuplet in tuplets for edge in (tuplet.start, tuplet.end)})
    glyphs = []
    for onset, end, note in events:
        for start, stop in pairwise([onset, *(cut for cut in cuts if onset < cut < end), end]):
            tuplet = next((each for each in tuplets if each.start <= start < each.end), None)
            scale = Fraction(tuplet.actual, tuplet.normal) if tuplet else ONE
            while start < stop:
                room = (stop - start) * scale
                length, value = next(
                    (length, value)
                    for length, value in _VALUES
                    if length <= room and (tuplet or _reads_well(start, length, note, pulses))
                )
                glyphs.append(
                    Glyph(start, start + length / scale, note, value, length > value, tuplet)
                )
                start = glyphs[-1].end
    _beam(glyphs, pulses, meter)
    return glyphs


def _tuplets(edges: Sequence[Fraction], pulses: Sequence[Fraction]) -> Iterator[Tuplet]:
    odd = [edge for edge in edges if _odd_part(edge.denominator) > 1]
    index = 0
    while odd and index + 1 < len(pulses):
        start = pulses[index]
        # Three notes over two beats or four are one triplet.
        for width in (4, 2):
            if index % width == 0 and index + width < len(pulses):
                end = pulses[index + width]
                shares = [(edge - start) / (end - start) for edge in edges if start < edge < end]
                division = lcm(*(share.denominator for share in shares))
                if division in (3, 5, 7) and any(start < edge < end for edge in odd):
                    yield Tuplet(start, end, division)
                    break
        else:
            width = 1
            yield from _tuplets_within(start, pulses[index + 1], edges)
        index += width


def _tuplets_within(start: Fraction, end: Fraction, edges: Sequence[Fraction]) -> Iterator[Tuplet]:
    inside = [edge for edge in edges if start < edge < end]
    actual = _odd_part(lcm(*(edge.denominator for edge in inside)))
    if actual == 1:
        return
    parts = 3 if (end - start).numerator == 3 else 2
    joints = [start + (end - start) * part / parts for part in range(1, parts)]
    is_sextuplet = actual == 3 and parts == 2 and len(inside) == 5 and end - start == 1
    if is_sextuplet and all(6 % edge.denominator == 0 for edge in inside):
        yield Tuplet(start, end, 6)
    elif joints[0] in inside or joints[-1] in inside:
        for first, stop in pairwise([start, *joints, end]):
            yield from _tuplets_within(first, stop, inside)
    else:
        yield Tuplet(start, end, actual)


def _reads_well(
    start: Fraction, length: Fraction, note: int | None, pulses: Sequence[Fraction]
) -> bool:
    """Tell whether one value may stand here without hiding the bar's beats."""
    index = bisect_right(pulses, start) - 1
    pulse, end = pulses[index + 1] - pulses[index], start + length
    offset = start - pulses[index]
    is_dotted = length.numerator == 3
    if end <= pulses[index + 1]:
        if pulse.numerator == 3 and length < pulse and note is None:
            return not is_dotted and offset % length == 0
        grain = length / (3 if is_dotted else 1 if note is None else 2)
        return length == pulse or offset % grain == 0 or length == _PLAIN[-1]
    if pulse != 1 or pulses[-1].denominator > 1:
        return not offset and end in pulses and (index % 2 == 0 or len(pulses) % 2 == 0)
    if note is None:
        return not is_dotted and start % length == 0
    beats = len(pulses) - 1
    middle = beats // 2 if beats % 2 == 0 and beats > 2 else 0
    if not offset:
        return length >= 3 / 2 and (length >= 2 or not start < middle < end)
    # A syncopated quarter note, which may not hide the middle of the bar.
    return offset == _HALF and length in (1, 3 / 2) and not start < middle < end


def _beam(glyphs: Sequence[Glyph], pulses: Sequence[Fraction], meter: Meter) -> None:
    def group(glyph: Glyph) -> object:
        if glyph.note is None or not glyph.flags:
            return None
        if glyph.tuplet and glyph.tuplet.end - glyph.tuplet.start > 1:
            return glyph.tuplet
        return bisect_right(pulses, glyph.onset)

    groups = [list(found) for key, found in groupby(glyphs, group) if key is not None]
    if meter in ((4, 4), (2, 2)):
        groups = _with_eighths_in_fours(groups)
    for beamed in groups:
        for index, glyph in enumerate(beamed if len(beamed) > 1 else ()):
            before = beamed[index - 1].flags if index else 0
            after = beamed[index + 1].flags if index + 1 < len(beamed) else 0
            hook = "backward hook" if index else "forward hook"
            for level in range(1, glyph.flags + 1):
                if before >= level:
                    glyph.beams.append("continue" if after >= level else "end")
                else:
                    glyph.beams.append("begin" if after >= level else hook)


def _with_eighths_in_fours(groups: Sequence[list[Glyph]]) -> list[list[Glyph]]:
    joined: list[list[Glyph]] = []
    for group in groups:
        both = (joined[-1] if joined else []) + group
        steps = [glyph.onset % 2 * 2 for glyph in both]
        is_even = all(glyph.end - glyph.onset == _HALF for glyph in both)
        if joined and steps == [0, 1, 2, 3] and is_even and both[-1].end - both[0].onset == 2:
            joined[-1] = both
        else:
            joined.append(group)
    return joined
