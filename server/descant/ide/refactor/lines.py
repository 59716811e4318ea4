"""Edits that add or remove whole lines, in the manner of their neighbours."""

from itertools import takewhile

from descant.language.analysis import Analysis
from descant.language.parse import syntax
from descant.language.parse.plain_text import name_key
from descant.language.parse.syntax import Line
from descant.source.display import padded, width
from descant.source.text import Edit, Span

_OPENING = (syntax.Setting, syntax.VoiceDeclaration)


def lined_up(label: str, body: str, neighbour: Line) -> str:
    """A statement whose body starts under its neighbour's, if the label leaves room."""
    column = width(neighbour.typed_between(neighbour.extent[0], neighbour.body[0]).expandtabs())
    return f"{padded(label + ':', column - 1)} {body}"


def insert_after(analysis: Analysis, line: Line, text: str) -> Edit:
    end = line.offset + len(line.typed)
    return Edit.insert(end, analysis.index.newline + line.indentation + text)


def insert_before(analysis: Analysis, line: Line, text: str) -> Edit:
    start = line.offset + line.typed.startswith("\ufeff")
    return Edit.insert(start, line.indentation + text + analysis.index.newline)


def remove(analysis: Analysis, line: Line) -> Edit:
    """Take out a statement. A comment after it stays, on a line of its own."""
    if comment := line.parsed.comment:
        return Edit(line.between(line.extent[0], comment.start), "")
    number = analysis.index.locate(line.offset)[0]
    if number == 0:
        return Edit(line.whole_span, "")
    return Edit(Span(analysis.index.ends[number - 1], analysis.index.ends[number]), "")


def voice_declarations(analysis: Analysis) -> dict[str, Line]:
    return {
        name_key(line.statement.voice.text): line
        for line in analysis.lines
        if isinstance(line.statement, syntax.VoiceDeclaration)
    }


def insert_declaration(analysis: Analysis, text: str) -> Edit:
    """A `voice` line after any others, so that they keep their tracks."""
    last = max(voice_declarations(analysis).values(), key=lambda line: line.offset, default=None)
    return insert_after(analysis, last, text) if last else insert_definition(analysis, text)


def insert_definition(analysis: Analysis, text: str) -> Edit:
    """A line after the song's opening settings and voices, ahead of all music."""
    statements = [line for line in analysis.lines if line.statement]
    opening = list(takewhile(lambda line: isinstance(line.statement, _OPENING), statements))
    if opening:
        return insert_after(analysis, opening[-1], text)
    return insert_before(analysis, statements[0], text)
