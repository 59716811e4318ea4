"""Makes room for a pickup, out of the rests and the held note that come before it."""

from collections.abc import Sequence
from typing import TypeGuard

from descant.edit.wrong_bars.written import Slot, WrittenBar, bars_in, length_text
from descant.language.analysis import Analysis
from descant.language.parse.nodes import is_bar_line, is_pickup
from descant.language.parse.syntax import Group, Line, Notes
from descant.language.sections import AnalysedSection
from descant.score.time import Fraction, beats
from descant.source.diagnostics import Diagnostic, Fix
from descant.source.text import Edit
from descant.source.wording import quoted

_SHORTEST_LEFT = Fraction(1, 4)


def room_in_the_section_before(analysis: Analysis, found: Diagnostic) -> Fix | None:
    """For `overlap`: end the held note where the pickup starts."""
    held, line = found.related[0].span, analysis.line_at(found.primary.span.start)
    sung = [item for item in analysis.timed(line).items if item.notes] if _is_notes(line) else []
    held_on = analysis.line_at(held.start)
    if not (sung and sung[0].in_pickup and held_on):
        return None
    runs = bars_in(analysis.section_at(held.start))
    bar = next((run[-1] for run in runs if any(bar.line is held_on for bar in run)), None)
    length = -sung[0].start
    edits = _cut_short(bar, bar.room - length) if bar and not bar.excess else None
    if not (bar and edits):
        return None
    edits.append(
        Edit.insert(bar.line.span(bar.bar_line).start, f"r{length_text(length, bar.unit)} ")
    )
    title = f"End {quoted(analysis.text_of(held))} early, to leave {beats(length)} for the pickup"
    return Fix(title, tuple(edits), sure=False)


def pickup_inside_a_section(analysis: Analysis, found: Diagnostic) -> Fix | None:
    """For `bad-pickup`: let the notes after a later line's `...` end the bar before."""
    line = analysis.line_at(found.primary.span.start)
    items = analysis.timed(line).items if _is_notes(line) else ()
    stop = next((at for at, each in enumerate(items) if is_bar_line(each.item)), 0)
    if not (line and stop and is_pickup(items[0].item)):
        return None
    section = analysis.section_at(line.offset)
    if (before := _line_before(section, line)) is None:
        return None
    edits = [Edit(line.between(items[0].item.start, items[1].item.start), "")]
    bars = (bar for run in bars_in(section) for bar in run)
    if bar := next((at for at in bars if at.line is before and _ends_its_line(at)), None):
        length = sum((each.end - each.start for each in items[1:stop]), Fraction(0))
        if (cuts := _cut_short(bar, bar.room - length)) is None:
            return None
        edits += [*cuts, Edit(before.span(bar.bar_line), "")]
    return Fix("Put the pickup at the end of the bar before", tuple(edits), sure=False)


def _line_before(section: AnalysedSection, line: Line) -> Line | None:
    lines = section.written.lines_of(Notes)
    return next((each for each in lines if section.next_in_voice(each) is line), None)


def _is_notes(line: Line | None) -> TypeGuard[Line]:
    return line is not None and isinstance(line.statement, Notes) and not line.guessed


def _ends_its_line(bar: WrittenBar) -> bool:
    return bar.bar_line.end == bar.line.extent.end


def _cut_short(bar: WrittenBar, beat: Fraction) -> list[Edit] | None:
    """End a bar's items at a beat. None if it can't be done without losing a note."""
    over: Sequence[Slot] = [slot for slot in bar.slots if slot.end > beat]
    if bar.total < beat or beat < 0 or not all(_can_end_at(slot, beat) for slot in over):
        return None
    return [slot.lasting(max(beat - slot.start, Fraction(0)), bar.unit) for slot in over]


def _can_end_at(slot: Slot, beat: Fraction) -> bool:
    if not slot.is_own:
        return False
    if isinstance(slot.item, Group):
        return 2 * (beat - slot.start) >= slot.length
    return slot.is_silent or beat - slot.start >= _SHORTEST_LEFT
