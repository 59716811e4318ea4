"""Where in its section a place on a voice's line falls. The compiler's own `Run` does the sums."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from descant.ide.view import SectionView, SongView
from descant.language.parse import syntax
from descant.language.parse.plain_text import name_key
from descant.language.parse.syntax import Line
from descant.language.unfold.runs import Run
from descant.language.unfold.scope import Scope, Work
from descant.score.time import Fraction
from descant.source import limits
from descant.source.diagnostics import Report


class Moment(NamedTuple):
    """Counted from 0 at the section's first downbeat."""

    beat: Fraction
    bar: int
    into_bar: Fraction
    left_in_bar: Fraction


def scope_of(song: SongView, section: SectionView) -> Scope:
    """One whose diagnostics go nowhere: they were reported by the analysis."""
    items = limits.Allowance(limits.MAX_ITEMS, limits.TOO_MANY_ITEMS)
    return Scope(section.written.name, section.reading, Work(Report(), song.outline.phrases, items))


def moment_of(scope: Scope, beat: Fraction) -> Moment:
    bar = scope.bars.at(beat)
    return Moment(beat, bar, beat - scope.bars.start(bar), scope.bars.start(bar + 1) - beat)


def notes_of(line: Line) -> syntax.Notes:
    assert isinstance(line.statement, syntax.Notes)
    return line.statement


def voice_lines(section: SectionView, line: Line, step: int) -> Iterator[Line]:
    """The same voice's other lines of notes, going up (-1) or down (1) from a line."""
    lines, voice = section.written.lines, name_key(notes_of(line).voice.text)
    place = bisect_left(lines, line.offset, key=lambda each: each.offset) + step
    while 0 <= place < len(lines):
        other = lines[place]
        if (
            isinstance(other.statement, syntax.Notes)
            and name_key(other.statement.voice.text) == voice
        ):
            yield other
        place += step


def run_up_to(song: SongView, scope: Scope, line: Line) -> Run:
    """A run that has read what leads to a line, from the nearest line whose bar is known."""
    section = song.section_at(line.offset)
    above = voice_lines(section, line, -1)
    chain = [line]
    while (bar := _known_bar(song, section, scope, chain[-1])) is None:
        if (earlier := next(above, None)) is None:
            break
        chain.append(earlier)
    run = Run(scope, chain[-1], bar or 0, may_pick_up=not bar)
    for earlier in reversed(chain[1:]):
        run.read(earlier, notes_of(earlier).items)
    return run


def _known_bar(song: SongView, section: SectionView, scope: Scope, line: Line) -> int | None:
    """The bar that a line opens: the one it states, or the one that its first note starts."""
    _, at, items = notes_of(line)
    if at:
        return scope.first_bar(line, at)
    if not section.playings or not items or not isinstance(items[0], syntax.NoteItem):
        return None
    sung = song.notes_written_at(line.span(items[0]))
    # An exception may have moved the note from where its line has it.
    if not sung or sung[0].note.replaces:
        return None
    if not section.playings[0].start <= sung[0].note.onset < section.playings[0].end:
        return None
    moment = moment_of(scope, sung[0].note.onset - section.playings[0].start)
    return None if moment.into_bar else moment.bar


def moment_after(song: SongView, line: Line, items: Sequence[syntax.Item]) -> Moment | None:
    """Where a line stands after its first items. None in a pickup, or after something unread."""
    scope = scope_of(song, song.section_at(line.offset))
    run = run_up_to(song, scope, line)
    run.read(line, items)
    return None if run.lost or not scope.timing_known else moment_of(scope, run.position)
