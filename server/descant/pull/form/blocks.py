"""A text as its sections' rows, blank lines and comments included, to be put in another order."""

from itertools import pairwise
from typing import NamedTuple

from descant.language.outline import WrittenSection
from descant.language.parse import syntax
from descant.language.parse.syntax import Line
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
    analysis, index = layout.analysis, layout.analysis.index
    lines = {line.offset: line for line in analysis.lines}
    rows = [Row(index.line(number), lines.get(start)) for number, start in enumerate(index.starts)]
    firsts = [index.locate(section.extent.start)[0] for section in analysis.sections]
    sections = {
        section.written: rows[first:stop]
        for section, (first, stop) in zip(analysis.sections, pairwise([*firsts, None]), strict=True)
    }

    opening = layout.outline.opening
    if not layout.outline.opens_with_music:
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
