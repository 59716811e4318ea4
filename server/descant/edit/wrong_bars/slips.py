"""Mends a bar in which lengths are written in a way that the notation reads otherwise."""

from collections.abc import Callable, Iterator

from descant.edit.wrong_bars.written import Mending, Slot, WrittenBar, mending
from descant.language.parse import syntax
from descant.score.time import ZERO, Fraction, beats_meant
from descant.source.wording import listed, quoted

_MOST_NAMED = 3
_NOTE_VALUES = (1, 2, 4, 8, 16, 32)
# What follows a point in the commonest lengths.
_DECIMALS = (5, 25, 75, 125)


def slips(bar: WrittenBar) -> Iterator[Mending]:
    """Each other reading of the lengths with which the bar comes out exactly."""
    for meant, why, is_sure in (
        (_as_a_fraction, "as decimals don't add up to thirds", True),
        (_with_a_point, "with a point", False),
        (_as_its_items_last, "as lengths inside a group are only shares of it", False),
        (_as_a_note_value, "as lengths are beats, and not note values", False),
    ):
        if lengths := _if_exact(bar, meant):
            texts = dict.fromkeys(
                quoted(bar.slots[at].text_lasting(length, bar.unit))
                for at, length in lengths.items()
            )
            named = listed([*texts][:_MOST_NAMED] + ["so on"] * (len(texts) > _MOST_NAMED))
            found = mending(f"Write {named}, {why}", bar.resized(lengths), -10 if is_sure else -4)
            yield found._replace(fix=found.fix._replace(sure=is_sure))


def _if_exact(bar: WrittenBar, meant: Callable[[Slot], Fraction | None]) -> dict[int, Fraction]:
    lengths = {
        at: length
        for at, slot in enumerate(bar.slots)
        if slot.is_own and (length := meant(slot)) and length != slot.length
    }
    saved = sum((bar.slots[at].length - length for at, length in lengths.items()), ZERO)
    return lengths if bar.total - saved in (bar.room, bar.meter.length) else {}


def _as_a_fraction(slot: Slot) -> Fraction | None:
    is_decimal = slot.stated and 10_000 % slot.stated.denominator == 0
    return beats_meant(float(slot.length)) if is_decimal else None


def _with_a_point(slot: Slot) -> Fraction | None:
    return Fraction(f"0.{slot.stated}") if slot.stated in _DECIMALS else None


def _as_a_note_value(slot: Slot) -> Fraction | None:
    return 4 / slot.length if slot.stated in _NOTE_VALUES else None


def _as_its_items_last(slot: Slot) -> Fraction | None:
    if not isinstance(slot.item, syntax.Group) or slot.stated:
        return None
    stated = [
        item.sound.length if type(item) is syntax.NoteItem else None for item in slot.item.items
    ]
    return sum(filter(None, stated), ZERO) if all(stated) else None
