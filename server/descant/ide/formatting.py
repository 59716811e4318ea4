"""The formatter's work as small edits. Lines that can't be read are left as they are."""

from descant.edit.differences import smallest_edit
from descant.language.analysis import Analysis, analyse
from descant.language.formatter import formatted
from descant.source.diagnostics import DescantError
from descant.source.text import Edit, LineIndex, Span, apply_edits

# Hiding a line can make others unreadable, such as those of a voice that it declared.
_MOST_PASSES = 4


def format_edits(analysis: Analysis, within: Span | None = None) -> list[Edit]:
    """Format the whole text, or only the lines that a span touches."""
    index, lines = analysis.index, analysis.lines
    readable, hidden = _without_broken_lines(analysis)
    try:
        tidy = LineIndex(formatted(readable))
    except DescantError:
        return []
    # The formatter keeps every line that is not blank, in order.
    bounds = zip(tidy.starts, tidy.ends, strict=True)
    places = [Span(start, end) for start, end in bounds if start < end]
    if not lines or len(places) != len(lines):
        return []

    edits = []
    old_end = new_end = 0
    for order, (line, (start, end)) in enumerate(zip(lines, places, strict=True)):
        old_gap, new_gap = index.text[old_end : line.offset], tidy.text[new_end:start]
        edits.append(smallest_edit(old_end, old_gap, new_gap))
        if order not in hidden:
            edits.append(smallest_edit(line.offset, line.typed, tidy.text[start:end]))
        old_end, new_end = line.end, end
    edits.append(smallest_edit(old_end, index.text[old_end:], tidy.text[new_end:]))

    start, end = 0, len(index.text)
    if within:
        # A selection of whole lines ends at the start of the next, which is no part of it.
        start = index.starts[index.locate(within.start)[0]]
        end = index.ends[index.locate(max(within.start, within.end - 1))[0]]
    changes = [edit for edit in edits if edit.text or edit.span.start < edit.span.end]
    return [edit for edit in changes if start <= edit.span.start and edit.span.end <= end]


def _without_broken_lines(analysis: Analysis) -> tuple[Analysis, set[int]]:
    """Analyse again with a comment in place of each broken line, and say which those are."""
    hidden: set[int] = set()
    for _ in range(_MOST_PASSES):
        if analysis.well_formed:
            break
        index, lines = analysis.index, analysis.lines
        broken = {order for order, line in enumerate(lines) if line.guessed or line.parsed.broken}
        if not broken:
            faulty = {analysis.line_at(found.primary.span.start) for found in analysis.errors}
            broken = {order for order, line in enumerate(lines) if line in faulty}
        hidden |= broken
        spans = [Span(lines[at].offset, lines[at].end) for at in broken]
        analysis = analyse(apply_edits(index.text, [Edit(span, "#") for span in spans]))
    return analysis, hidden
