"""Pairs syllables with notes by their times, so that a mismatch never moves the words after it."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

# In beats: so near, a syllable is on its note; and it is never paired with one out of reach.
NEAR = 0.13
_REACH = 0.55
_MOST_CANDIDATES = 8
_LAG_STEP = 1 / 48


class _Pairing(NamedTuple):
    """A syllable on a note, linked to the pairs before it, with the gain of them all."""

    gain: float
    syllable: int
    note: int
    before: "_Pairing | None"


def share_near(times: Sequence[float], others: Sequence[float], lag: float = 0.0) -> float:
    """Return the share of the times that, once delayed by `lag`, have one of the others near."""
    near = (
        bisect_left(others, time + lag - NEAR) < bisect_right(others, time + lag + NEAR)
        for time in times
    )
    return sum(near) / len(times) if times else 0.0


def lag_of(syllables: Sequence[float], onsets: Sequence[float]) -> float:
    """Return how long the notes come after the syllables, or 0 if they do not.

    Karaoke words are often shown a fixed time before they are sung.
    """
    plain = share_near(syllables, onsets)
    if plain > 0.95 or len(syllables) < 8:
        return 0.0
    steps: Counter[int] = Counter()
    for time in syllables:
        around = onsets[bisect_left(onsets, time - 0.5) : bisect_right(onsets, time + 1.05)]
        steps.update({round((onset - time) / _LAG_STEP) for onset in around})
    lags = [step * _LAG_STEP for step, _ in steps.most_common(6)]
    best = max(
        lags, key=lambda lag: share_near(syllables, onsets, lag) - abs(lag) / 50, default=0.0
    )
    # In an even rhythm most early words still meet a note, but then not quite all of them.
    enough = max(min(plain + 0.15, 0.985), 0.7)
    return best if share_near(syllables, onsets, best) > enough else 0.0


def pairs(
    syllables: Sequence[float], onsets: Sequence[float], reach: float = _REACH
) -> dict[int, int]:
    """Map each syllable that can have a note to that note, in order and as near as can be."""
    # The best path that ends on each note, each better than those that end before it.
    paths = [_Pairing(0.0, -1, -1, None)]
    for index, time in enumerate(syllables):
        first, stop = bisect_left(onsets, time - reach), bisect_right(onsets, time + reach)
        while len(paths) > 1 and paths[1].note < first:
            del paths[0]
        longer = []
        nearest = sorted(range(first, stop), key=lambda at: abs(onsets[at] - time))
        for note in nearest[:_MOST_CANDIDATES]:
            if earlier := [path for path in paths if path.note < note]:
                distance = abs(onsets[note] - time)
                # One syllable squarely on its note outweighs two that are pushed along.
                gain = 1 - distance if distance <= NEAR else 0.45 - distance / 2
                longer.append(_Pairing(earlier[-1].gain + gain, index, note, earlier[-1]))
        ranked = sorted(paths + longer, key=lambda path: (path.note, -path.gain))
        paths = ranked[:1]
        for path in ranked[1:]:
            if path.gain > paths[-1].gain:
                paths.append(path)
    found = {}
    last = paths[-1]
    while last.before:
        found[last.syllable] = last.note
        last = last.before
    return dict(sorted(found.items()))
