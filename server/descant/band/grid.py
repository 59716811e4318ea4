"""Lays a pattern of four beats over a bar of any meter."""

import math
from functools import lru_cache
from typing import NamedTuple

from descant.band.choices import Pattern
from descant.band.plan import PlannedBar
from descant.score.time import Meter

REST, HOLD = ".", "-"
# Beats closer than this are one.
TINY = 1e-6


class Pulse(NamedTuple):
    """What a player counts: a quarter note, or in 6/8 and 7/8 a group of eighths."""

    start: float
    length: float
    # Which of the pattern's four cells it plays.
    cell: int
    in_three: bool


def pulses(bar: PlannedBar) -> tuple[Pulse, ...]:
    return _pulses(bar.meter, bar.feel.waltz, bar.place % 2)


def steps(pattern: Pattern, bar: PlannedBar) -> list[tuple[float, str]]:
    """Lay a pattern over a bar, and give each sign with its beat in the song, before swing."""
    if not pattern:
        return [(bar.start, REST)]
    first_sign = pattern[0][0][0]
    if pattern == whole_bar(first_sign):
        # A whole-bar note stays one in a bar of any length.
        return [(bar.start, first_sign)]
    counted = pulses(bar)
    # Two short bars share one of the pattern's.
    cells = pattern[(bar.place // 2 if len(counted) <= 2 else bar.place) % len(pattern)]
    return [(bar.start + offset, sign) for offset, sign in _laid(cells, counted, bar.meter)]


def swung(beat: float, bar: PlannedBar) -> float:
    """Move a beat by the bar's swing, as the voices do: in whole beats only, never a triplet."""
    if bar.swing == 0.5:
        return beat
    whole, part = divmod(beat - bar.start + TINY, 1)
    part -= TINY
    if bar.start + whole + 1 > bar.end + TINY or abs(3 * part - round(3 * part)) < 10 * TINY:
        return beat
    moved = 2 * part * bar.swing if part <= 0.5 else 1 - 2 * (1 - part) * (1 - bar.swing)
    return bar.start + whole + moved


def whole_bar(sign: str) -> Pattern:
    """Make the pattern that holds one stroke for a bar."""
    return ((sign, HOLD, HOLD, HOLD),)


@lru_cache(maxsize=256)
def _pulses(meter: Meter, waltz: tuple[int, ...], parity: int) -> tuple[Pulse, ...]:
    lengths = _lengths(meter)
    cells = _cells(len(lengths), waltz, parity)
    starts = [sum(lengths[:index]) for index in range(len(lengths))]
    return tuple(
        Pulse(start, length, cell, in_three=length != 1)
        for start, length, cell in zip(starts, lengths, cells, strict=True)
    )


def _lengths(meter: Meter) -> list[float]:
    """Divide a meter's bar into pulses, and give their lengths in beats."""
    length = float(meter.length)
    if meter.denominator in (8, 16) and meter.numerator % 3 == 0:
        return [12 / meter.denominator] * (meter.numerator // 3)
    whole, rest = divmod(length, 1)
    if rest == 0.5 and whole:
        return [1.0] * (int(whole) - 1) + [1.5]
    # The bar line cuts the last one short.
    return [1.0] * math.ceil(length)


def _cells(count: int, waltz: tuple[int, ...], parity: int) -> list[int]:
    """Choose a cell for each of `count` pulses. Short bars take turns, by their `parity`."""
    if count < 2:
        return [parity]
    if count == 2:
        return [2 * parity, 2 * parity + 1]
    # Fours and twos, after one three if the count is odd: 5 is 3+2, and 7 is 3+4.
    cells = list(waltz) if count % 2 else []
    fours, two = divmod(count - len(cells), 4)
    return cells + [0, 1, 2, 3] * fours + [2, 3][:two]


@lru_cache(maxsize=4096)
def _laid(
    cells: tuple[str, ...], counted: tuple[Pulse, ...], meter: Meter
) -> list[tuple[float, str]]:
    """Spread each pulse's cell over it, and give each sign with its beat in the bar."""
    # A row that marks every half beat marks every third of a longer pulse too.
    keeps_time = all(len(cell) > 1 and cell[len(cell) // 2] not in REST + HOLD for cell in cells)
    length = float(meter.length)
    laid = []
    for pulse in counted:
        cell = cells[pulse.cell]
        if pulse.in_three and len(cell) % 3 and len(cell) % 2 == 0:
            first, second = cell[: len(cell) // 2], cell[len(cell) // 2 :]
            carried = HOLD if first[-1] != REST else REST
            cell = first + (second if keeps_time else carried * len(first)) + second
        laid += [
            (pulse.start + pulse.length * index / len(cell), sign)
            for index, sign in enumerate(cell)
        ]
    return [(offset, sign) for offset, sign in laid if offset < length - TINY]
