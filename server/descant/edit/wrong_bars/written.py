"""The bars of a section's notes as their bar lines divide them, and ways to mend one."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from descant.language.parse import syntax
from descant.language.parse.nodes import (
    full_end,
    is_bar_line,
    pitch_end,
    runs_of,
    voice_key,
)
from descant.language.parse.syntax import SoundKind
from descant.language.sections import AnalysedSection
from descant.language.timing import TimedItem
from descant.score.time import Fraction, Meter, written_length
from descant.source.diagnostics import Fix
from descant.source.grouping import grouped
from descant.source.text import Edit


class Slot(NamedTuple):
    """A note, rest, `-` or group in a bar."""

    line: syntax.Line
    item: syntax.NoteItem | syntax.Group
    # In beats from the bar line before it.
    start: Fraction
    length: Fraction
    # It may be edited. Other bars use a phrase's item, so only the phrase's own bars may.
    is_own: bool

    @property
    def end(self) -> Fraction:
        return self.start + self.length

    @property
    def stated(self) -> Fraction | None:
        return self.item.length if isinstance(self.item, syntax.Group) else self.item.sound.length

    def is_a(self, kind: SoundKind) -> bool:
        return isinstance(self.item, syntax.NoteItem) and self.item.sound.kind is kind

    @property
    def is_silent(self) -> bool:
        """Whether it is a bare rest or `-`, which can go without a loss."""
        is_bare = self.item.options is None
        return is_bare and (self.is_a(SoundKind.REST) or self.is_a(SoundKind.HOLD))

    @property
    def text(self) -> str:
        """As it is typed, without its syllable and options."""
        return self.line.typed_between(self.item.start, self.item.end)

    @property
    def _head_end(self) -> int:
        if isinstance(self.item, syntax.NoteItem):
            return pitch_end(self.line, self.item)
        return self.line.plain.text.rfind(")", self.item.start, self.item.end) + 1

    def text_lasting(self, length: Fraction, unit: Fraction) -> str:
        return self.line.typed_between(self.item.start, self._head_end) + length_text(length, unit)

    def lasting(self, length: Fraction, unit: Fraction) -> Edit:
        """Give it another length. With none, it goes, and so do the spaces after it."""
        text = self.line.plain.text
        if not length:
            end = len(text) - len(text[full_end(self.item) :].lstrip(" "))
            return Edit(self.line.between(self.item.start, end), "")
        stated = length_text(length, unit)
        return Edit(self.line.between(self._head_end, self.item.end), stated)

    def after(self, text: str) -> Edit:
        return Edit.insert(self.line.between(self.item.start, full_end(self.item)).end, text)

    def before(self, text: str) -> Edit:
        return Edit.insert(self.line.span(self.item).start, text)


def length_text(length: Fraction, unit: Fraction) -> str:
    """What follows an item of this length."""
    return "" if length == unit else f":{written_length(length)}"


class WrittenBar(NamedTuple):
    """What stands before one bar line, back to the one before it."""

    slots: Sequence[Slot]
    line: syntax.Line
    bar_line: syntax.Mark
    # The offset at which a diagnostic on it ends: after its bar line, or the `$phrase` with that.
    reported_at: int
    # Where the bar line should stand, in beats from the start of the bar.
    room: Fraction
    meter: Meter
    unit: Fraction
    # A pickup could open it.
    is_first: bool

    @property
    def total(self) -> Fraction:
        return self.slots[-1].end

    @property
    def excess(self) -> Fraction:
        """Negative if it is short."""
        return self.total - self.room

    def sung_after(self, at: int) -> int:
        """How many of the slots after one, by its number, are sung."""
        return sum(not slot.is_silent for slot in self.slots[at + 1 :])

    def resized(self, lengths: Mapping[int, Fraction]) -> tuple[Edit, ...]:
        """The edits that give some slots, by their numbers, other lengths."""
        return tuple(self.slots[at].lasting(length, self.unit) for at, length in lengths.items())


class Mending(NamedTuple):
    fix: Fix
    # How unlikely it is to be what was meant.
    cost: float
    # How many of the bar's notes it makes start earlier or later. None if it adds a bar.
    moves: int | None = 0


def mending(title: str, edits: Iterable[Edit], cost: float, moves: int | None = 0) -> Mending:
    return Mending(Fix(title, tuple(edits), sure=False), cost, moves)


def bars_in(section: AnalysedSection) -> list[list[WrittenBar]]:
    """The bars of each run of lines under a heading, less pickups and those of unknown length."""
    voices = grouped(section.written.lines_of(syntax.Notes), voice_key).values()
    return [
        list(_bars_of(section, run, run[0] is lines[0]))
        for lines in voices
        for run in runs_of(lines)
    ]


def _opened(items: Iterable[TimedItem], use: int | None = None) -> Iterator[tuple[TimedItem, int]]:
    """Items with their phrases opened up, and where each or its `$phrase` ends in the text."""
    for timed in items:
        end = timed.line.span(timed.item).end if use is None else use
        if timed.inner:
            yield from _opened(timed.inner, end)
        else:
            yield timed, end


def _bars_of(
    section: AnalysedSection, run: Sequence[syntax.Line], opens_voice: bool
) -> Iterator[WrittenBar]:
    bars = section.bars
    waiting: list[TimedItem] = []
    for timed, place in _opened(item for line in section.timed_run(run) for item in line.items):
        mark = timed.item
        if not (isinstance(mark, syntax.Mark) and is_bar_line(mark)):
            waiting.append(timed)
            continue
        items, waiting = waiting, []
        if not items or any(each.in_pickup or not each.is_counted for each in items):
            continue
        start = bars.start(bars.at(items[0].start))
        slots = [
            Slot(at.line, at.item, at.start - start, at.end - at.start, _is_own(at, timed))
            for at in items
            if isinstance(at.item, syntax.NoteItem | syntax.Group)
        ]
        if len(slots) == len(items):
            is_first = opens_voice and items[0].start == 0 and items[0].line is run[0]
            is_first = is_first and items[0].item.start == run[0].body.start
            meter, unit = bars.meter(bars.at(start)), section.reading.unit
            yield WrittenBar(
                slots, timed.line, mark, place, timed.end - start, meter, unit, is_first
            )


def _is_own(timed: TimedItem, bar_line: TimedItem) -> bool:
    return timed.line is bar_line.line or isinstance(timed.line.statement, syntax.Notes)
