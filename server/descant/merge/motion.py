"""How the notes of one group move in time, for the tuning that must go with them."""

from collections.abc import Sequence
from itertools import groupby

from descant.merge.fate import Fate
from descant.merge.state import Sung
from descant.merge.timeline import Stretch, Timeline
from descant.svp.blicks import BLICKS_A_BEAT

# A curve leads into a phrase and out of it, through this much of the rests around it at most.
_APPROACH = BLICKS_A_BEAT


def reaches_of(notes: Sequence[Sung]) -> list[tuple[int, int]]:
    """For notes in order: the stretch whose tuning is each one's, with its share of the rests."""
    reaches = []
    reached = notes[0].onset - 2 * _APPROACH if notes else 0
    for note, following in zip(notes, [*notes[1:], None], strict=False):
        before = max(note.onset - reached, 0)
        after = max(following.onset - note.end, 0) if following else 2 * _APPROACH
        lead_in, tail = min(before // 2, _APPROACH), min(after - after // 2, _APPROACH)
        reaches.append((note.onset - lead_in, note.end + tail))
        reached = max(reached, note.end)
    return reaches


def new_reaches(fates: Sequence[Fate]) -> dict[Fate, tuple[int, int, int]]:
    """For notes as they will be: each one's place in their order, and its reach."""
    timed = [(fate.target, fate) for fate in fates if fate.target]
    timed.sort(key=lambda pair: pair[0].onset)
    reaches = reaches_of([target for target, _ in timed])
    return {fate: (at, *reaches[at]) for at, (_, fate) in enumerate(timed)}


def motion_of(residents: Sequence[Fate], successors: Sequence[Fate], bars: Timeline) -> Timeline:
    """From the notes that a curve lies over now, in order, and those that it will lie over.

    What was drawn over a note that leaves is taken out, and what is over no note goes with its bar.
    """
    staying = {fate: fate.travel for fate in residents if fate.stays}
    if bars.is_still and len(staying) == len(residents) and not any(staying.values()):
        return bars
    old = reaches_of([fate.held for fate in residents if fate.held])
    new = new_reaches(successors)

    def passage_of(at: int) -> tuple[int, int] | None:
        fate = residents[at]
        return (staying[fate], new[fate][0] - at) if fate in staying else None

    holes, passages = [], []
    for passage, found in groupby(range(len(residents)), passage_of):
        row = list(found)
        start, end = old[row[0]][0], max(old[at][1] for at in row)
        if passage is None:
            holes.append((start, end))
            continue
        travel = passage[0]
        start = max(start, new[residents[row[0]]][1] - travel)
        end = min(end, max(new[residents[at]][2] for at in row) - travel)
        passages.append(Stretch(start, end, travel))
    return bars.without(holes).overlaid(passages)
