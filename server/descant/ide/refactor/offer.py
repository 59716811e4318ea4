"""A refactoring, and the selection for which it is offered."""

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Sequence
from typing import Literal, NamedTuple

from descant.language.analysis import Analysis
from descant.language.parse import syntax
from descant.language.parse.nodes import full_span, notes_among, tune_of
from descant.language.parse.syntax import Line, SoundKind
from descant.source.diagnostics import Diagnostic
from descant.source.text import Edit, Span


class Refactoring(NamedTuple):
    title: str
    # Raises DescantError, with the reason, if the result would not be what the title promises.
    edits: Callable[[], list[Edit]]
    kind: Literal["rewrite", "extract"] = "rewrite"


class Selection:
    """A stretch of a song's text, or a cursor in it."""

    def __init__(self, analysis: Analysis, span: Span) -> None:
        self.analysis = analysis
        self.span = start, end = Span(*sorted(span))
        self.is_cursor = start == end
        # A selection of whole lines ends at the start of the next, which is no part of it.
        self.lines = analysis.lines_in(Span(start, max(start, end - 1)))

    @property
    def is_about_the_song(self) -> bool:
        """Whether it is on the title, a key, or the first line of a song that may have neither."""
        if len(self.lines) > 1:
            return False
        statement = self.lines[0].statement
        named = statement.name.text.lower() if isinstance(statement, syntax.Setting) else ""
        first = next((line for line in self.analysis.lines if line.statement), None)
        return named in ("key", "title") or self.lines[0] is first

    def touches(self, other: Span) -> bool:
        """Whether a cursor is in or beside a span, or a selection overlaps it."""
        start, end = self.span
        if self.is_cursor:
            return other.start <= start <= other.end
        return other.start < end and start < other.end

    def items(self, line: Line) -> Sequence[syntax.Item]:
        """The items of a line of notes that are touched, with any group whole."""
        items = tune_of(line)
        start, end = self.span
        first = bisect_left(items, start, key=lambda item: full_span(line, item).end)
        last = bisect_right(items, end, key=lambda item: full_span(line, item).start)
        # Only the first and the last can be beside the selection and not in it.
        if first < last and not self.touches(full_span(line, items[first])):
            first += 1
        if first < last and not self.touches(full_span(line, items[last - 1])):
            last -= 1
        return items[first:last]

    def notes(self, line: Line, *kinds: SoundKind) -> Iterator[syntax.NoteItem]:
        notes = notes_among(self.items(line), *kinds)
        return (note for note in notes if self.touches(full_span(line, note)))


def diagnostics_in(analysis: Analysis, span: Span) -> list[Diagnostic]:
    """The diagnostics that start in a span or at its end."""
    every = analysis.diagnostics
    return [found for found in every if span.start <= found.primary.span.start <= span.end]
