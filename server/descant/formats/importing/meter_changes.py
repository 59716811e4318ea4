"""Gives bars to the changes of meter of a file that places them by their time."""

from collections.abc import Sequence

from descant.formats.importing.assembly import is_meter
from descant.formats.importing.input_file import ImportReport
from descant.score.time import COMMON_TIME, ZERO, Fraction, Meter


def on_a_sixteenth(beat: Fraction) -> Fraction:
    return Fraction(round(beat * 4), 4)


def meters_by_bar(
    stated: Sequence[tuple[Fraction, int, int]], report: ImportReport
) -> list[tuple[int, int, int]]:
    """Give each change of meter its bar. One that comes early cuts the bar before it short."""
    meters: list[tuple[int, int, int]] = []
    bar, start, current = 0, ZERO, COMMON_TIME
    for beat, numerator, denominator in stated:
        length = current.length
        whole_bars, rest = divmod(max(on_a_sixteenth(beat) - start, ZERO), length)
        if not is_meter(numerator, denominator):
            meters.append((bar + whole_bars, numerator, denominator))
            continue
        if meters and rest and (numerator, denominator) == current:
            continue
        bar, start = bar + whole_bars, start + whole_bars * length
        if rest:
            meters.append((bar, rest.numerator, 4 * rest.denominator))
            report.at_beat("Cut short by a change of meter", "", start, noun="bar")
            bar, start = bar + 1, start + rest
        current = Meter(numerator, denominator)
        meters.append((bar, *current))
    return meters
