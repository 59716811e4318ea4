"""A song's shape: its symbols, what folds, and what a selection grows to."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from descant.ide.names import NameKind, names_on
from descant.ide.summaries import section_length
from descant.language.analysis import Analysis
from descant.language.parse import syntax
from descant.language.parse.nodes import full_end, is_bar_line, nodes_of
from descant.language.parse.parser import parse_line
from descant.language.parse.plain_text import plain
from descant.language.parse.syntax import Line
from descant.source.text import LineIndex, Span


class Symbol(NamedTuple):
    name: str
    kind: NameKind
    # All of it, and its name alone.
    span: Span
    name_span: Span
    detail: str = ""
    children: "Sequence[Symbol]" = ()


class Fold(NamedTuple):
    span: Span
    is_comment: bool


def _sections(song: Analysis) -> Iterator[list[Line]]:
    """The lines before any heading, and then each section's."""
    for section in song.sections:
        lines = [*filter(None, [section.written.heading]), *section.body]
        # Comments before a heading are not folded away with the section above.
        while lines and lines[-1].is_comment and section is not song.sections[-1]:
            lines.pop()
        yield lines


def _extent(lines: Sequence[Line]) -> Span:
    return Span(lines[0].whole_span.start, lines[-1].end)


def document_symbols(song: Analysis) -> list[Symbol]:
    symbols = []
    for lines in filter(None, _sections(song)):
        inside = _voices_and_phrases(song, lines)
        heading = next(names_on(lines[0]), None)
        if heading is None or heading.kind != "section":
            symbols += inside
            continue
        detail = section_length(song, song.section_at(heading.span.start))
        name = song.text_of(heading.span)
        symbols.append(Symbol(name, "section", _extent(lines), heading.span, detail, inside))
    return symbols


def _voices_and_phrases(song: Analysis, lines: Sequence[Line]) -> list[Symbol]:
    """Each once, at its first line."""
    found: dict[tuple[str, str], Symbol] = {}
    for line in lines:
        name = next(names_on(line), None)
        if name and name.kind != "section":
            detail = (
                song.text_of(line.body_span)
                if name.declares and line.body[0] < line.body[1]
                else ""
            )
            symbol = Symbol(
                song.text_of(name.span),
                name.kind,
                line.whole_span.through(name.span),
                name.span,
                detail,
            )
            found.setdefault(name[:2], symbol)
    return list(found.values())


def definitions_in(index: LineIndex) -> list[Symbol]:
    """Sections, declared voices and phrases, without analysing: for searching many files."""
    found: dict[tuple[str, str], Symbol] = {}
    for number, offset in enumerate(index.starts):
        typed = index.line(number)
        form = plain(typed)
        if form.text.lstrip().lower().startswith(("[", "voice", "phrase")):
            line = Line(offset, typed, form, parse_line(form.text))
            if (name := next(names_on(line), None)) and name.declares:
                text = index.text[name.span.start : name.span.end]
                found.setdefault(name[:2], Symbol(text, name.kind, line.whole_span, name.span))
    return list(found.values())


def folds(song: Analysis) -> list[Fold]:
    found = [Fold(_extent(lines), False) for lines in _sections(song) if len(lines) > 1]

    def block(numbered: tuple[int, Line]) -> int:
        """The same for comments on neighbouring lines."""
        return song.index.locate(numbered[1].offset)[0] - numbered[0]

    comments = [line for line in song.lines if line.is_comment]
    for _, numbered in groupby(enumerate(comments), block):
        if len(lines := [line for _, line in numbered]) > 1:
            found.append(Fold(_extent(lines), True))
    # An editor keeps one fold for each line that starts any.
    starts = {song.index.locate(fold.span.start)[0]: fold for fold in found}
    return sorted(starts.values())


def selections(song: Analysis, offset: int) -> list[Span]:
    """From the smallest: a note, its group, its bar, its line, its section and the song."""
    spans = [Span(0, len(song.index.text))]
    spans += [_extent(lines) for lines in _sections(song) if lines]
    if line := song.line_at(offset):
        spans += [line.whole_span, line.body_span, *_bars(line)]
        for node in nodes_of(line):
            spans.append(line.span(node))
            if isinstance(node, syntax.NoteItem | syntax.Group | syntax.PhraseUse):
                spans.append(line.between(node.start, full_end(node)))
    around = [span for span in spans if span.start <= offset <= span.end and span.start < span.end]
    # Of two that meet at the cursor, the one after it is taken.
    around.sort(key=lambda span: (span.start - span.end, span.end == offset))
    chain: list[Span] = []
    for span in around:
        if not chain or (span != chain[-1] and span.through(chain[-1]) == chain[-1]):
            chain.append(span)
    return chain[::-1]


def _bars(line: Line) -> Iterator[Span]:
    for is_mark, found in groupby(getattr(line.statement, "items", ()), is_bar_line):
        if not is_mark:
            items = list(found)
            yield line.between(items[0].start, full_end(items[-1]))
