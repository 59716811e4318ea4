"""Finds which section of an old version is which of a new one, and keeps pickups with theirs.

A pickup stands in the last bar of one section, and belongs to the next.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import accumulate, pairwise
from typing import NamedTuple

from descant.merge.state import NUDGE, PartState, State, starting_between
from descant.merge.time_map import MovedStretch, TimeMap
from descant.source.grouping import grouped
from descant.svp.blicks import to_blicks

# More pairs of sections than this are matched by name alone, which is quicker.
_MOST_WEIGHED = 100_000
# What a pickup's note is known by: how many nudges before the bar line it begins, and its word.
PickupKey = tuple[int, str]


class PlayedSection(NamedTuple):
    name: str
    music: object


def spans_of(sections: Sequence[tuple[str, int]]) -> list[range]:
    """The numbers of each section's bars."""
    starts = accumulate((bars for _, bars in sections), initial=0)
    return [range(start, end) for start, end in pairwise(starts)]


def namesakes(old: Sequence[PlayedSection], new: Sequence[PlayedSection]) -> list[tuple[int, int]]:
    """Pair the sections that have the same name, in the old order.

    A name that is used more than once goes by its neighbours and its music.
    """
    head, tail = shared_ends(old, new)
    pairs = {number: number for number in range(head)}
    pairs |= {len(old) - 1 - number: len(new) - 1 - number for number in range(tail)}
    middle = _in_order(old[head : len(old) - tail], new[head : len(new) - tail])
    pairs |= {head + i: head + j for i, j in middle}
    taken = set(pairs.values())
    left_old = [i for i in range(len(old)) if i not in pairs]
    left_new = [j for j in range(len(new)) if j not in taken]
    old_uses = Counter(old[i].name for i in left_old)
    new_uses = grouped(reversed(left_new), lambda j: new[j].name)
    moved = {name for name, uses in new_uses.items() if len(uses) == old_uses[name]}
    pairs |= {i: new_uses[old[i].name].pop() for i in left_old if old[i].name in moved}
    return [(i, j) for i, j in sorted(pairs.items()) if old[i].name]


def shared_ends(one: Sequence[object], other: Sequence[object]) -> tuple[int, int]:
    """How many items two sequences begin with alike, and how many of the rest they end with."""
    most = min(len(one), len(other))
    head = next((at for at in range(most) if one[at] != other[at]), most)
    rest = most - head
    return head, next((at for at in range(rest) if one[-1 - at] != other[-1 - at]), rest)


def _in_order(
    old: Sequence[PlayedSection], new: Sequence[PlayedSection]
) -> Iterator[tuple[int, int]]:
    """The most namesakes that keep their order. One with the same music counts for more."""
    if len(old) * len(new) > _MOST_WEIGHED:
        olds, news = ([each.name for each in side] for side in (old, new))
        for i, j, size in SequenceMatcher(None, olds, news).get_matching_blocks():
            yield from ((i + step, j + step) for step in range(size))
        return

    def worth(i: int, j: int) -> int:
        if old[i].name != new[j].name:
            return 0
        return 3 if old[i] == new[j] else 2

    # The best that can be had from each pair of places onwards.
    best = [[0] * (len(new) + 1) for _ in range(len(old) + 1)]
    for i in reversed(range(len(old))):
        for j in reversed(range(len(new))):
            best[i][j] = max(best[i + 1][j], best[i][j + 1], best[i + 1][j + 1] + worth(i, j))
    i = j = 0
    while i < len(old) and j < len(new):
        if worth(i, j) and best[i][j] == best[i + 1][j + 1] + worth(i, j):
            yield i, j
            i, j = i + 1, j + 1
        elif best[i][j] == best[i + 1][j]:
            i += 1
        else:
            j += 1


def pickup_key(ahead: int, lyric: str) -> PickupKey:
    return (ahead + NUDGE // 2) // NUDGE, lyric


def _pickup_spans(state: State, part: PartState) -> Iterator[tuple[int, int]]:
    """The start of each of a part's pickups, and the bar line that it leads to."""
    grid = state.bars()
    for bar, length in part.pickups.items():
        line = to_blicks(grid.start(bar))
        yield line - length, line


def pickup_notes(state: State, part: PartState) -> Iterator[tuple[range, int]]:
    """The numbers of each pickup's notes, with the bar line that they lead to."""
    for start, line in _pickup_spans(state, part):
        yield starting_between(part.notes, start, line), line


def pickups_in(*states: State) -> set[PickupKey]:
    """The keys of all pickups' notes, which find them even in a project, which has no sections."""
    found = set()
    for state in states:
        for part in state.parts:
            for numbers, line in pickup_notes(state, part):
                notes = [*map(part.notes.__getitem__, numbers), *map(part.anchored, numbers)]
                found |= {pickup_key(line - note.onset, note.lyric) for note in notes}
    return found


def with_pickups(bars: TimeMap, state: State, part: PartState) -> TimeMap:
    """The moves of the bars as they apply to one part, whose pickups go with their sections."""
    if bars.is_still:
        return bars
    moved, removed = [], []
    for start, line in _pickup_spans(state, part):
        shift = bars.shift_at(line)
        if shift is None:
            removed.append((start, line))
        elif shift != bars.shift_at(start):
            moved.append(MovedStretch(start, line, shift))
    return bars.overlaid(moved).without(removed) if moved or removed else bars
