"""Gives each line an offset that stays the same while the text above it changes.

What is worked out from anchored lines needs no shifting after an edit. Its spans are turned into
the text's own offsets on the way out.
"""

from bisect import bisect_right
from collections.abc import Sequence

from descant.language.parse.syntax import Line
from descant.source import limits
from descant.source.diagnostics import Diagnostic, Label
from descant.source.text import Edit, Span

# An anchored offset is a line's rank in its high bits and a column in its low ones.
_COLUMN_BITS = limits.MAX_TEXT_BYTES.bit_length()
_COLUMN = (1 << _COLUMN_BITS) - 1
# The gap between ranks, which a new line halves.
_ROOM = 1 << 96


def anchored(lines: Sequence[Line], before: Sequence[Line]) -> list[Line]:
    """The lines above and below a change are the very objects that they were before it."""
    above = _count_alike(lines, before)
    below = _count_alike(lines[above:][::-1], before[above:][::-1])
    changed = lines[above : len(lines) - below]
    low = before[above - 1].offset >> _COLUMN_BITS if above else 0
    gap = _ROOM
    if below:
        gap = ((before[-below].offset >> _COLUMN_BITS) - low) // (len(changed) + 1)
    if not gap:
        return anchored(lines, ())
    between = [
        Line((low + gap * place) << _COLUMN_BITS, line.typed, line.plain, line.parsed, line.guessed)
        for place, line in enumerate(changed, 1)
    ]
    return [*before[:above], *between, *before[len(before) - below :]]


def rank_of(anchored_span: Span) -> int:
    """The rank of the line on which a span starts."""
    return anchored_span.start >> _COLUMN_BITS


def _count_alike(lines: Sequence[Line], others: Sequence[Line]) -> int:
    for count, (line, other) in enumerate(zip(lines, others, strict=False)):
        reading = (line.typed, line.plain, line.parsed, line.guessed)
        if reading != (other.typed, other.plain, other.parsed, other.guessed):
            return count
    return min(len(lines), len(others))


class Places:
    """Between anchored offsets and those of one version of the text."""

    def __init__(self, lines: Sequence[Line], anchors: Sequence[Line]) -> None:
        # Rank 0 is the start of the text, where what has no line of its own is reported.
        self._starts = [0, *[line.offset for line in lines]]
        self._ranks = [0, *[line.offset >> _COLUMN_BITS for line in anchors]]
        self._start_of = dict(zip(self._ranks, self._starts, strict=True))

    def span(self, span: Span) -> Span:
        start, end = span
        return Span(
            self._start_of[start >> _COLUMN_BITS] + (start & _COLUMN),
            self._start_of[end >> _COLUMN_BITS] + (end & _COLUMN),
        )

    def anchored(self, span: Span) -> Span:
        """For a span within one line."""
        line = bisect_right(self._starts, span.start) - 1
        shift = (self._ranks[line] << _COLUMN_BITS) - self._starts[line]
        return Span(span.start + shift, span.end + shift)

    def diagnostic(self, found: Diagnostic) -> Diagnostic:
        fixes = [
            fix._replace(edits=tuple(Edit(self.span(span), text) for span, text in fix.edits))
            for fix in found.fixes
        ]
        primary, *related = (
            Label(self.span(span), text) for span, text in (found.primary, *found.related)
        )
        return found._replace(primary=primary, related=tuple(related), fixes=tuple(fixes))
