"""A pickup stands in the last bar of one section, and belongs to the next."""

from collections.abc import Iterator

from descant.merge.state import NUDGE, Part, State, starting_between
from descant.merge.timeline import Stretch, Timeline
from descant.svp.blicks import to_blicks

# How far before the bar line it begins, in nudges, and its word.
Likeness = tuple[int, str]


def likeness_of(ahead: int, lyric: str) -> Likeness:
    return (ahead + NUDGE // 2) // NUDGE, lyric


def _stretches(state: State, part: Part) -> Iterator[tuple[int, int]]:
    grid = state.bars()
    for bar, length in part.pickups.items():
        line = to_blicks(grid.start(bar))
        yield line - length, line


def pickup_notes(state: State, part: Part) -> Iterator[tuple[range, int]]:
    """The numbers of each pickup's notes, with the bar line that they lead to."""
    for start, line in _stretches(state, part):
        yield starting_between(part.notes, start, line), line


def pickups_in(*states: State) -> set[Likeness]:
    """To know them by in any version, even a project, which has no sections."""
    found = set()
    for state in states:
        for part in state.parts:
            for numbers, line in pickup_notes(state, part):
                notes = [*map(part.notes.__getitem__, numbers), *map(part.anchored, numbers)]
                found |= {likeness_of(line - note.onset, note.lyric) for note in notes}
    return found


def with_pickups(bars: Timeline, state: State, part: Part) -> Timeline:
    """For one voice, whose pickups go where their sections do."""
    moved, removed = [], []
    for start, line in () if bars.is_still else _stretches(state, part):
        shift = bars.shift_at(line)
        if shift is None:
            removed.append((start, line))
        elif shift != bars.shift_at(start):
            moved.append(Stretch(start, line, shift))
    return bars.overlaid(moved).without(removed) if moved or removed else bars
