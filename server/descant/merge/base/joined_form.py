"""Joins two changes of a song's form: the bars that the text moved, and those that the project did.

Base and song are laid into the project's bars and the joined ones. A merge of those two then sees
only the text's changes, and what it adds lands beside the music that it was written for.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import pairwise
from typing import NamedTuple

from descant.merge.align.bars import BarLabel, BarProfile, bars_of, shares_most_notes
from descant.merge.base.shared_edits import laid_out
from descant.merge.base.starting_point import StartingPoint
from descant.merge.log import MergeLog
from descant.merge.state import State
from descant.source.grouping import consecutive
from descant.source.wording import bar_list, count


class _JoinedBar(NamedTuple):
    """A bar of the joined form, by its number in each version that has it."""

    held: int | None
    new: int | None


class FormJoiner:
    """Joins the text's order of bars, `ours`, with the project's, `theirs`, and logs conflicts."""

    def __init__(self, start: StartingPoint, log: MergeLog) -> None:
        self._held, self._base, _, edits, moved = start
        assert moved
        self._song, self._edits = log.song, edits
        self._log, self._old, self._to_held = log, moved.old, moved.forward
        self._new = edits.alignment.new if edits.alignment else bars_of(self._song, [])
        in_place = {bar: bar for bar in range(len(self._new))}
        self._to_new = edits.alignment.forward if edits.alignment else in_place
        # A project has no last bar, so its empty ones at the end are not new.
        sung = (bar for bar, each in enumerate(moved.new) if each.notes)
        self._bars = moved.new[: max((*sung, *moved.forward.values())) + 1]
        self._from_held = {to: old for old, to in self._to_held.items()}
        self._from_new = {to: old for old, to in self._to_new.items()}

    def run(self) -> tuple[State, State, dict[int, int]]:
        """The base in the project's bars, the song in the joined ones, and which bar is which."""
        slots = self._slots()
        held_grid, new_grid = self._held.bars(), self._song.bars()
        held = range(len(self._bars))
        labels = _labels(self._old, [self._from_held.get(bar) for bar in held])
        base = laid_out(self._base, self._old, self._to_held, labels, [*map(held_grid.meter, held)])

        places = {slot.new: place for place, slot in enumerate(slots) if slot.new is not None}
        labels = _labels(self._new, [slot.new for slot in slots])
        meters = [held_grid.meter(at or 0) if n is None else new_grid.meter(n) for at, n in slots]
        song = laid_out(self._song, self._new, places, labels, meters)
        forward = {slot.held: place for place, slot in enumerate(slots) if slot.held is not None}
        return base, song, forward

    def _slots(self) -> list[_JoinedBar]:
        """The joined bars, in the order of the side that changed it.

        Bars that only the other side has follow their neighbours there.
        """
        # Each bar that both sides have kept, from its number on one side to that on the other.
        to_held = {new: self._to_held.get(old) for new, old in self._from_new.items()}
        to_new = {held: self._to_new.get(old) for held, old in self._from_held.items()}
        ours = [_JoinedBar(to_held.get(bar), bar) for bar in range(len(self._new))]
        theirs = [_JoinedBar(bar, to_new.get(bar)) for bar in range(len(self._bars))]
        restored = self._restored()
        gone = {slot for slot in ours if slot.new in self._from_new and slot.held is None}
        gone |= {slot for slot in theirs if slot.held in self._from_held and slot.new is None}
        replacements = dict(self._settle_insertions(ours, theirs, gone))
        gone -= {_JoinedBar(None, bar) for bar in restored}
        is_ours = _is_in_order(self._to_held) or (
            not _is_in_order(self._to_new)
            and self._log.text_wins("The order of the bars", "a new one", "another")
        )
        frame, other = (ours, theirs) if is_ours else (theirs, ours)
        followers = _followers(other, set(frame), gone)
        laid = [*followers.get(None, ())]
        for slot in frame:
            laid += [slot, *followers.get(slot, ())]
        kept = (replacements.get(slot, slot) for slot in laid if slot not in gone)
        return [slot for slot in kept if slot]

    def _restored(self) -> set[int]:
        """The bars that the project removed, and that come back because the text's edits win."""
        removed = sorted(new for old, new in self._to_new.items() if old not in self._to_held)
        edited = self._edited_bars() if removed else set()
        restored: set[int] = set()
        for run in consecutive(removed, int):
            if changed := [bar + 1 for bar in run if bar in edited]:
                versions = f"changes in {bar_list(changed)}", "no such bars"
                if self._log.text_wins(f"Bar {changed[0]}", *versions, changed[0]):
                    restored.update(run)
                    where = bar_list(bar + 1 for bar in run)
                    remark = f"The text's {where}, which the project had removed, came back."
                    self._log.say(remark, lost=True)
        return restored

    def _edited_bars(self) -> set[int]:
        """The text's bars with a note that the base did not have there."""
        bar_of, bars = self._log.bar_of, self._edits.bars
        unedited = {
            step.to
            for part, steps in zip(self._base.parts, self._edits.steps, strict=True)
            for note, step in zip(part.notes, steps, strict=True)
            if not step.is_edited and step.shift == bars.shift_at(note.onset)
        }
        return {
            bar_of(note.onset) - 1
            for number, part in enumerate(self._song.parts)
            for index, note in enumerate(part.notes)
            if (number, index) not in unedited
        }

    def _settle_insertions(
        self, ours: Sequence[_JoinedBar], theirs: Sequence[_JoinedBar], old: Collection[_JoinedBar]
    ) -> Iterator[tuple[_JoinedBar, _JoinedBar | None]]:
        """Where both sides put in bars at one place: each that goes, and what replaces it."""
        shared = set(ours) & set(theirs)
        added = _followers(theirs, shared, old)
        for before, written in _followers(ours, shared, old).items():
            if not (drawn := added.get(before)):
                continue
            news = [self._new[slot.new or 0] for slot in written]
            helds = [self._bars[slot.held or 0] for slot in drawn]
            bar = (written[0].new or 0) + 1
            versions = count(len(written), "new bar"), count(len(drawn), "other new bar")
            if len(news) == len(helds) and shares_most_notes(news, helds):
                for one, other in zip(written, drawn, strict=True):
                    yield from ((one, _JoinedBar(other.held, one.new)), (other, None))
            elif self._log.text_wins(f"Bar {bar}", *versions, bar):
                yield from dict.fromkeys(drawn).items()
                remark = f"The text's new bars replaced the project's, from bar {bar}."
                self._log.say(remark, lost=True)
            else:
                yield from dict.fromkeys(written).items()


def _is_in_order(forward: Mapping[int, int]) -> bool:
    return all(one < other for (_, one), (_, other) in pairwise(sorted(forward.items())))


def _followers(
    slots: Sequence[_JoinedBar], shared: Collection[_JoinedBar], left_out: Collection[_JoinedBar]
) -> dict[_JoinedBar | None, list[_JoinedBar]]:
    """The slots that are not shared, by the shared one that they follow."""
    found: dict[_JoinedBar | None, list[_JoinedBar]] = {}
    before = None
    for slot in slots:
        if slot in shared:
            before = slot
        elif slot not in left_out:
            found.setdefault(before, []).append(slot)
    return found


def _labels(bars: Sequence[BarProfile], origins: Sequence[int | None]) -> list[BarLabel]:
    """The label of each bar's origin. One with no origin goes on with the section before it."""
    labels = [("", -1)]
    for origin in origins:
        name, place = labels[-1]
        labels.append((name, place + 1) if origin is None else bars[origin].label)
    return labels[1:]
