"""When each item of a section's own lines sounds, with phrases opened up."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from descant.language.parse import syntax
from descant.language.parse.nodes import full_end, is_pickup, runs_of
from descant.language.parse.syntax import Line
from descant.language.timing import TimedItem
from descant.pull.layout import Playing
from descant.pull.views import View
from descant.score.sums import plus
from descant.score.time import Fraction


class Place(NamedTuple):
    """One reading of a line: a voice's own, or a phrase's at one of its uses."""

    line: Line
    voice_line: Line
    # From the one on the voice's line inwards.
    uses: tuple[syntax.PhraseUse, ...] = ()


class Slot(NamedTuple):
    place: Place
    # A mark lasts no time. None is room for more notes, and takes no columns.
    item: syntax.NoteItem | syntax.Group | syntax.Mark | None
    columns: tuple[int, int]
    start: Fraction
    end: Fraction

    @property
    def is_mark(self) -> bool:
        return isinstance(self.item, syntax.Mark)


class OwnRun(NamedTuple):
    slots: list[Slot]
    # The section's bars that it covers, from 0.
    bars: range
    has_pickup: bool


def own_runs(view: View) -> list[OwnRun]:
    lines = [line for line in view.own_lines if isinstance(line.statement, syntax.Notes)]
    return [run_of(view.playing, run) for run in runs_of(lines)]


def run_of(playing: Playing, lines: Sequence[Line]) -> OwnRun:
    """The slots of one voice's lines, which run on from one another."""
    slots = [
        slot
        for timed_line in playing.section.timed_run(lines)
        for slot in _slots(playing, Place(timed_line.line, timed_line.line), timed_line.items)
    ]
    first_bar = playing.section.first_bar(lines[0])
    has_pickup = any(is_pickup(slot.item) for slot in slots)
    position = slots[-1].end if slots else playing.bar_line(first_bar)
    stop = playing.bars.needed(position - playing.start)
    if position < playing.bar_line(stop):
        column = lines[-1].extent[1]
        place = Place(lines[-1], lines[-1])
        slots.append(Slot(place, None, (column, column), position, playing.bar_line(stop)))
    return OwnRun(slots, range(first_bar, stop), has_pickup)


def _slots(playing: Playing, place: Place, items: Sequence[TimedItem]) -> Iterator[Slot]:
    for timed in items:
        item = timed.item
        if isinstance(item, syntax.PhraseUse):
            if timed.inner:
                inside = Place(timed.inner[0].line, place.voice_line, (*place.uses, item))
                yield from _slots(playing, inside, timed.inner)
        elif not isinstance(item, syntax.Broken):
            start, end = plus(playing.start, timed.start), plus(playing.start, timed.end)
            yield Slot(place, item, (item.start, full_end(item)), start, end)
