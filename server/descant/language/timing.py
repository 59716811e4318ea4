"""When each item of a line of notes sounds, as the compiler's own `Run` counts it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from descant.language.notes import LaidNote
from descant.language.parse import syntax
from descant.language.parse.nodes import index_among, stated_bar, tune_of, voice_key
from descant.language.parse.syntax import Line
from descant.language.unfold.runs import ItemContext, Run
from descant.language.unfold.scope import Scope
from descant.score.time import Fraction
from descant.source.grouping import grouped
from descant.source.text import Span


@dataclass(slots=True)
class TimedItem:
    """A note, group, mark or `$phrase`. Beats count from the section's first downbeat."""

    # The line that it is written on: for an item of a phrase, the phrase's.
    line: Line
    item: syntax.Item
    start: Fraction
    end: Fraction
    # Whether `end` can be trusted. After something unreadable it can't, until the next bar line.
    is_counted: bool
    # It ends before the bar line that closes a pickup.
    in_pickup: bool
    # The notes that it starts.
    notes: Sequence[LaidNote]
    # The items of a `$phrase`.
    inner: "Sequence[TimedItem]"
    # Each `$phrase` that it is, or that it holds as a group, with the notes that that one starts.
    phrase_uses: Sequence[tuple[syntax.PhraseUse, Sequence[LaidNote]]]


class TimedLine(NamedTuple):
    """One of a voice's lines of notes."""

    line: Line
    # None if something unreadable comes before it in the bar.
    start: Fraction | None
    # One for each of the line's own items.
    items: Sequence[TimedItem]

    def beat_after(self, count: int) -> Fraction | None:
        """Where the line stands after its first items. None in a pickup, or if it is not known."""
        if not count:
            return self.start
        last = self.items[count - 1]
        return last.end if last.is_counted and not last.in_pickup else None


class _TimingRun(Run):
    """A run that notes when each item outside a group starts and ends."""

    def __init__(self, scope: Scope, line: Line, first_bar: int, may_pick_up: bool) -> None:
        super().__init__(scope, line, first_bar, may_pick_up)
        self._timed: list[TimedItem] = []
        self._pickup_items: list[TimedItem] = []
        self._uses: list[tuple[syntax.PhraseUse, Sequence[LaidNote]]] = []

    def timed(self, line: Line) -> TimedLine:
        """Read the run's next line."""
        start = self.position if self._is_counted else None
        self._timed = []
        self.read(line, tune_of(line))
        return TimedLine(line, start, self._timed)

    @property
    def _is_counted(self) -> bool:
        return self._scope.reading.timing_known and not self.lost

    def _walk(self, items: Sequence[syntax.Item], context: ItemContext) -> None:
        if context.share is not None:
            super()._walk(items, context)
            return
        outer = self._timed
        for item in items:
            start, first, was_in_pickup = self.position, len(self.notes), bool(self._pickup)
            uses_before = len(self._uses)
            inner: list[TimedItem] = []
            self._timed = inner
            super()._walk((item,), context)
            if inner:
                start = inner[0].start
            elif was_in_pickup and not self._pickup:
                start = self.position
            end, notes, in_pickup = self.position, self.notes[first:], bool(self._pickup)
            uses, is_counted = self._uses[uses_before:], self._is_counted
            outer.append(
                TimedItem(context.line, item, start, end, is_counted, in_pickup, notes, inner, uses)
            )
            if in_pickup:
                self._pickup_items.append(outer[-1])
        self._timed = outer

    def _phrase(self, use: syntax.PhraseUse, context: ItemContext) -> None:
        first = len(self.notes)
        super()._phrase(use, context)
        if context.use is None:
            self._uses.append((use, self.notes[first:]))

    def _end_pickup(self, span: Span) -> None:
        # A pickup is counted from 0, until its end shows how long it is.
        for timed in self._pickup_items:
            timed.start -= self.position
            timed.end -= self.position
        super()._end_pickup(span)


def _run_from(scope: Scope, line: Line, is_first: bool) -> _TimingRun:
    bar = scope.first_bar(line)
    return _TimingRun(scope, line, bar, may_pick_up=is_first and bar == 0)


def timed_run(scope: Scope, lines: Sequence[Line]) -> Iterator[TimedLine]:
    """Time lines of one voice that run on from one another."""
    return map(_run_from(scope, lines[0], is_first=True).timed, lines)


class LineTimer:
    """Times a section's lines as they are asked for, and reads no more of them than it must."""

    def __init__(
        self, scope: Scope, lines: Sequence[Line], bar_opened: Callable[[Line], int | None]
    ) -> None:
        """Take a section's lines of notes, and a way to learn from the score where one starts.

        A line whose first note the score has on a downbeat starts there, even after an error.
        """
        self._scope = scope
        self._bar_opened = bar_opened
        self._by_voice = grouped(lines, voice_key)
        self._timed: dict[Line, TimedLine] = {}
        # By the last line that each has read.
        self._runs: dict[Line, _TimingRun] = {}

    def neighbour(self, line: Line, step: int) -> Line | None:
        """The same voice's line of notes before (-1) or after (1) a line."""
        lines = self._by_voice[voice_key(line)]
        place = index_among(lines, line) + step
        return lines[place] if 0 <= place < len(lines) else None

    def timed(self, line: Line) -> TimedLine:
        if line not in self._timed:
            unread = [line]
            while isinstance(found := self._run_or_line_before(unread[-1]), Line):
                unread.append(found)
            for each in reversed(unread):
                self._timed[each] = found.timed(each)
            self._runs[line] = found
        return self._timed[line]

    def _run_or_line_before(self, line: Line) -> _TimingRun | Line:
        """A run that stands at the start of a line, or else the line that must be read first."""
        before = self.neighbour(line, -1)
        if before is None or stated_bar(line):
            return _run_from(self._scope, line, is_first=before is None)
        if (bar := self._bar_opened(line)) is not None:
            return _TimingRun(self._scope, line, bar, may_pick_up=False)
        return self._runs.pop(before, before)
