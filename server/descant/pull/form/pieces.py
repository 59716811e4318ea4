"""Reads a new order of bars as an order of sections, some of them cut or lengthened."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from typing import NamedTuple

from descant.language.sections import AnalysedSection
from descant.notate.chart import BarOfChords, chart_of, tidy_chords
from descant.pull.layout import NoteLayout, WorkingNote, WorkingPlaying
from descant.score.imported import ChordMark
from descant.score.time import Bars, Fraction, Meter


@dataclass(frozen=True)
class FormPiece:
    """One heading of the new text, and where the bars of its old section stand in it.

    Bars and beats count from the section's first downbeat.
    """

    # Those of the old text that it plays, all of one section. None at all for new, empty bars.
    playings: tuple[WorkingPlaying, ...]
    # For each of its bars, which of the section's it was. None is new. They stay in their order.
    bars: tuple[int | None, ...]
    # The song opens with it, and has no bar for a pickup.
    drops_pickup: bool = False

    @property
    def section(self) -> AnalysedSection:
        return self.playings[0].section

    @property
    def length(self) -> int:
        return len(self.bars)

    @property
    def cut(self) -> object:
        """A value that is equal for pieces that keep the same of their sections."""
        return self.bars, self.drops_pickup

    @property
    def is_whole(self) -> bool:
        return self.bars == tuple(range(self.section.length)) and not self.drops_pickup

    @property
    def is_silent(self) -> bool:
        return not self.playings or not (self.section.parts or self.section.chords)

    def padded(self, bars: int) -> "FormPiece":
        return replace(self, bars=self.bars + (None,) * bars)

    def meters(self) -> list[Meter]:
        """The meter of each bar. A new bar has that of the one before."""
        old = self.section.bars
        meters: list[Meter] = []
        for bar in self.bars:
            meters.append(meters[-1] if bar is None and meters else old.meter(bar or 0))
        return meters

    @cached_property
    def new_bars(self) -> Bars:
        return Bars(list(enumerate(self.meters())))

    @cached_property
    def _new_of(self) -> dict[int, int]:
        return {old: new for new, old in enumerate(self.bars) if old is not None}

    @cached_property
    def _kept(self) -> list[int]:
        return list(self._new_of)

    def bar(self, old: int) -> int | None:
        """Where an old bar now stands. None if it is taken out."""
        if old < 0:
            return None if self.drops_pickup else old
        if old >= self.section.length:
            return old - self.section.length + self.length
        return self._new_of.get(old)

    def bar_from(self, old: int) -> int:
        """Where an old bar now stands, or else the next that is left."""
        if (new := self.bar(old)) is not None:
            return new
        place = bisect_left(self._kept, old)
        return self._new_of[self._kept[place]] if place < len(self._kept) else self.length

    def new_before(self, old: int) -> range:
        """The bars that are put in right before an old one."""
        first = stop = self._new_of.get(old, 0)
        while first and self.bars[first - 1] is None:
            first -= 1
        return range(first, stop)

    def is_kept(self, beat: Fraction) -> bool:
        return self.bar(self.section.bars.at(beat)) is not None

    def beat(self, old: Fraction) -> Fraction:
        """Where an old beat now stands. One that is taken out goes to where the gap closes."""
        bar = self.section.bars.at(old)
        into_bar = old - self.section.bars.start(bar) if self.is_kept(old) else 0
        return self.new_bars.start(self.bar_from(bar)) + into_bar

    def notes(
        self, notes: Iterable[WorkingNote], playing: WorkingPlaying, downbeat: Fraction
    ) -> list[WorkingNote]:
        """Move a playing's notes that are left to a new downbeat. Each ends where its bars part."""
        moved = []
        for note in notes:
            onset, end = note.onset - playing.start, note.end - playing.start
            if not self.is_kept(onset):
                continue
            start = downbeat + self.beat(onset)
            length = min(end, self._parting_after(onset, end)) - onset
            moved.append(note._replace(onset=start, end=start + length, home=downbeat))
        return moved

    def _parting_after(self, onset: Fraction, end: Fraction) -> Fraction:
        first = self.section.bars.at(onset)
        for bar in range(first + 1, self.section.bars.needed(end)):
            if self.bar(bar) != self.bar_from(first) + bar - first:
                return self.section.bars.start(bar)
        return end

    def chart(self) -> list[BarOfChords]:
        """The chords of its bars. A chord goes on through the bars that are put in after it."""
        old = chart_in(self.section)
        chart: list[BarOfChords] = []
        for new, bar in enumerate(self.bars if old else ()):
            if bar is None:
                last_chord, _ = chart[-1][-1]
                chart.append(((last_chord, self.new_bars.length(new)),))
            else:
                chart.append(old[bar])
        return chart if any(chord for bar in chart for chord, _ in bar) else []


def chart_in(section: AnalysedSection) -> list[BarOfChords]:
    ends = [ChordMark(change.onset + change.duration, None) for change in section.chords]
    starts = [ChordMark(change.onset, change.chord) for change in section.chords]
    return chart_of(tidy_chords([*ends, *starts]), section.bars, 0, section.length)


class _BarStretch(NamedTuple):
    """Bars that stand together and come from one playing, or are all new."""

    playing: int | None
    bars: list[int | None]


def pieces_of(layout: NoteLayout, order: Sequence[int | None]) -> list[FormPiece]:
    """Read an order of bars as pieces. New bars at the end are left until notes need them."""
    pieces: list[FormPiece] = []
    gap = 0
    for number, bars in _without_strays(layout, list(_stretches(layout, order))):
        if number is None:
            gap += len(bars)
            continue
        playing = layout.playings[number]
        piece = FormPiece((playing,), _in_order(bars))
        if not pieces:
            lead_in = _bars_of_pickup(playing)
            piece = replace(piece, drops_pickup=gap < lead_in)
            gap = 0 if gap == lead_in else gap
        if pieces and pieces[-1].is_silent:
            pieces[-1] = pieces[-1].padded(gap)
        elif piece.is_silent:
            piece = piece.padded(gap)
        elif gap:
            pieces.append(FormPiece((), (None,) * gap))
        pieces.append(piece)
        gap = 0
    return _as_repeats(pieces)


def _bars_of_pickup(playing: WorkingPlaying) -> int:
    parts = [part for part in playing.section.parts.values() if part.notes]
    return max([0, *(-playing.bars.at(part.notes[0].onset) for part in parts)])


def _stretches(layout: NoteLayout, order: Sequence[int | None]) -> Iterator[_BarStretch]:
    """Group an order of bars by playing. One added for a pickup has none, so it counts as new."""
    places = {
        layout.analysis.bars.at(playing.start) + bar: (number, bar)
        for number, playing in enumerate(layout.playings)
        for bar in range(playing.section.length)
    }
    stretch, seen, gap = _BarStretch(None, []), set[int](), 0
    for place in (None if bar is None else places.get(bar) for bar in order):
        if place is None:
            gap += 1
            continue
        number, bar = place
        if number == stretch.playing and bar not in seen:
            stretch.bars.extend([None] * gap)
        else:
            yield from (stretch, _BarStretch(None, [None] * gap))
            stretch, seen = _BarStretch(number, []), set()
        stretch.bars.append(bar)
        seen.add(bar)
        gap = 0
    yield stretch


def _without_strays(layout: NoteLayout, stretches: Sequence[_BarStretch]) -> Iterator[_BarStretch]:
    """Leave each section where most of it went. Its other stretches count as new, unless whole."""
    sizes = [len(stretch.bars) - stretch.bars.count(None) for stretch in stretches]
    largest: dict[int | None, int] = {}
    for at, stretch in enumerate(stretches):
        if sizes[at] > sizes[largest.setdefault(stretch.playing, at)]:
            largest[stretch.playing] = at
    for at, (number, bars) in enumerate(stretches):
        is_whole = number is not None and sizes[at] == layout.playings[number].section.length
        yield _BarStretch(number if is_whole or largest[number] == at else None, bars)


def _in_order(bars: Sequence[int | None]) -> tuple[int | None, ...]:
    """Sort the bars of one section. Where they changed places, their notes are moved later."""
    kept = iter(sorted(bar for bar in bars if bar is not None))
    return tuple(None if bar is None else next(kept) for bar in bars)


def _as_repeats(pieces: Sequence[FormPiece]) -> list[FormPiece]:
    """Join neighbouring pieces that are alike, to be written with `x2` and so on."""

    def content(piece: FormPiece) -> object:
        return [playing.section.written for playing in piece.playings], piece.cut

    groups = (list(alike) for _, alike in groupby(pieces, content))
    return [
        replace(group[0], playings=tuple(each for piece in group for each in piece.playings))
        for group in groups
    ]
