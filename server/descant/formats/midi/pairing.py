"""Matches the times of syllables with those of notes. Times are beats."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from descant.score.imported import PlayedNote

# So near, a syllable is on its note; and it is never paired with one out of reach.
NEAR = 0.13
_REACH = 0.55
# How far apart two parts of a choir may start one syllable.
_APART = 2.05
_MOST_MOVED = 3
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
                gain = 1 - distance if distance <= NEAR else 0.45 - 0.275 * distance / reach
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


def borrowed_pairs(syllables: Sequence[float], line: Sequence[PlayedNote]) -> dict[int, int]:
    """Map another voice's syllables to a line's notes.

    Those that start together pair first. Between two such pairs, the others take the free notes
    in order, as parts that sing one text in different rhythms do.
    """
    onsets = [float(note.onset) for note in line]
    found = pairs(syllables, onsets, NEAR)
    edges = [(-1, -1), *found.items(), (len(syllables), len(onsets))]
    for (syllable, note), (next_syllable, next_note) in pairwise(edges):
        notes = range(note + 1, next_note)
        if not notes:
            continue
        first, last = onsets[notes[0]] - _APART, float(line[notes[-1]].end) + _APART
        spare = [at for at in range(syllable + 1, next_syllable) if first <= syllables[at] <= last]
        if len(spare) == len(notes):
            found.update(zip(spare, notes, strict=True))
        elif spare:
            nearest = pairs([syllables[at] for at in spare], [onsets[at] for at in notes], _APART)
            found.update({spare[index]: notes[at] for index, at in nearest.items()})
    for index, time in enumerate(syllables):
        if index not in found and is_sounding(line, time):
            _make_room(found, index, len(onsets))
    return dict(sorted(found.items()))


def is_sounding(line: Sequence[PlayedNote], time: float) -> bool:
    at = bisect_right(line, time, key=lambda note: float(note.onset))
    return at > 0 and line[at - 1].end > time + NEAR


def _make_room(found: dict[int, int], index: int, notes: int) -> None:
    """Give a syllable a note, if a few of its neighbours can move up to one that is free."""
    for count in range(1, _MOST_MOVED + 1):
        for step in (-1, 1):
            moved = range(index + step, index + step * (count + 1), step)
            beyond = moved[-1] + step
            if all(each in found for each in moved) and beyond in found:
                free = found[moved[-1]] + step
                if free != found[beyond] and 0 <= free < notes:
                    taken = [*(found[each] for each in moved), free]
                    found.update(zip([index, *moved], taken, strict=True))
                    return
