"""Mends a bar by its bar lines: one is moved, added, or tied over. The notes keep their lengths."""

from collections.abc import Iterator, Sequence

from descant.edit.wrong_bars.written import Mending, Slot, WrittenBar, length_text, mending
from descant.language.parse import syntax
from descant.language.parse.syntax import SoundKind
from descant.score.time import Fraction
from descant.source.text import Edit
from descant.source.wording import quoted


def bar_line_mendings(
    before: WrittenBar | None, bar: WrittenBar, after: WrittenBar | None, may_add_a_bar: bool
) -> Iterator[Mending]:
    for first, second in ((bar, after), (before, bar)):
        if first and second and first.excess == -second.excess:
            yield from _moved(first, second.slots)
    if bar.excess > 0:
        yield from _as_a_pickup(bar)
        yield from _into_the_next_rest(bar, after)
    if bar.excess > 0 and may_add_a_bar:
        yield from _with_one_more(bar, is_last=after is None)


def _cut(slots: Sequence[Slot], beat: Fraction, unit: Fraction) -> tuple[Slot, list[Edit]] | None:
    """The slot that reaches a beat, and the edits that put a bar line there, with any tie."""
    slot = next((slot for slot in slots if slot.start < beat <= slot.end), None)
    if slot is None or not slot.is_own:
        return None
    if slot.end == beat:
        return slot, [slot.after(" |")]
    # An ornament that ends the note would have to move.
    if isinstance(slot.item, syntax.Group) or slot.item.options:
        return None
    rest = ("r" if slot.is_a(SoundKind.REST) else "-") + length_text(slot.end - beat, unit)
    return slot, [slot.lasting(beat - slot.start, unit), slot.after(f" | {rest}")]


def _without_its_line(bar: WrittenBar) -> Edit:
    text, mark = bar.line.plain.text, bar.bar_line
    start = len(text[: mark.start].rstrip(" ")) if text[mark.end :][:1] in ("", " ") else mark.start
    return Edit(bar.line.between(start, mark.end), "" if start < mark.start else " ")


def _title(slot: Slot, beat: Fraction) -> str:
    if slot.end == beat:
        return f"Move the bar line to after {quoted(slot.text)}"
    verb = "Carry" if slot.is_a(SoundKind.REST) else "Tie"
    return f"{verb} {quoted(slot.text)} over the bar line"


def _moved(bar: WrittenBar, following: Sequence[Slot]) -> Iterator[Mending]:
    """For two bars that are right together."""
    slots = [*bar.slots, *(slot._replace(start=slot.start + bar.total) for slot in following)]
    if cut := _cut(slots, bar.room, bar.unit):
        slot, edits = cut
        yield mending(_title(slot, bar.room), [*edits, _without_its_line(bar)], -5)


def _into_the_next_rest(bar: WrittenBar, after: WrittenBar | None) -> Iterator[Mending]:
    """Let a note ring on into the rest that opens the next bar."""
    rest = after.slots[0] if after and not after.excess else None
    if not (rest and rest.is_own and rest.is_silent and rest.is_a(SoundKind.REST)):
        return
    cut = _cut(bar.slots, bar.room, bar.unit)
    if cut and rest.length >= bar.excess and not bar.slots[-1].is_a(SoundKind.REST):
        slot, edits = cut
        edits += [_without_its_line(bar), rest.lasting(rest.length - bar.excess, bar.unit)]
        yield mending(f"{_title(slot, bar.room)}, into the next bar's rest", edits, 2.0)


def _with_one_more(bar: WrittenBar, is_last: bool) -> Iterator[Mending]:
    """Make two bars of it. That moves all that follows, so it is likeliest at the end."""
    cut, missing = _cut(bar.slots, bar.room, bar.unit), bar.meter.length - bar.excess
    if cut is None or missing <= 0 or (bar.slots[-1].is_a(SoundKind.REST) and missing > bar.excess):
        return
    slot, edits = cut
    filling = f"r{length_text(missing, bar.unit)} "
    gap = "" if bar.line.plain.text[bar.bar_line.start - 1] == " " else " "
    edits.append(Edit.insert(bar.line.span(bar.bar_line).start, gap + filling))
    how = f"Add a bar line after {quoted(slot.text)}"
    how = how if slot.end == bar.room else _title(slot, bar.room)
    cost = 4.5 - 4 * float(bar.excess / bar.meter.length) - 1.0 * is_last
    yield mending(f"{how}, and fill the new bar with a rest", edits, cost, None)


def _as_a_pickup(bar: WrittenBar) -> Iterator[Mending]:
    first = bar.slots[0]
    last = next((slot for slot in bar.slots if slot.end == bar.excess), None)
    if bar.is_first and last and last.line is first.line and not first.is_a(SoundKind.HOLD):
        edits = [first.before("... "), last.after(" |")]
        is_short = 2 * bar.excess <= bar.room and not first.is_a(SoundKind.REST)
        title = f"Make a pickup of what comes up to {quoted(last.text)}"
        yield mending(title, edits, 1.6 if is_short else 4, bar.sung_after(-1))
