"""The times that the text shows: exact to the blick, or the nearest readable rhythm."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import count, groupby, zip_longest
from math import floor, lcm

from descant.notate.drift import drifts, is_loose
from descant.notate.values import as_float
from descant.score.time import Fraction
from descant.svp.blicks import to_beats, to_blicks

Edges = tuple[Fraction, Fraction]

# Past this a fraction says nothing to a reader, and a decimal at least shows its size.
_LARGEST_DENOMINATOR = 2000
# Divisions of a beat, and how far in beats the notes must be off a plainer one to deserve each.
_GRIDS = ((1, 0.0), (2, 0.01), (4, 0.07), (3, 0.16), (8, 0.36), (6, 0.4), (12, 0.6), (16, 0.7))
# Notes that lie exactly on such a division were meant to, if there are so many in the beat.
_DELIBERATE = {1: 1, 2: 1, 3: 1, 4: 1, 5: 3, 6: 3, 7: 4, 8: 5}
# In beats. A shorter rest is articulation, and an end this near a half beat lies on it.
_SLACK = 0.15


def simplest(beat: Fraction) -> Fraction:
    """The plainest number on the same blick."""
    if beat.denominator <= _LARGEST_DENOMINATOR:
        return beat
    blicks = to_blicks(beat)
    centre = to_beats(blicks)
    near = centre.limit_denominator(_LARGEST_DENOMINATOR)
    decimals = count(4)
    while to_blicks(near) != blicks:
        near = round(centre, next(decimals))
    return near


def readable_times(notes: Sequence[Edges], most_shift: float = 1.0) -> list[Edges]:
    """Snap notes to a readable rhythm. Each keeps its place in the order, and some length.

    They must be in order, and not overlap. A finer rhythm is taken where a plain one would move
    an onset by more than `most_shift` beats. Without that limit, a passage that is ahead of the
    beat or behind it is first put back on it. Sixths of a beat stay where the notes have many.
    """
    grids = Counter(onset.denominator for onset, _ in notes)
    has_sixths = grids[6] > max(2, sum(times for grid, times in grids.items() if grid > 12))
    deliberate = {**_DELIBERATE, 6: 1} if has_sixths else _DELIBERATE
    return _rounded(_without_drift(notes) if most_shift >= 1 else notes, deliberate, most_shift)


def nearest_times(notes: Sequence[Edges]) -> list[Edges]:
    """As `readable_times`, but with each beat judged alone, as older imports have it."""
    return _rounded(notes, _DELIBERATE, 1.0)


def _without_drift(notes: Sequence[Edges]) -> Sequence[Edges]:
    """The notes, with each loose edge moved by its passage's drift as far as their order allows."""
    each = list(drifts([onset for onset, _ in notes]))
    if not any(each):
        return notes
    edges = {edge: drift for note, drift in zip(notes, each, strict=True) for edge in note}
    moved, last = {}, Fraction(-1)
    for edge, following in zip_longest(edges, list(edges)[1:]):
        new = edge - edges[edge] if is_loose(edge) else edge
        is_in_order = new >= 0 and new > last and (following is None or new < following)
        last = moved[edge] = new if is_in_order else edge
    return [(moved[onset], moved[end]) for onset, end in notes]


def _rounded(
    notes: Sequence[Edges], deliberate: Mapping[int, int], most_shift: float
) -> list[Edges]:
    onsets = list(_snapped_onsets([onset for onset, _ in notes], deliberate, most_shift))
    times = []
    for index, ((_, end), (onset, grid)) in enumerate(zip(notes, onsets, strict=True)):
        if index + 1 == len(notes):
            times.append((onset, _snapped_end(onset, end, grid, grid)))
            continue
        played, (following, next_grid) = notes[index + 1][0], onsets[index + 1]
        if end == played or (end.denominator > 4 and as_float(played - end) < _SLACK):
            times.append((onset, following))
        else:
            around = grid if floor(end) == floor(onset) else 1
            around = next_grid if floor(end) == floor(played) else around
            times.append((onset, min(_snapped_end(onset, end, grid, around), following)))
    return times


def _snapped_onsets(
    onsets: Sequence[Fraction], deliberate: Mapping[int, int], most_shift: float
) -> Iterator[tuple[Fraction, int]]:
    """Snap onsets a beat at a time, and give each with the division of its beat."""
    beats = [(beat, list(found)) for beat, found in groupby(onsets, floor)]
    taken = None
    for index, (beat, inside) in enumerate(beats):
        first_free = taken != beat
        grid = lcm(*(onset.denominator for onset in inside))
        is_meant = grid in deliberate and len(inside) >= deliberate[grid]
        if is_meant and (first_free or inside[0] != beat):
            taken = None
            yield from ((onset, grid) for onset in inside)
            continue
        # The next beat's own first note has the better claim to it.
        last_free = (
            index + 1 == len(beats) or as_float(beats[index + 1][1][0]) - beat > 1 + _SLACK / 2
        )
        grid, steps = _best_grid(
            [as_float(onset) - beat for onset in inside], first_free, last_free, most_shift
        )
        taken = beat + 1 if steps[-1] == grid else None
        yield from ((Fraction(beat * grid + step, grid), grid) for step in steps)


def _best_grid(
    places: Sequence[float], first_free: bool, last_free: bool, most_shift: float
) -> tuple[int, list[int]]:
    """The plainest division of a beat that suits some places in it, and each one's step.

    `first_free` and `last_free` say whether a note may go on this beat's start, and on the next's.
    """
    crowded = 1 << (len(places) + 1).bit_length()
    choices = []
    for grid, cost in (*_GRIDS, (crowded, 1.0)):
        low = 0 if first_free else 1
        high = grid if last_free else grid - 1
        if high - low + 1 < len(places):
            continue
        steps: list[int] = []
        for index, place in enumerate(places):
            earliest = steps[-1] + 1 if steps else low
            steps.append(min(max(round(place * grid), earliest), high - (len(places) - 1 - index)))
        shifts = [abs(step / grid - place) for step, place in zip(steps, places, strict=True)]
        choices.append((max(shifts) > most_shift, cost + sum(shifts), grid, steps))
    _, _, grid, steps = min(choices)
    return grid, steps


def _snapped_end(onset: Fraction, end: Fraction, own_grid: int, grid: int) -> Fraction:
    """Snap a note's end, keeping it after the onset. `grid` divides the beat that it ends in."""
    if end > onset and lcm(grid, end.denominator) <= max(grid, 4):
        return end
    place = float(end)
    if grid <= 4 and grid != 3:
        grid = 2 if abs(round(place * 2) / 2 - place) < _SLACK else 4
    snapped = Fraction(round(place * grid), grid)
    return snapped if snapped > onset else onset + Fraction(1, own_grid if own_grid > 2 else 4)
