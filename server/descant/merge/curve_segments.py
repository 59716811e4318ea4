"""Cuts curves and joins the pieces, each keeping its shape. Between points, a curve is straight."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from operator import itemgetter
from typing import NamedTuple

from descant.merge.state import Points
from descant.score.parameters import parameter_of

FOREVER = 2**62
_PLACE = itemgetter(0)
_UNNOTICED = 1e-6


class CurveSegment(NamedTuple):
    """A curve from `start` until just before `end`, and how far that piece of it moves."""

    points: Points
    start: int
    end: int
    shift: int = 0


def value_at(points: Points, position: int, default: float = 0.0) -> float:
    index = bisect_right(points, position, key=_PLACE)
    if not 0 < index < len(points):
        return points[min(index, len(points) - 1)][1] if points else default
    (left, low), (right, high) = points[index - 1], points[index]
    return low + (high - low) * (position - left) / (right - left)


def points_within(points: Points, start: int, end: int) -> Points:
    return points[bisect_left(points, start, key=_PLACE) : bisect_left(points, end, key=_PLACE)]


def joined(name: str, segments: Iterable[CurveSegment]) -> Points:
    """Join into one curve segments that land in order and apart. Every drawn point is kept."""
    default = parameter_of(name).default
    laid: Points = []
    # The points that were added only to hold the curve's value at a cut.
    pins: list[int] = []

    def pin(segment: CurveSegment, place: int) -> None:
        if abs(place) < FOREVER - 1 and not (laid and laid[-1][0] >= place + segment.shift):
            pins.append(len(laid))
            laid.append((place + segment.shift, value_at(segment.points, place, default)))

    for segment in segments:
        points, start, end, shift = segment
        if start >= end:
            continue
        drawn = points_within(points, start, end)
        if not drawn or drawn[0][0] > start:
            pin(segment, start)
        laid += [(place + shift, value) for place, value in drawn] if shift else drawn
        pin(segment, end - 1)
    return _without_needless(laid, pins, default)


def _without_needless(laid: Points, pins: Sequence[int], default: float) -> Points:
    """Drop the pins without which the curve would be the same."""
    kept: Points = []
    taken = 0
    for index in pins:
        kept += laid[taken:index]
        taken = index + 1
        place, value = laid[index]
        around = kept[-1:] + laid[taken : taken + 1]
        if abs(value_at(around, place, default) - value) > _UNNOTICED:
            kept.append(laid[index])
    return kept + laid[taken:]


def patched(name: str, points: Points, patches: Iterable[CurveSegment]) -> Points:
    """A curve with other segments laid over it. Of two that overlap, the first stays whole."""
    segments: list[CurveSegment] = []
    reached = -FOREVER
    for patch in sorted(patches, key=lambda each: each.start + each.shift):
        start, end = max(patch.start + patch.shift, reached), patch.end + patch.shift
        if start < end:
            segments.append(CurveSegment(points, reached, start))
            segments.append(patch._replace(start=start - patch.shift))
            reached = end
    return joined(name, [*segments, CurveSegment(points, reached, FOREVER)])


def differences(name: str, one: Points, other: Points) -> list[int]:
    """The places of the points at which two curves have different values."""
    parameter = parameter_of(name)
    default, least = parameter.default, (parameter.high - parameter.low) / 1e5
    return [
        place
        for place in sorted({place for place, _ in (*one, *other)})
        if abs(value_at(one, place, default) - value_at(other, place, default)) > least
    ]


def are_alike(name: str, one: CurveSegment, other: CurveSegment) -> bool:
    """Whether two segments that land on the same stretch draw the same line there."""
    return not differences(name, joined(name, [one]), joined(name, [other]))
