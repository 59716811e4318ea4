"""A song's shape: its symbols, what folds, what a selection grows to, and its code lenses."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Literal, NamedTuple

from descant.ide.names import NameKind, mentions_on
from descant.ide.wording import facts, section_length, start_in_words
from descant.language.analysis import Analysis
from descant.language.parse import syntax
from descant.language.parse.nodes import full_end, is_bar_line, nodes_of
from descant.language.parse.parser import parse_line
from descant.language.parse.plain_text import plain
from descant.language.parse.syntax import Line
from descant.source.grouping import consecutive
from descant.source.text import LineIndex, Span
from descant.source.wording import count, minutes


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


def _sections(analysis: Analysis) -> Iterator[list[Line]]:
    """The lines before any heading, and then each section's."""
    for section in analysis.sections:
        lines = [*filter(None, [section.written.heading]), *section.body]
        # Comments before a heading are not folded away with the section above.
        while lines and lines[-1].is_comment and section is not analysis.sections[-1]:
            lines.pop()
        yield lines


def _extent(lines: Sequence[Line]) -> Span:
    return Span(lines[0].whole_span.start, lines[-1].end)


def document_symbols(analysis: Analysis) -> list[Symbol]:
    symbols = []
    for lines in filter(None, _sections(analysis)):
        inside = _voices_and_phrases(analysis, lines)
        heading = next(mentions_on(lines[0]), None)
        if heading is None or heading.kind != "section":
            symbols += inside
            continue
        detail = section_length(analysis, analysis.section_at(heading.span.start))
        name = analysis.text_of(heading.span)
        symbols.append(Symbol(name, "section", _extent(lines), heading.span, detail, inside))
    return symbols


def _voices_and_phrases(analysis: Analysis, lines: Sequence[Line]) -> list[Symbol]:
    """A symbol for each voice and phrase of some lines, at its first line."""
    found: dict[tuple[str, str], Symbol] = {}
    for line in lines:
        name = next(mentions_on(line), None)
        if name and name.kind != "section":
            start, end = line.body
            detail = analysis.text_of(line.body_span) if name.declares and start < end else ""
            whole = line.whole_span.through(name.span)
            symbol = Symbol(analysis.text_of(name.span), name.kind, whole, name.span, detail)
            found.setdefault((name.kind, name.key), symbol)
    return list(found.values())


def definitions_in(index: LineIndex) -> list[Symbol]:
    """Find sections, declared voices and phrases without analysing, for searching many files."""
    found: dict[tuple[str, str], Symbol] = {}
    for number, offset in enumerate(index.starts):
        typed = index.line(number)
        form = plain(typed)
        if form.text.lstrip().lower().startswith(("[", "voice", "phrase")):
            line = Line(offset, typed, form, parse_line(form.text))
            if (name := next(mentions_on(line), None)) and name.declares:
                text = index.text[name.span.start : name.span.end]
                symbol = Symbol(text, name.kind, line.whole_span, name.span)
                found.setdefault((name.kind, name.key), symbol)
    return list(found.values())


def folds(analysis: Analysis) -> list[Fold]:
    found = [Fold(_extent(lines), False) for lines in _sections(analysis) if len(lines) > 1]
    comments = (line for line in analysis.lines if line.is_comment)
    blocks = consecutive(comments, lambda line: analysis.index.locate(line.offset)[0])
    found += [Fold(_extent(lines), True) for lines in blocks if len(lines) > 1]
    # An editor keeps one fold for each line that starts any.
    starts = {analysis.index.locate(fold.span.start)[0]: fold for fold in found}
    return sorted(starts.values())


def selections(analysis: Analysis, offset: int) -> list[Span]:
    """What a selection grows to: a note, its group, bar, line and section, and the song."""
    spans = [Span(0, len(analysis.index.text))]
    spans += [_extent(lines) for lines in _sections(analysis) if lines]
    if line := analysis.line_at(offset):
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


class Lens(NamedTuple):
    span: Span
    title: str
    # None for one that only informs.
    action: Literal["build", "open", "play", "play section", "stop"] | None = None


def lenses(analysis: Analysis) -> list[Lens]:
    """What stands above the song and above each heading."""
    if not analysis.lines:
        return []
    top, score = Span(0, 0), analysis.score
    found = [Lens(top, "Build", "build"), Lens(top, "Open in Synthesizer V", "open")]
    if score.sections:
        length = facts(count(score.bar_count(), "bar"), minutes(score.seconds()))
        found += (Lens(top, "Play song", "play"), Lens(top, "Stop", "stop"))
        found.append(Lens(top, f"Song: {length}"))
    for section in analysis.sections[1:]:
        if section.playings:
            heading, start = section.written.span, start_in_words(analysis, section.playings[0])
            summary = facts(section_length(analysis, section), f"starts {start}")
            found += (Lens(heading, "Play", "play section"), Lens(heading, summary))
    return found
