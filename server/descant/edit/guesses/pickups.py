"""Makes room for a pickup, out of the rests and the held note that come before it."""

from collections.abc import Sequence
from functools import cache
from typing import TypeGuard

from descant.edit.wrong_bars.written import Slot, WrittenBar, bars_in, length_text
from descant.language.analysis import Analysis
from descant.language.parse.nodes import is_bar_line, is_pickup, stated_bar
from descant.language.parse.syntax import Group, Line, Notes
from descant.score.time import Fraction, beats
from descant.source.diagnostics import Diagnostic, Fix
from descant.source.text import Edit
from descant.source.wording import quoted

_SHORTEST_LEFT = Fraction(1, 4)


class PickupFixes:
    """For one text. Each section's bars are read once."""

    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        self._runs = cache(bars_in)

    def before_a_section(self, found: Diagnostic) -> Fix | None:
        """For `overlap`: end the held note where the pickup starts."""
        if (before := self.bar_under(found)) is None:
            return None
        bar, length = before
        if not (edits := _cut_short(bar, bar.room - length)):
            return None
        edits.append(closing_rest(bar, length))
        name = quoted(self._analysis.text_of(found.related[0].span))
        return Fix(f"End {name} early, to leave {beats(length)} for the pickup", (*edits,), False)

    def bar_under(self, found: Diagnostic) -> tuple[WrittenBar, Fraction] | None:
        """The full bar that a section's pickup runs into, and the pickup's length."""
        analysis, held = self._analysis, found.related[0].span
        line, held_on = analysis.line_at(found.primary.span.start), analysis.line_at(held.start)
        sung = [at for at in analysis.timed(line).items if at.notes] if _is_notes(line) else []
        if not (sung and sung[0].in_pickup and held_on):
            return None
        runs = self._runs(analysis.section_at(held.start))
        bar = next((run[-1] for run in runs if any(at.line is held_on for at in run)), None)
        return (bar, -sung[0].start) if bar and not bar.excess else None

    def inside_a_section(self, found: Diagnostic) -> Fix | None:
        """For `bad-pickup`: let the notes after a later line's `...` end the bar before."""
        line = self._analysis.line_at(found.primary.span.start)
        items = self._analysis.timed(line).items if _is_notes(line) else ()
        stop = next((at for at, each in enumerate(items) if is_bar_line(each.item)), 0)
        if not (line and stop and is_pickup(items[0].item)) or stated_bar(line):
            return None
        section = self._analysis.section_at(line.offset)
        if (before := section.before_in_voice(line)) is None:
            return None
        edits = [Edit(line.between(items[0].item.start, items[1].item.start), "")]
        bars = (bar for run in self._runs(section) for bar in run)
        if bar := next((at for at in bars if at.line is before and _ends_its_line(at)), None):
            length = sum((each.end - each.start for each in items[1:stop]), Fraction(0))
            if (cuts := _cut_short(bar, bar.room - length)) is None:
                return None
            edits += [*cuts, Edit(before.span(bar.bar_line), "")]
        return Fix("Put the pickup at the end of the bar before", tuple(edits), sure=False)


def closing_rest(bar: WrittenBar, length: Fraction) -> Edit:
    return Edit.insert(bar.line.span(bar.bar_line).start, f"r{length_text(length, bar.unit)} ")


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
