"""Says what a fix changed, for the writer to judge."""

from collections.abc import Sequence
from typing import NamedTuple

from descant.source.diagnostics import Diagnostic, Fix
from descant.source.text import Edit, LineIndex, Span, apply_edits

_MOST_OTHERS = 3


class Change(NamedTuple):
    # Where it starts in the mended text.
    offset: int
    code: str
    title: str
    before: str
    after: str
    guess: bool
    # The titles of the other readings.
    others: tuple[str, ...] = ()
    # For words that were fitted: each bar's notes with their syllables.
    sung: tuple[str, ...] = ()


def change_by(found: Diagnostic, fix: Fix, index: LineIndex) -> Change:
    """A fix as a change, whose offset is still that of the text before."""
    rows: dict[int, list[Edit]] = {}
    for edit in sorted(fix.edits, key=lambda edit: edit.span):
        rows.setdefault(index.locate(edit.span.start)[0], []).append(edit)
    shown = [_before_and_after(index.text, edits) for edits in rows.values()]
    before, after = ("\n".join(filter(None, texts)) for texts in zip(*shown, strict=True))
    others = [other.title for other in found.fixes if other.edits != fix.edits and not fix.sure]
    first = next(iter(rows.values()))[0]
    # A line that is put below another starts after the line end.
    offset = first.span.start
    return Change(
        offset, found.code, fix.title, before, after, not fix.sure, tuple(others[:_MOST_OTHERS])
    )


def _before_and_after(text: str, edits: Sequence[Edit]) -> tuple[str, str]:
    """The whole words around the edits of one line, or just the lines that they add."""
    start, end = edits[0].span.start, max(edit.span.end for edit in edits)
    added = edits[0].text
    if start == end and len(edits) == 1 and added.strip("\r\n") != added:
        return "", added.strip()
    while start and not text[start - 1].isspace():
        start -= 1
    while end < len(text) and not text[end].isspace():
        end += 1
    inside = [Edit(Span(span.start - start, span.end - start), new) for span, new in edits]
    return text[start:end].strip(), apply_edits(text[start:end], inside).strip()
