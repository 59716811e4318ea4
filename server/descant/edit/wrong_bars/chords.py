"""Mends a bar of chords or dynamics whose lengths don't fill it."""

from descant.language.analysis import Analysis
from descant.language.parse import syntax
from descant.score.time import ZERO, written_length
from descant.source.diagnostics import Fix
from descant.source.text import Edit, Span
from descant.source.wording import quoted


def shared_bar_fixes(analysis: Analysis, line: syntax.Line, span: Span) -> list[Fix]:
    assert isinstance(line.statement, syntax.Chords | syntax.Dynamics)
    timed = (item for item in line.statement.items if isinstance(item, syntax.Timed))
    items = [item for item in timed if span.start <= line.span(item).start < span.end]
    if not any(item.length for item in items):
        return []
    fixes = []
    *others, last = items
    meters = analysis.section_at(line.offset).reading.meter
    left = meters[0].length - sum((item.length or ZERO for item in others), ZERO)
    if len(meters) == 1 and others and left > 0 and all(item.length for item in items):
        text = f"{last.value.text}:{written_length(left)}"
        title = f"Write {quoted(text)}, which ends with the bar"
        fixes.append(Fix(title, (Edit(line.span(last), text),), sure=False))
    edits = tuple(Edit(line.between(item.value.end, item.end), "") for item in items if item.length)
    title = "Let them share the bar evenly" if others else "Let it last the bar"
    return [*fixes, Fix(title, edits, sure=False)]
