"""The order in which a score's bars are played, and when each starts."""

from collections.abc import Mapping, Sequence
from fractions import Fraction
from typing import NamedTuple

from import_checks.musicxml_page import PageBar, PagePart

_MOST_BARS = 20_000


class PlayedBar(NamedTuple):
    index: int
    # Which pass of its repeat this is, from 1, if it is in an ending.
    turn: int


def endings_of(bars: Sequence[PageBar]) -> dict[int, set[int]]:
    """The passes on which each bar under a bracket is played."""
    under: dict[int, set[int]] = {}
    starts = [index for index, bar in enumerate(bars) if bar.ending]
    for first, following in zip(starts, [*starts[1:], len(bars)], strict=False):
        span = range(first, following)
        last = next((n for n in span if bars[n].ends_ending or bars[n].times), first)
        is_followed = following < len(bars) and 1 not in bars[following].ending
        if is_followed and [n for n in span if bars[n].times] == [following - 1]:
            last = following - 1
        if 1 in bars[first].ending or first - 1 in under:
            under |= dict.fromkeys(range(first, last + 1), bars[first].ending)
    return under


def repeat_starts(bars: Sequence[PageBar]) -> dict[int, int]:
    """The bar that each closing sign goes back to."""
    under, starts, start = endings_of(bars), {}, 0
    opened = None
    for index, bar in enumerate(bars):
        if index - 1 in under and (index not in under or 1 in bar.ending):
            start, opened = index if opened is None else opened, None
        if bar.opens and index in under and 1 not in under[index]:
            opened = index
        elif bar.opens:
            start = index
        if bar.times:
            starts[index] = start if opened is None else opened
            start = start if index in under else index + 1
    return starts


def route_of(bars: Sequence[PageBar], extra: Mapping[int, int]) -> list[PlayedBar]:
    """Follow the signs. `extra` adds passes to the repeats that start at these bars."""
    under, starts = endings_of(bars), repeat_starts(bars)
    signs = [set(bar.signs) for bar in bars]
    codas = [index for index, each in enumerate(signs) if "coda" in each]
    if len(codas) > 1 and not any("tocoda" in each for each in signs):
        signs[codas.pop(0)].add("tocoda")
    route: list[PlayedBar] = []
    turns: dict[int, int] = {}
    jumped: set[int] = set()
    index, has_jumped = 0, False
    while index < len(bars) and len(route) < _MOST_BARS:
        turn, passes = 0, bars[index].times
        if index in under:
            bracket = _bracket_around(index, under)
            start = next((starts[n] for n in bracket if n in starts), None)
            last = max(max(under[n]) for n in bracket)
            is_lone = all(under[n] == under[index] for n in bracket)
            if start is None:
                turn = min(1 + sum(each.index == bracket[0] - 1 for each in route) - 1, last)
            else:
                turn = turns.get(start, 1)
            if max(turn - extra.get(start, 0), 1) not in under[index]:
                index += 1
                continue
            passes = max(last + 1, passes) if is_lone else last
        route.append(PlayedBar(index, turn))
        here, start = signs[index], starts.get(index)
        segno = max((n for n in range(index + 1) if "segno" in signs[n]), default=None)
        back = 0 if "dacapo" in here else segno if "dalsegno" in here else None
        if start is not None and turns.get(start, 1) < passes + extra.get(start, 0):
            turns[start] = turns.get(start, 1) + 1
            index = start
        elif has_jumped and "fine" in here:
            break
        elif has_jumped and "tocoda" in here and any(n > index for n in codas):
            index, has_jumped = min(n for n in codas if n > index), False
        elif back is not None and index not in jumped:
            jumped.add(index)
            index, has_jumped = back, True
        else:
            index += 1
    return route


def _bracket_around(index: int, under: Mapping[int, set[int]]) -> range:
    """The bars of all the endings that belong with this one."""

    def parts(bar: int) -> bool:
        return bar not in under or bar - 1 not in under or 1 in under[bar] - under[bar - 1]

    first, stop = index, index + 1
    while not parts(first):
        first -= 1
    while not parts(stop):
        stop += 1
    return range(first, stop)


def starts_of(
    order: Sequence[int], parts: Sequence[PagePart], singers: Sequence[PagePart]
) -> list[Fraction]:
    """When each played bar starts. A short first bar ends on the first bar line."""
    meters, starts = singers[0].meters, []
    lengths = {index: _length(index, parts, singers) for index in set(order)}
    now = max(meters[order[0]] - lengths[order[0]], Fraction(0)) if len(order) > 1 else Fraction(0)
    for index in order:
        starts.append(now)
        now += lengths[index]
    return starts


def _length(index: int, parts: Sequence[PagePart], singers: Sequence[PagePart]) -> Fraction:
    """A bar is as long as its meter if any part fills just that, and the singers need no more."""
    meter, slack = singers[0].meters[index], Fraction(1, 20)
    reaches = [part.reaches[index] for part in parts if part.meters[index] == meter]
    is_filled = any(abs(reach - meter) <= slack for reach in reaches)
    is_silent_after = all(note.end <= meter + slack for part in parts for note in part.bars[index])
    if is_filled and (is_silent_after or all(p.reaches[index] <= meter + slack for p in singers)):
        return meter
    return max(reaches).limit_denominator(48) or meter
