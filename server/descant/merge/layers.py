"""Tells a track's written notes from groups that were laid over them in the project."""

from bisect import bisect_left
from collections import Counter
from collections.abc import Sequence

from descant.merge.pairing import pair_notes
from descant.merge.state import NUDGE, Sung
from descant.merge.timeline import Timeline
from descant.svp.editor import Home


def pair_under_layers(
    known: Sequence[Sung], held: Sequence[Sung], homes: Sequence[Home], moved: Timeline
) -> tuple[dict[int, int], set[Home]]:
    """The pairs, and the groups that one voice could not sing as well. `homes` goes with `held`."""
    found = pair_notes(known, held, moved)
    layers = _layers(held, homes, set(found.values()))
    if not layers:
        return found, layers
    # A layer is often a copy, which can look more like the text than a note that was changed.
    under = [at for at, home in enumerate(homes) if home not in layers]
    again = pair_notes(known, [held[at] for at in under], moved)
    if len(again) < len(found):
        return found, layers - {homes[at] for at in found.values()}
    return {number: under[at] for number, at in again.items()}, layers


def _layers(held: Sequence[Sung], homes: Sequence[Home], paired: set[int]) -> set[Home]:
    if len(paired) == len(held):
        return set()
    sizes, written = Counter(homes), Counter(homes[at] for at in paired)
    sung = sorted(paired)
    layers = set()
    for at, (note, home) in enumerate(zip(held, homes, strict=True)):
        if at not in paired and 2 * written[home] < sizes[home]:
            begun = bisect_left(sung, note.end - NUDGE, key=lambda other: held[other].onset)
            last = sung[begun - 1] if begun else at
            if homes[last] is not home and held[last].end > note.onset + NUDGE:
                layers.add(home)
    return layers
