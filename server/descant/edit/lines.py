"""Adds and removes whole lines, in the manner of their neighbours."""

import re
from collections.abc import Container, Sequence
from itertools import count, takewhile

from descant.language.analysis import Analysis
from descant.language.parse import syntax
from descant.language.parse.nodes import voice_key
from descant.language.parse.plain_text import name_key
from descant.language.parse.syntax import Line
from descant.language.sections import AnalysedSection
from descant.source.display import padded, width
from descant.source.text import Edit, Span

_MUSIC = (syntax.Notes, syntax.Follow, syntax.Lyrics, syntax.Chords)


def strand_of(line: Line) -> tuple[type, str | None, str]:
    """What a line is of: its kind, voice and parameter. Lines of a strand continue one another."""
    statement = line.statement
    parameter = statement.parameter.text.lower() if isinstance(statement, syntax.Curve) else ""
    return type(statement), voice_key(line), parameter


def insert_after(analysis: Analysis, line: Line, *texts: str, indented: bool = True) -> Edit:
    """Put lines below a line, indented as it is."""
    newline = analysis.index.newline
    rows = indented_like(line, texts) if indented else texts
    return Edit.insert(line.end, "".join(newline + row for row in rows))


def insert_before(analysis: Analysis, line: Line, *texts: str, indented: bool = True) -> Edit:
    """Put lines above a line, indented as it is."""
    newline = analysis.index.newline
    rows = indented_like(line, texts) if indented else texts
    # A byte-order mark stays first in the file.
    start = line.offset + 1 if line.typed.startswith("\ufeff") else line.offset
    return Edit.insert(start, "".join(row + newline for row in rows))


def insert_ahead_of_music(analysis: Analysis, *texts: str) -> Edit:
    """Put lines after the settings and voices that open the song, or else at its top."""
    statements = (line for line in analysis.lines if line.statement)
    if opening := list(takewhile(_is_setting_or_voice, statements)):
        return insert_after(analysis, opening[-1], *texts)
    return insert_at_top(analysis, *texts)


def insert_at_top(analysis: Analysis, *texts: str) -> Edit:
    """Put lines above the first statement, and below any comments that open the file."""
    first = next((line for line in analysis.lines if line.statement), None)
    if first is None:
        return Edit.insert(0, "".join(text + analysis.index.newline for text in texts))
    if isinstance(first.statement, syntax.Heading):
        texts += ("",)
    comments = analysis.section_at(first.offset).comments_above
    return insert_before(analysis, comments[0] if comments else first, *texts)


def _is_setting_or_voice(line: Line) -> bool:
    return isinstance(line.statement, syntax.Setting | syntax.VoiceDeclaration)


def replace_statement(analysis: Analysis, line: Line, *texts: str) -> Edit:
    """Put lines in place of a statement. A comment after it stays after the last of them."""
    return Edit(line.whole_span, (analysis.index.newline + line.indentation).join(texts))


def remove(analysis: Analysis, line: Line) -> Edit:
    """Take out a statement. A comment after it stays, on a line of its own."""
    if comment := line.parsed.comment:
        return Edit(line.between(line.extent.start, comment.start), "")
    index, number = analysis.index, analysis.index.locate(line.offset)[0]
    if number == 0:
        return Edit(line.whole_span, "")
    return Edit(Span(index.ends[number - 1], index.ends[number]), "")


def rewritten_lines(
    analysis: Analysis, section: AnalysedSection, old: Sequence[Line], texts: Sequence[str]
) -> list[Edit]:
    """Put lines in place of some of a section's, or with none of those at its end."""
    if not old:
        return [insert_after(analysis, last_statement(section), *texts)] if texts else []
    first = replace_statement(analysis, old[0], *texts) if texts else remove(analysis, old[0])
    return [first, *(remove(analysis, line) for line in old[1:])]


def last_statement(section: AnalysedSection, without: Container[Line] = ()) -> Line:
    """The line after which a section goes on. Declarations at its end are there for the next."""
    lines = [line for line in (section.written.heading, *section.body) if line and line.statement]
    lines = [line for line in lines if line not in without]
    apart = syntax.Phrase | syntax.VoiceDeclaration
    return ([line for line in lines if not isinstance(line.statement, apart)] or lines)[-1]


def indented_like(line: Line, texts: Sequence[str]) -> list[str]:
    return [text and line.indentation + text for text in texts]


def aligned(rows: Sequence[tuple[str, str]], neighbour: Line | None = None) -> list[str]:
    """Statements from labels and bodies, which start in one column: a neighbour's, if they can."""
    column = max(width(label) for label, _ in rows) + len(": ")
    if neighbour and isinstance(neighbour.statement, _MUSIC):
        label = neighbour.typed_between(neighbour.extent.start, neighbour.body.start)
        column = max(column, width(label.expandtabs()))
    return [f"{padded(label + ':', column)}{body}".rstrip() for label, body in rows]


def with_own_line_ends(analysis: Analysis, text: str) -> str:
    """New text, stripped, with the line ends of the song."""
    return analysis.index.newline.join(re.split(r"\r\n?|\n", text.strip()))


def free_name(stem: str, taken: Container[str], separator: str = "") -> str:
    """The stem, or with the lowest number from 2 that is free. `taken` holds name_keys."""
    names = (f"{stem}{separator}{number}" if number > 1 else stem for number in count(1))
    return next(name for name in names if name_key(name) not in taken)
