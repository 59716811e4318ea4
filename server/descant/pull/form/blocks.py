"""A text as its sections' rows, blank lines and comments included, to be put in another order."""

from typing import NamedTuple

from descant.language.parse import syntax
from descant.language.parse.syntax import Line
from descant.language.unfold.outlining import WrittenSection
from descant.pull.layout import Layout


class Row(NamedTuple):
    typed: str
    # None if it is blank.
    line: Line | None

    @property
    def statement(self) -> object:
        return self.line and self.line.statement

    @property
    def is_declaration(self) -> bool:
        """It serves the whole song, wherever it stands."""
        return isinstance(self.statement, syntax.Phrase | syntax.VoiceDeclaration)


class Blocks(NamedTuple):
    # The song's settings, and whatever else stands before its music.
    preamble: list[Row]
    # A heading has the comments right above it.
    sections: dict[WrittenSection, list[Row]]


def blocks_of(layout: Layout) -> Blocks:
    lines = {line.offset: line for line in layout.lines}
    headed = iter(layout.outline.headed)
    rows: list[Row] = []
    sections = {layout.outline.opening: rows}
    for number, start in enumerate(layout.index.starts):
        row = Row(layout.index.line(number), lines.get(start))
        if isinstance(row.statement, syntax.Heading):
            cut = len(rows)
            while cut and rows[cut - 1].line and not rows[cut - 1].statement:
                cut -= 1
            # Those that open the file are about the song.
            cut = cut or len(rows)
            above, rows[cut:] = rows[cut:], []
            rows = sections[next(headed)] = above
        rows.append(row)

    opening = layout.outline.opening
    if opening not in layout.outline.sections:
        return Blocks(sections.pop(opening), sections)
    own = {*opening.lines, *opening.exceptions}
    if bars := opening.settings.get("bars"):
        own.add(bars.line)
    preamble: list[Row] = []
    music: list[Row] = []
    for row in sections[opening]:
        is_music = row.line in own or (music and not row.statement)
        (music if is_music else preamble).append(row)
    return Blocks(preamble, sections | {opening: music})


def without_comment(line: Line) -> str:
    return line.typed_between(0, line.extent[1])


def comment_of(line: Line) -> str:
    """With the space before it."""
    return line.typed_between(line.extent[1], len(line.plain.text)) if line.parsed.comment else ""
