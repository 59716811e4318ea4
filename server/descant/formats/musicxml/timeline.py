"""Lays the played bars end to end, with bar lines where the music's downbeats are."""

from collections.abc import Sequence
from math import ceil
from typing import NamedTuple

from descant.formats.importing.report import ImportReport
from descant.formats.musicxml.printed import PrintedBar, PrintedPart
from descant.formats.musicxml.route import TOO_LONG
from descant.score.imported import ChordMark
from descant.score.time import ZERO, Fraction, Meter, Tempo
from descant.source import limits
from descant.source.diagnostics import DescantError

_COMMON_TIME = Meter(4, 4)
_USUAL_TEMPO = 120.0
# What rounded tuplets may add up to.
_SLACK = Fraction(1, 20)
_LARGEST_NUMERATOR = 64


class BarTimes(NamedTuple):
    # Of each played bar.
    starts: list[Fraction]
    lengths: list[Fraction]
    meters: list[tuple[int, Meter]]


def timeline_of(
    bars: Sequence[PrintedBar],
    parts: Sequence[PrintedPart],
    sung: Sequence[PrintedPart],
    order: Sequence[int],
    report: ImportReport,
) -> BarTimes:
    stated = _meters(bars, parts, report)
    written = [_length(n, bar, stated[n], parts, sung) for n, bar in enumerate(bars)]
    lengths = [written[bar] for bar in order]
    starts: list[Fraction] = []
    meters: list[Meter] = []
    position = ZERO
    while (index := len(starts)) < len(order):
        meter, length = stated[order[index]], lengths[index]
        following = lengths[index + 1] if index + 1 < len(order) else None
        if index == 0 and length < meter.length and following is not None:
            starts.append(meter.length - length)
            filled = [meter]
        elif following is not None and length + following == meter.length:
            # A bar that a repeat sign or the end of a line cuts in two.
            starts += [position, position + length]
            filled = [meter]
        else:
            starts.append(position)
            is_full = length == meter.length or (following is None and length < meter.length)
            filled = [meter] if is_full else _meters_lasting(length, meter)
            if not is_full:
                report.in_bar(order[index], "A bar that does not fit its meter gets one of its own")
        meters += filled
        position += sum(each.length for each in filled)
        if len(meters) > limits.MAX_BARS:
            raise DescantError(TOO_LONG)
    changes = [(n, meter) for n, meter in enumerate(meters) if not n or meter != meters[n - 1]]
    return BarTimes(starts, lengths, changes)


def _meters(
    bars: Sequence[PrintedBar], parts: Sequence[PrintedPart], report: ImportReport
) -> list[Meter]:
    """Return the meter of each printed bar, in a form that the notation can write."""
    meter = next((bar.meter for bar in bars if bar.meter), _COMMON_TIME)
    if bars[0].meter is None:
        if max(part.lengths[0] for part in parts) > meter.length:
            meter = _COMMON_TIME
        report.say(f"The score starts with no meter, so {meter} is assumed.")
    meters = []
    for bar in bars:
        meter = bar.meter or meter
        is_writable = meter.numerator <= _LARGEST_NUMERATOR and 32 % meter.denominator == 0
        meters.append(meter if is_writable else _meters_lasting(meter.length, _COMMON_TIME)[0])
    return meters


def _length(
    index: int,
    bar: PrintedBar,
    meter: Meter,
    parts: Sequence[PrintedPart],
    sung: Sequence[PrintedPart],
) -> Fraction:
    """Return how long a printed bar lasts, where its parts may disagree."""
    lengths = [part.lengths[index] for part in parts]
    is_kept = any(abs(length - meter.length) <= _SLACK for length in lengths)
    # An accompaniment's stray rest or unmarked tuplet does not hold up the singers.
    if is_kept and all(part.lengths[index] <= meter.length + _SLACK for part in sung):
        return meter.length
    # A whole rest stands for a bar of any length.
    filler = min(bar.filler, meter.length) if bar.filler != 4 else meter.length
    return max(lengths) or filler or meter.length


def _meters_lasting(length: Fraction, around: Meter) -> list[Meter]:
    """Return the meter of one bar of this length, or of several if it is too long for one."""
    thirty_seconds = ceil(length * 8)
    denominator = next(
        each
        for each in (around.denominator, 4, 8, 16, 32)
        if each == 32 or thirty_seconds % (32 // each) == 0
    )
    numerator = thirty_seconds * denominator // 32
    if numerator <= _LARGEST_NUMERATOR:
        return [Meter(numerator, denominator)]
    whole, rest = divmod(numerator, denominator)
    full = [_COMMON_TIME] * whole
    return [*full, Meter(rest, denominator)] if rest else full


def tempos_of(
    bars: Sequence[PrintedBar], order: Sequence[int], timeline: BarTimes, report: ImportReport
) -> list[Tempo]:
    """List the tempos as played. After a jump it is the one in force there on the page."""
    marked = [(n, place) for n, bar in enumerate(bars) for place in sorted(bar.tempos)]
    first_bar, first_place = marked[0] if marked else (-1, ZERO)
    # A mark is often placed over the first full bar, and not over its pickup.
    if first_bar == 0 or (first_bar == 1 and not first_place and timeline.starts[0]):
        bpm = bars[first_bar].tempos[first_place]
    else:
        bpm = _USUAL_TEMPO
        report.say(f"The score starts with no tempo, so {_USUAL_TEMPO:g} is assumed.")
    tempos = [Tempo(ZERO, bpm)]
    in_force = []
    for bar in bars:
        in_force.append(bpm)
        bpm = bar.tempos[max(bar.tempos)] if bar.tempos else bpm
    for index, start, length in zip(order, timeline.starts, timeline.lengths, strict=True):
        for place, pace in sorted(({ZERO: in_force[index]} | bars[index].tempos).items()):
            if pace != tempos[-1].bpm:
                tempos.append(Tempo(start + min(place, length), pace))
        _refuse_too_many(tempos)
    return tempos


def chords_of(
    bars: Sequence[PrintedBar], order: Sequence[int], timeline: BarTimes, report: ImportReport
) -> list[ChordMark]:
    marks: list[ChordMark] = []
    for index, start, length in zip(order, timeline.starts, timeline.lengths, strict=True):
        chords = sorted(bars[index].chords.items(), key=lambda each: each[0])
        marks += [ChordMark(start + min(place, length), chord) for place, chord in chords]
        if bars[index].has_unknown_chord:
            report.in_bar(index, "Chord symbols that can't be read are left out")
        _refuse_too_many(marks)
    return marks


def _refuse_too_many(marks: Sequence[object]) -> None:
    if len(marks) > limits.MAX_NOTES:
        raise DescantError(f"the score has more than {limits.MAX_NOTES:,} chords or tempos")
