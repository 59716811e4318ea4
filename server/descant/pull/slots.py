"""When each item of a section's own lines sounds, with phrases opened up."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from descant.language.parse import syntax
from descant.language.parse.nodes import full_end, runs_of, stated_bar
from descant.language.parse.syntax import Line
from descant.language.unfold.scope import Scope
from descant.pull.layout import Playing
from descant.pull.views import View
from descant.score.time import Fraction

PICKUP = "..."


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
    """`lines` are one voice's, and run on from one another."""
    scope = playing.section.scope
    first_bar = scope.first_bar(lines[0], stated_bar(lines[0]))
    position = playing.bar_line(first_bar)
    slots: list[Slot] = []
    in_pickup = has_pickup = False
    for line in lines:
        for place, item in _opened(Place(line, line), scope):
            start = position
            if not isinstance(item, syntax.Mark):
                length = item.sound.length if isinstance(item, syntax.NoteItem) else item.length
                position += length or scope.reading.unit
            elif item.text == PICKUP:
                in_pickup = has_pickup = True
            elif in_pickup:
                back = position - playing.start
                slots = [
                    each._replace(start=each.start - back, end=each.end - back) for each in slots
                ]
                start = position = playing.start
                in_pickup = False
            slots.append(Slot(place, item, (item.start, full_end(item)), start, position))

    stop = scope.bars.needed(position - playing.start)
    if position < playing.bar_line(stop):
        column = lines[-1].extent[1]
        place = Place(lines[-1], lines[-1])
        slots.append(Slot(place, None, (column, column), position, playing.bar_line(stop)))
    return OwnRun(slots, range(first_bar, stop), has_pickup)


def _opened(
    place: Place, scope: Scope
) -> Iterator[tuple[Place, syntax.NoteItem | syntax.Group | syntax.Mark]]:
    assert isinstance(place.line.statement, syntax.Notes | syntax.Phrase)
    for item in place.line.statement.items:
        if isinstance(item, syntax.PhraseUse):
            if phrase := scope.work.phrases.find(place.line, item):
                yield from _opened(Place(phrase.line, place.voice_line, (*place.uses, item)), scope)
        elif not isinstance(item, syntax.Broken):
            yield place, item
