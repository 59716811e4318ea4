"""Adding and removing whole lines."""

from collections.abc import Sequence

from descant.language.parse import syntax
from descant.language.parse.syntax import Line
from descant.language.unfold.outlining import WrittenSection
from descant.pull.layout import Layout
from descant.source.text import Edit, Span


def below(layout: Layout, line: Line, texts: Sequence[str]) -> Edit:
    newline = layout.index.newline
    return Edit.insert(line.end, "".join(newline + text for text in texts))


def above(layout: Layout, line: Line, texts: Sequence[str]) -> Edit:
    return Edit.insert(line.offset, "".join(text + layout.index.newline for text in texts))


def removed(layout: Layout, line: Line) -> Edit:
    """Its comment stays."""
    if comment := line.parsed.comment:
        return Edit(line.between(line.extent[0], comment.start), "")
    number = layout.index.locate(line.offset)[0]
    if not number:
        return Edit(line.whole_span, "")
    return Edit(Span(layout.index.ends[number - 1], layout.index.ends[number]), "")


def last_line(layout: Layout, section: WrittenSection) -> Line:
    """Phrases and voices that are declared at its end are there for the next."""
    lines = layout.statements[section]
    apart = syntax.Phrase | syntax.VoiceDeclaration
    return ([line for line in lines if not isinstance(line.statement, apart)] or lines)[-1]


def indented_like(model: Line, text: str) -> str:
    return model.typed[: model.plain.column(model.extent[0])] + text


def aligned(rows: Sequence[tuple[str, str]], model: Line) -> list[str]:
    """Labels and their bodies, indented and lined up like another line."""
    width = max(len(label) for label, _ in rows) + 2
    if isinstance(model.statement, syntax.Notes | syntax.Follow | syntax.Lyrics | syntax.Chords):
        width = max(width, model.body[0] - model.extent[0])
    return [indented_like(model, f"{label + ':':{width}}{body}".rstrip()) for label, body in rows]
