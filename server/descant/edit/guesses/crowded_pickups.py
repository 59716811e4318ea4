"""Reads a pickup that lies over notes which are sung, or that opens a line with a `@bar`."""

import re
from itertools import takewhile

from descant.edit.guesses.pickups import PickupFixes, closing_rest
from descant.edit.wrong_bars.written import Slot
from descant.language.analysis import Analysis
from descant.language.parse.bar_ranges import BarPlace
from descant.language.parse.nodes import is_bar_line, is_pickup, voice_key
from descant.language.parse.syntax import Notes
from descant.score.time import Fraction, beats
from descant.source.diagnostics import Diagnostic, Fix
from descant.source.text import Edit

# In beats. Under a longer pickup, too much of the bar would change.
_MOST_TAKEN = 1
_SHORTEST_NOTE = Fraction(1, 2)


def quickened_before(analysis: Analysis, found: Diagnostic) -> Fix | None:
    """For `overlap`: the voice's last notes come a little sooner, and all of them are kept."""
    before = PickupFixes(analysis).bar_under(found) if found.related else None
    pickup = analysis.line_at(found.primary.span.start)
    if not (before and pickup) or voice_key(pickup) != voice_key(before[0].line):
        return None
    bar, length = before
    silent = list(takewhile(lambda slot: slot.is_silent, reversed(bar.slots)))
    sung = list(bar.slots[: len(bar.slots) - len(silent)])
    if not (sung and all(slot.is_own for slot in bar.slots)):
        return None
    needed = sung[-1].end - (bar.room - length)
    lengths = _shortened(sung, needed) if 0 < needed <= _MOST_TAKEN else None
    if not lengths:
        return None
    lengths += [(slot, Fraction(0)) for slot in silent]
    edits = (*(slot.lasting(new, bar.unit) for slot, new in lengths), closing_rest(bar, length))
    title = f"Sing the bar's last notes sooner, to leave {beats(length)} for the pickup"
    return Fix(title, edits, sure=False)


def _shortened(sung: list[Slot], needed: Fraction) -> list[tuple[Slot, Fraction]] | None:
    """Halve the last notes, or else take the time from the last one that is long enough."""
    last = [slot for slot in sung if slot.start >= sung[-1].end - 2 * needed]
    is_even = sum(slot.length for slot in last) == 2 * needed
    if is_even and all(slot.length >= 2 * _SHORTEST_NOTE for slot in last):
        return [(slot, slot.length / 2) for slot in last]
    long = next((slot for slot in reversed(sung) if slot.length - needed >= _SHORTEST_NOTE), None)
    return [(long, long.length - needed)] if long else None


def as_an_entry(analysis: Analysis, found: Diagnostic) -> Fix | None:
    """For `bad-pickup`: `alto@3: ... G4 |` enters on the last beat of bar 2."""
    line = analysis.line_at(found.primary.span.start)
    if not (line and isinstance(line.statement, Notes) and (at := line.statement.at)):
        return None
    bar, items = re.fullmatch(r"@(\d{1,4})(-.+)?", at.text), analysis.timed(line).items
    stop = next((place for place, each in enumerate(items) if is_bar_line(each.item)), 0)
    if not (bar and stop > 1 and is_pickup(items[0].item)):
        return None
    bars = analysis.section_at(line.offset).bars
    length = sum((each.end - each.start for each in items[1:stop]), Fraction(0))
    if (start := bars.start(int(bar[1]) - 1) - length) < 0:
        return None
    place = f"@{BarPlace.at(start, bars)}{bar[2] or ''}"
    dots = Edit(line.between(items[0].item.start, items[1].item.start), "")
    return Fix(f"Enter at `{place}`", (Edit(line.span(at), place), dots), sure=False)
