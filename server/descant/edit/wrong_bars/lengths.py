"""Mends a bar by its rhythm: one item gets another length, or some share their time."""

from collections.abc import Iterator, Sequence
from heapq import nsmallest
from operator import attrgetter

from descant.edit.wrong_bars.ranking import RhythmJudge
from descant.edit.wrong_bars.written import Mending, Slot, WrittenBar, length_text, mending
from descant.language.parse import syntax
from descant.language.parse.syntax import SoundKind
from descant.score.time import Fraction, beats
from descant.source.wording import quoted

_SHORTEST = Fraction(1, 8)
# Ways in which notes can be quicker than written: how many, in the time of how many, and the cost.
_GROUPS = ((2, 1, 1.2), (3, 2, 2.4), (3, 1, 1.4), (4, 2, 1.4), (4, 1, 1.6), (6, 3, 1.8))


def length_mendings(bar: WrittenBar, judge: RhythmJudge) -> Iterator[Mending]:
    for at, slot in enumerate(bar.slots):
        length = slot.length - bar.excess
        can_go = length == 0 and slot.is_silent and len(bar.slots) > 1
        if can_go and any(each.text == slot.text for each in bar.slots[at + 1 : at + 2]):
            continue
        if slot.is_own and (length >= _SHORTEST or can_go):
            cost = _cost_of(bar, at, length) + judge.cost(bar, {at: length})
            yield mending(
                _title(bar, slot, length), bar.resized({at: length}), cost, bar.sung_after(at)
            )
    if bar.excess > 0:
        yield from _without_its_end(bar, judge)
        yield from nsmallest(2, _quicker(bar, judge), key=attrgetter("cost"))


def _cost_of(bar: WrittenBar, at: int, length: Fraction) -> float:
    """A bar is most often miscounted in what fills it up: its last item, and its rests."""
    slot, is_last = bar.slots[at], at == len(bar.slots) - 1
    cost = (0.6 if slot.is_silent else 1.4) - 0.6 * is_last
    if slot.stated is None:
        cost += 0.2 if slot.is_silent else 0.5
    if isinstance(slot.item, syntax.Group):
        cost += 0.8
    elif slot.length == max(each.length for each in bar.slots) > bar.unit:
        cost -= 0.4
    # A `-` that opens a bar is there on purpose.
    return cost + (1.0 if not (at or length) and slot.is_a(SoundKind.HOLD) else 0)


def _title(bar: WrittenBar, slot: Slot, length: Fraction) -> str:
    alike = [each for each in bar.slots if each.text == slot.text]
    where = f" on beat {float(slot.start + 1):g}" if len(alike) > 1 else ""
    if not length:
        return f"Take out the {quoted(slot.text)}{where}"
    verb = "Shorten" if length < slot.length else "Lengthen"
    return f"{verb} {quoted(slot.text)}{where} to {quoted(slot.text_lasting(length, bar.unit))}"


def _without_its_end(bar: WrittenBar, judge: RhythmJudge) -> Iterator[Mending]:
    """End the bar where it is full, if no note starts after that."""
    over = {at: slot for at, slot in enumerate(bar.slots) if slot.end > bar.room}
    lengths = {at: max(bar.room - slot.start, Fraction(0)) for at, slot in over.items()}
    if len(over) > 1 and all(s.is_own and (lengths[at] or s.is_silent) for at, s in over.items()):
        title = f"Take the {beats(bar.excess)} off its end"
        yield mending(title, bar.resized(lengths), 0.8 + judge.cost(bar, lengths))


def _quicker(bar: WrittenBar, judge: RhythmJudge) -> Iterator[Mending]:
    """Let some items of one length share the time of fewer."""
    for many, few, cost in _GROUPS:
        for first in range(len(bar.slots) - many + 1):
            slots = bar.slots[first : first + many]
            each = slots[0].length
            is_even = all(slot.length == each and _is_plain(slot, slots[0]) for slot in slots)
            if is_even and each * (many - few) == bar.excess and slots[0].start % (each * few) == 0:
                lengths = dict.fromkeys(range(first, first + many), each * few / many)
                # Quick notes are most often steps, and lead to a strong beat.
                more = 0.3 * bar.meter.is_strong(slots[0].start) + 0.03 * _widest_leap(slots)
                found = _grouped(bar, slots, each * few, cost + more + judge.cost(bar, lengths))
                if any(slot.stated for slot in slots):
                    found = found._replace(fix=found.fix._replace(edits=bar.resized(lengths)))
                yield found


def _is_plain(slot: Slot, first: Slot) -> bool:
    return slot.is_own and slot.line is first.line and isinstance(slot.item, syntax.NoteItem)


def _widest_leap(slots: Sequence[Slot]) -> int:
    sounds = [slot.item.sound for slot in slots if isinstance(slot.item, syntax.NoteItem)]
    heights = [at.pitch.midi if at.pitch else 60 + 2 * at.steps for at in sounds if at.is_sung]
    return max(heights) - min(heights) if heights else 0


def _grouped(bar: WrittenBar, slots: Sequence[Slot], length: Fraction, cost: float) -> Mending:
    edits = [slots[0].before("("), slots[-1].after(f"){length_text(length, bar.unit)}")]
    named = quoted(" ".join(slot.text for slot in slots))
    moves = bar.sung_after(bar.slots.index(slots[0]))
    return mending(f"Sing {named} in {beats(length)}", edits, cost, moves)


def squeezed(bar: WrittenBar) -> Iterator[Mending]:
    """The last resort for a long bar: its last items become a group, in the beats that are left."""
    for first in reversed(range(len(bar.slots) if bar.excess > 0 else 0)):
        slots = bar.slots[first:]
        left = bar.room - slots[0].start
        is_whole = all(slot.is_own and slot.line is slots[0].line for slot in slots)
        has_time = 2 * left >= left + bar.excess or not first
        if is_whole and left > 0 and has_time and (not first or slots[0].start % 1 == 0):
            # Inside a group, an item without a length has one share.
            shares = [] if bar.unit == 1 or not any(slot.stated for slot in slots) else slots
            stated = [slot.lasting(slot.length, Fraction(1)) for slot in shares if not slot.stated]
            found = _grouped(bar, slots, left, 5.0)
            yield found._replace(fix=found.fix._replace(edits=(*stated, *found.fix.edits)))
            return
