"""Where each stretch of time in an old version lies in a new one."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from descant.merge.curve_segments import FOREVER, CurveSegment, joined
from descant.merge.state import Points
from descant.score.time import index_at, slice_during


class MovedStretch(NamedTuple):
    """The old time from `start` until just before `end`, and how far it moves."""

    start: int
    end: int
    shift: int


class TimeMap:
    """Maps old times to new. What no stretch covers was removed, and no two land on each other."""

    def __init__(
        self, stretches: Iterable[MovedStretch] = (MovedStretch(-FOREVER, FOREVER, 0),)
    ) -> None:
        self.stretches: list[MovedStretch] = []
        for stretch in sorted(each for each in stretches if each.start < each.end):
            last = self.stretches[-1] if self.stretches else None
            if last and (last.end, last.shift) == (stretch.start, stretch.shift):
                self.stretches[-1] = last._replace(end=stretch.end)
            else:
                self.stretches.append(stretch)
        self._starts = [stretch.start for stretch in self.stretches]

    @property
    def is_still(self) -> bool:
        """Whether nothing moves and nothing is removed."""
        return self.stretches == [(-FOREVER, FOREVER, 0)]

    def shift_at(self, position: int) -> int | None:
        """How far an old position moves. None if it was removed."""
        index = bisect_right(self._starts, position)
        if not index:
            return None
        _, end, shift = self.stretches[index - 1]
        return shift if position < end else None

    def overlaid(self, tops: Iterable[MovedStretch]) -> "TimeMap":
        """A map with some stretches moved as they say, in place of whatever they land on."""
        landings = _without_overlaps(map(_reversed, _without_overlaps(tops)))
        sources = sorted(map(_reversed, landings))
        left = [
            _reversed(piece)
            for stretch in self.stretches
            for rest in _without(stretch, sources)
            for piece in _without(_reversed(rest), landings)
        ]
        return TimeMap([*left, *sources])

    def without(self, holes: Iterable[tuple[int, int]]) -> "TimeMap":
        """A map with some stretches of the old version removed as well."""
        apart = TimeMap(MovedStretch(start, end, 0) for start, end in holes).stretches
        return TimeMap(piece for stretch in self.stretches for piece in _without(stretch, apart))

    def within(self, start: int, end: int) -> list[MovedStretch]:
        """The stretches that cover any of an old range, cut to it."""
        return [
            MovedStretch(max(each.start, start), min(each.end, end), each.shift)
            for each in self.stretches[slice_during(self._starts, start, end)]
            if each.end > start
        ]

    def after(self, earlier: "TimeMap") -> "TimeMap":
        """The same moves, for a version whose bars `earlier` has moved already."""
        if self.is_still or earlier.is_still:
            return self
        pieces: list[MovedStretch] = []
        reached = -FOREVER
        for start, end, moved in earlier._in_new_order():
            for each in self.within(start, end):
                # Bars that only the earlier move made go with those that follow them.
                first = reached if each.start == start else each.start + moved
                pieces.append(MovedStretch(first, min(each.end + moved, FOREVER), each.shift))
            reached = end + moved
        return TimeMap(()).overlaid([*pieces[:-1], pieces[-1]._replace(end=FOREVER)])

    def reversed(self) -> "TimeMap":
        """The map from the new version to the old. What it does not cover is new."""
        return TimeMap(map(_reversed, self.stretches))

    def _in_new_order(self) -> list[MovedStretch]:
        return sorted(self.stretches, key=lambda stretch: stretch.start + stretch.shift)

    def carry_steps(self, steps: Points) -> Points:
        """Move the points of a value that holds until the next point, such as a tempo."""
        places = [place for place, _ in steps]
        carried: dict[int, float] = {}
        for start, end, shift in self._in_new_order():
            first = index_at(places, start)
            for place, value in steps[first : max(bisect_left(places, end), first + 1)]:
                if place >= start or value != next(reversed(carried.values()), None):
                    carried[max(max(place, start) + shift, 0)] = value
        (_, opening), *later = carried.items()
        # Bars that were put in at the start take the opening value.
        if later and later[0][1] == opening:
            del later[0]
        return [(0, opening), *later]

    def carry_curve(self, name: str, points: Points) -> Points:
        """Move a curve. Across new bars pitch is level, and any other runs on from side to side."""
        if not points or self.is_still:
            return points
        segments: list[CurveSegment] = []
        for start, end, shift in self._in_new_order():
            if segments and name == "pitch":
                reached = segments[-1].end + segments[-1].shift
                segments.append(CurveSegment([], reached, start + shift))
            segments.append(CurveSegment(points, start, end, shift))
        return joined(name, segments)


def _reversed(stretch: MovedStretch) -> MovedStretch:
    """The stretch that leads from where this one lands to where it came from."""
    start, end, shift = stretch
    return MovedStretch(start + shift, end + shift, -shift)


def _without_overlaps(stretches: Iterable[MovedStretch]) -> list[MovedStretch]:
    """Sort stretches, and cut each short where the next begins."""
    ordered = sorted(each for each in stretches if each.start < each.end)
    cut = [one._replace(end=min(one.end, other.start)) for one, other in pairwise(ordered)]
    return [each for each in cut + ordered[-1:] if each.start < each.end]


def _without(stretch: MovedStretch, holes: Sequence[MovedStretch]) -> Iterator[MovedStretch]:
    """The pieces of a stretch that lie outside some holes, which are in order and apart."""
    start = stretch.start
    first = bisect_right(holes, start, key=lambda hole: hole.end)
    for hole in holes[first : bisect_left(holes, stretch.end, key=lambda hole: hole.start)]:
        if start < hole.start:
            yield stretch._replace(start=start, end=hole.start)
        start = hole.end
    if start < stretch.end:
        yield stretch._replace(start=start)
