"""Writes a voice's notes as the items of a line: bars, rests, ties, groups and pickups.

A note is one item in each bar that it sounds in. A group holds items of one length, which fill a
unit or make a tuplet, so a number after a colon always counts beats.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from math import gcd, lcm
from operator import attrgetter
from typing import NamedTuple

from descant.notate.values import exact_number, options_text
from descant.score.options import AT_THE_END, AT_THE_START, NO_OPTIONS, NoteOptions
from descant.score.pitch import Pitch
from descant.score.time import ONE, Bars, Fraction

# The notation refuses an item shorter than this.
SHORTEST = Fraction(1, 1_000_000)
_LARGEST_TUPLET = 15
_MOST_DASHES = 16
_REST, _HOLD = "r", "-"
_RAP_ALONE = ("{rap}", "{rap=off}")
_FEWEST_IN_A_RUN = 3
_ORNAMENTS = (*AT_THE_START, *AT_THE_END)


class WrittenNote(NamedTuple):
    onset: Fraction
    end: Fraction
    # Or the text that stands for it, such as a degree.
    pitch: Pitch | str
    # As it stands after the `=`: `riv-`, `_` or `"do!"`.
    syllable: str | None = None
    options: NoteOptions = NO_OPTIONS


class _Item(NamedTuple):
    """A note, a hold or a rest, timed in ticks."""

    start: int
    end: int
    head: str
    syllable: str = ""
    options: str = ""
    # After a group, an ornament would be only its first or its last note's.
    has_ornament: bool = False


def write_bars(
    notes: Sequence[WrittenNote],
    bars: Bars,
    first: int,
    stop: int,
    *,
    unit: Fraction = ONE,
    pickup: bool = False,
) -> str:
    """Bars `first` up to but not including `stop`, counted from 0, each closed by its `|`.

    The notes are in order and do not overlap. One that is held in from before starts as `-`,
    and one that is held past the end is cut there. With `pickup`, notes that start before the
    first bar are written as a pickup instead.
    """
    return write_span(notes, bars, bars.start(first), bars.start(stop), unit=unit, pickup=pickup)


def write_span(
    notes: Sequence[WrittenNote],
    bars: Bars,
    start: Fraction,
    end: Fraction,
    *,
    unit: Fraction = ONE,
    pickup: bool = False,
    dashes: bool = False,
) -> str:
    """As `write_bars`, from one beat to another. Either may lie inside a bar.

    With `dashes`, whole units are counted out, as in `C4 - r r`.
    """
    return " ".join(span_items(notes, bars, start, end, unit=unit, pickup=pickup, dashes=dashes))


def span_items(
    notes: Sequence[WrittenNote],
    bars: Bars,
    start: Fraction,
    end: Fraction,
    *,
    unit: Fraction,
    pickup: bool,
    dashes: bool = False,
) -> list[str]:
    """The items, groups and bar lines that `write_span` joins."""
    words = []
    downbeat = None
    if pickup and notes and notes[0].onset < start:
        words.append("...")
        downbeat, start = start, notes[0].onset
    first_heard = bisect_right(notes, start, key=attrgetter("end"))
    notes = notes[first_heard : bisect_left(notes, end, key=attrgetter("onset"))]
    lines = [bars.start(bar) for bar in range(bars.at(start), bars.needed(end) + 1)]

    # Whole numbers from here on: fractions would take most of the time.
    edges = [edge for note in notes for edge in (note.onset, note.end)]
    beat = lcm(*{value.denominator for value in (start, end, unit, *lines, *edges)})

    def ticks(value: Fraction) -> int:
        return value.numerator * (beat // value.denominator)

    items: list[_Item] = []
    position, last = ticks(start), ticks(end)
    for note in notes:
        onset, until = ticks(note.onset), min(ticks(note.end), last)
        if onset > position:
            items.append(_Item(position, onset, _REST))
        if onset < position:
            items.append(_Item(position, until, _HOLD))
        else:
            syllable = "" if note.syllable is None else f"={note.syllable}"
            options = options_text(note.options)
            has_ornament = bool(options) and note.options.without(_ORNAMENTS) is not note.options
            items.append(_Item(onset, until, str(note.pitch), syllable, options, has_ornament))
        position = until
    if position < last:
        items.append(_Item(position, last, _REST))

    writer = _BarWriter(beat, ticks(unit), dashes)
    checks = [ticks(line) for line in lines]
    kept = None if downbeat is None else ticks(downbeat)
    # A pickup runs to its downbeat with no other bar line, and a bar line a hair from a note's
    # edge is left out, since the hair could not be written.
    cuts = [line for line in writer.clear_of(items, checks[1:]) if kept is None or line >= kept]
    for bar_start, bar in zip([checks[0], *cuts], _cut(items, cuts), strict=False):
        words += writer.bar(bar, bar_start)
        if bar[-1].end < last or last == checks[-1]:
            words.append("|")
    return words


def _cut(items: Sequence[_Item], cuts: Sequence[int]) -> Iterator[list[_Item]]:
    """The items between each cut and the next. What crosses a cut goes on after it."""
    ahead = iter(cuts)
    cut = next(ahead, None)
    taken: list[_Item] = []
    for item in items:
        while cut is not None and cut < item.end:
            if item.start < cut:
                taken.append(item._replace(end=cut))
                item = _Item(cut, item.end, _REST if item.head == _REST else _HOLD)
            if taken:
                yield taken
            taken, cut = [], next(ahead, None)
        taken.append(item)
    if taken:
        yield taken


class _BarWriter:
    """Chooses how a bar's rhythm is written. `beat` and `unit`, the pulse, are in ticks."""

    def __init__(self, beat: int, unit: int, dashes: bool) -> None:
        self._beat = beat
        self._unit = unit
        self._dashes = dashes

    def clear_of(self, items: Sequence[_Item], cuts: Sequence[int]) -> list[int]:
        """The cuts that leave no piece of an item too short to write."""
        hair = -(-self._beat // SHORTEST.denominator)
        if hair == 1:
            return list(cuts)
        edges = [edge for item in items for edge in (item.start, item.end)]
        return [cut for cut in cuts if not any(0 < abs(edge - cut) < hair for edge in edges)]

    def bar(self, items: Sequence[_Item], origin: int) -> list[str]:
        """Write the items of a bar that starts at `origin`, a figure at a time."""
        words: list[str] = []
        for before, run in _around_rapped_runs(items):
            words += self._figures(before, origin)
            words += [self._group(run)] if run else []
        return words

    def _figures(self, items: Sequence[_Item], origin: int) -> list[str]:
        words: list[str] = []
        figure: list[_Item] = []
        for item in self._with_tuplet_rests(items, origin):
            figure.append(item)
            if (item.end - origin) % self._unit == 0:
                words += self._figure(figure, origin)
                figure = []
        return words + self._figure(figure, origin)

    def _with_tuplet_rests(self, items: Sequence[_Item], origin: int) -> Iterator[_Item]:
        """The items, with a rest's share of a tuplet set apart: `r:2 (r C4 D4)`, not `r:7/3`."""
        beat = self._beat
        for item in items:
            if item.head != _REST or item.options:
                yield item
                continue
            start, end = item.start - origin, item.end - origin
            cuts = {item.end - end % beat} if self._is_in_a_tuplet(end) else set()
            if self._is_in_a_tuplet(start):
                cuts.add(item.start + -start % beat)
            for piece in _cut([item], sorted(cuts)):
                yield from piece

    def _tuplet(self, ticks: int) -> int:
        """How many of a length make a tuplet: 3 for a third or a sixth of a beat, 1 for a half."""
        parts = self._beat // gcd(self._beat, ticks)
        return parts // (parts & -parts)

    def _is_in_a_tuplet(self, place: int) -> bool:
        """Whether a place in a bar lies on a plain tuplet of its beat, and on no halving of it."""
        return self._beat // gcd(self._beat, place) in (3, 5, 6, 7)

    def _figure(self, items: Sequence[_Item], origin: int) -> list[str]:
        """Write items that meet the pulse only at their end."""
        is_even = (
            len(items) > 1 and items[-1].end - items[0].start == self._unit and _are_even(items)
        )
        # A tie stands alone, where it can, to show how much of the bar it takes.
        if is_even and (items[0].head != _HOLD or self._tuplet(items[0].end - items[0].start) > 1):
            return [self._group(items)]
        words = []
        index = 0
        while index < len(items):
            item = items[index]
            size = self._tuplet(item.end - item.start)
            tuplet = items[index : index + size] if 1 < size <= _LARGEST_TUPLET else ()
            if len(tuplet) == size and _are_even(tuplet) and self._tuplet(item.start - origin) == 1:
                words.append(self._group(tuplet))
                index += size
            else:
                words += self._alone(item)
                index += 1
        return words

    def _alone(self, item: _Item) -> list[str]:
        """Write an item with its length, or else with a sign for each further unit."""
        units, over = divmod(item.end - item.start, self._unit)
        # The fermata of a rest or a `-` holds just the beats of its own item.
        is_marked = item.options and item.head in (_REST, _HOLD)
        if not self._dashes or over or is_marked or units > _MOST_DASHES:
            return [
                f"{item.head}{self._length(item.end - item.start)}{item.syllable}{item.options}"
            ]
        further = _REST if item.head == _REST else _HOLD
        return [f"{item.head}{item.syllable}{item.options}", *[further] * (units - 1)]

    def _length(self, ticks: int) -> str:
        return "" if ticks == self._unit else f":{exact_number(Fraction(ticks, self._beat))}"

    def _group(self, items: Sequence[_Item]) -> str:
        """Write items of one length in brackets, with any common options once."""
        options = [item.options for item in items if item.head not in (_REST, _HOLD)]
        alike = len(options) > 1 and all(one == other for one, other in pairwise(options))
        alike = alike and not any(item.has_ornament for item in items)
        words = [f"{item.head}{item.syllable}{'' if alike else item.options}" for item in items]
        length = self._length(items[-1].end - items[0].start)
        return f"({' '.join(words)}){length}{options[0] if alike else ''}"


def _around_rapped_runs(
    items: Sequence[_Item],
) -> Iterator[tuple[Sequence[_Item], Sequence[_Item]]]:
    """Each even run of notes that differ from their voice only in `rap`, after what is before."""
    notes = [at for at, item in enumerate(items) if item.options or item.head not in (_REST, _HOLD)]
    done = 0
    for options, found in groupby(notes, lambda at: items[at].syllable + items[at].options):
        run = list(found)
        is_run = options in _RAP_ALONE and len(run) >= _FEWEST_IN_A_RUN
        if is_run and _are_even(items[run[0] : run[-1] + 1]):
            yield items[done : run[0]], items[run[0] : run[-1] + 1]
            done = run[-1] + 1
    yield items[done:], ()


def _are_even(items: Sequence[_Item]) -> bool:
    return len({item.end - item.start for item in items}) == 1
