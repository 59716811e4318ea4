"""Where an open song differs from its project, kept in place while the user types."""

from collections.abc import Sequence

from lsprotocol import types

from descant.actions.ahead import Difference
from descant.edit.differences import edits_between, mover
from descant.lsp.positions import Positions
from descant.source.text import Edit, LineIndex, Span
from descant.source.wording import without_markup


class AheadMarks:
    """The last comparison's differences, which are moved along until the next one arrives."""

    def __init__(self, text: str = "", differences: Sequence[Difference] = ()) -> None:
        self._compared, self._differences = LineIndex(text), differences
        self._text, self._moved = text, differences

    def within(self, text: str) -> Sequence[Difference]:
        """The differences at their places in the document's present text."""
        if self._differences and text != self._text:
            edits = edits_between(self._compared, text)
            moved = mover(edits)
            self._moved = [
                each._replace(span=Span(moved(each.span.start), moved(each.span.end)))
                for each in self._differences
                if not any(_replaces(edit, each.span) for edit in edits)
            ]
            self._text = text
        return self._moved


def _replaces(edit: Edit, span: Span) -> bool:
    return edit.span.start <= span.start < span.end <= edit.span.end


def diagnostic_of(difference: Difference, positions: Positions) -> types.Diagnostic:
    return types.Diagnostic(
        positions.range(difference.span),
        without_markup(difference.message),
        types.DiagnosticSeverity.Warning,
        difference.code,
        source="descant",
    )
