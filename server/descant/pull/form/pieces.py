"""Reads a new order of bars as an order of sections, some of them cut or lengthened."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from descant.pull.layout import Layout, Playing
from descant.score.time import Meter


class Cut(NamedTuple):
    """What is left of a section."""

    # For each of its bars from now on, which it was. None is new. They stay in their order.
    bars: tuple[int | None, ...]
    # The song opens with it, and has no bar for a pickup.
    drops_pickup: bool = False


class Piece(NamedTuple):
    """One heading of the new text."""

    # Those of the old text that it plays, all of one section. None at all for new, empty bars.
    playings: tuple[Playing, ...]
    cut: Cut

    @property
    def length(self) -> int:
        return len(self.cut.bars)

    @property
    def is_whole(self) -> bool:
        return self.cut == Cut(tuple(range(self.playings[0].section.length)))

    @property
    def is_silent(self) -> bool:
        return not self.playings or _is_empty(self.playings[0])

    def meters(self) -> list[Meter]:
        """One a bar. A new bar has the meter of the one before."""
        bars = self.playings[0].bars
        meters: list[Meter] = []
        for bar in self.cut.bars:
            meters.append(meters[-1] if bar is None and meters else bars.meter(bar or 0))
        return meters


class _Stretch(NamedTuple):
    """Bars that stand together and come from one playing, or are all new."""

    playing: int | None
    bars: list[int | None]


def pieces_of(layout: Layout, order: Sequence[int | None]) -> list[Piece]:
    """New bars after the last section are left out: they are made when notes need them."""
    pieces: list[Piece] = []
    gap = 0
    for number, bars in _without_strays(layout, list(_stretches(layout, order))):
        if number is None:
            gap += len(bars)
            continue
        playing = layout.playings[number]
        cut = Cut(_in_order(bars))
        if not pieces:
            lead_in = _bars_of_pickup(playing)
            cut = cut._replace(drops_pickup=gap < lead_in)
            gap = 0 if gap == lead_in else gap
        if pieces and pieces[-1].is_silent:
            pieces[-1] = pieces[-1]._replace(cut=_padded(pieces[-1].cut, gap))
        elif _is_empty(playing):
            cut = _padded(cut, gap)
        elif gap:
            pieces.append(Piece((), _padded(Cut(()), gap)))
        pieces.append(Piece((playing,), cut))
        gap = 0
    return _as_repeats(pieces)


def _is_empty(playing: Playing) -> bool:
    return not playing.section.parts and not playing.section.chords


def _padded(cut: Cut, bars: int) -> Cut:
    return cut._replace(bars=cut.bars + (None,) * bars)


def _bars_of_pickup(playing: Playing) -> int:
    parts = [part for part in playing.section.parts.values() if part.notes]
    return max([0, *(-playing.bars.at(part.notes[0].onset) for part in parts)])


def _stretches(layout: Layout, order: Sequence[int | None]) -> Iterator[_Stretch]:
    """A bar that was added for a pickup belongs to no section, so it counts as new."""
    places = {
        layout.bars.at(playing.start) + bar: (number, bar)
        for number, playing in enumerate(layout.playings)
        for bar in range(playing.section.length)
    }
    stretch, seen, gap = _Stretch(None, []), set[int](), 0
    for place in (None if bar is None else places.get(bar) for bar in order):
        if place is None:
            gap += 1
            continue
        number, bar = place
        if number == stretch.playing and bar not in seen:
            stretch.bars.extend([None] * gap)
        else:
            yield from (stretch, _Stretch(None, [None] * gap))
            stretch, seen = _Stretch(number, []), set()
        stretch.bars.append(bar)
        seen.add(bar)
        gap = 0
    yield stretch


def _without_strays(layout: Layout, stretches: Sequence[_Stretch]) -> Iterator[_Stretch]:
    """A section goes where most of it went. Its bars elsewhere count as new, unless it is whole."""
    sizes = [len(stretch.bars) - stretch.bars.count(None) for stretch in stretches]
    largest: dict[int | None, int] = {}
    for at, stretch in enumerate(stretches):
        if sizes[at] > sizes[largest.setdefault(stretch.playing, at)]:
            largest[stretch.playing] = at
    for at, (number, bars) in enumerate(stretches):
        is_whole = number is not None and sizes[at] == layout.playings[number].section.length
        yield _Stretch(number if is_whole or largest[number] == at else None, bars)


def _in_order(bars: Sequence[int | None]) -> tuple[int | None, ...]:
    """Bars that changed places within a section are left for its notes to follow."""
    kept = iter(sorted(bar for bar in bars if bar is not None))
    return tuple(None if bar is None else next(kept) for bar in bars)


def _as_repeats(pieces: Sequence[Piece]) -> list[Piece]:
    def content(piece: Piece) -> object:
        return [playing.section.written for playing in piece.playings], piece.cut

    groups = (list(alike) for _, alike in groupby(pieces, content))
    return [
        Piece(tuple(playing for piece in group for playing in piece.playings), group[0].cut)
        for group in groups
    ]
