"""Tells from a project's curve which of some shares it holds.

A share leaves corners in a curve, whatever was drawn under it, and subtracting the right one takes
them away. One that was erased or drawn over has left none, and subtracting it would put its mirror
image into the user's drawing.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from itertools import pairwise
from operator import itemgetter

from descant.merge.curve_segments import points_within, value_at
from descant.merge.shares.arithmetic import is_same, plus
from descant.merge.state import NoteState, Points
from descant.score.parameters import parameter_of

_PLACE = itemgetter(0)


def _around(points: Points, start: int, end: int) -> Points:
    """The points of a stretch, and one more on either side."""
    first = max(bisect_left(points, start, key=_PLACE) - 1, 0)
    return points[first : bisect_right(points, end, key=_PLACE) + 1]


def _corners(points: Points, start: int, end: int) -> list[int]:
    return [
        place
        for at, (place, value) in enumerate(points)
        if start <= place <= end
        and not is_same(
            value, value_at(points[max(at - 1, 0) : at] + points[at + 1 : at + 2], place, value)
        )
    ]


def _corners_with_and_without(curve: Points, share: Points) -> tuple[list[int], list[int]]:
    start, end = share[0][0], share[-1][0]
    near = _around(curve, start, end)
    return _corners(near, start, end), _corners(plus(near, share, sign=-1), start, end)


def corners_explained(curve: Points, share: Points) -> int:
    """How many corners fewer a curve has without a share. Below zero if it has more."""
    if not share:
        return 0
    before, after = _corners_with_and_without(curve, share)
    return len(before) - len(after)


def explains_more(curve: Points, shape: Points, rival: Points) -> bool:
    """Whether a shape explains any corner of a curve that a rival does not."""
    ours, theirs = (
        set(before).difference(after)
        for before, after in (_corners_with_and_without(curve, each) for each in (shape, rival))
    )
    return not ours <= theirs


def _rise_and_fall(points: Points, start: int, end: int) -> float:
    inside = (value for _, value in points_within(points, start, end))
    values = [value_at(points, start), *inside, value_at(points, end)]
    return sum(abs(after - before) for before, after in pairwise(values))


def has_points_of(curve: Points, shape: Points) -> bool:
    """Whether a curve has a point wherever a shape does, and is not straight there."""
    start, end = shape[0][0], shape[-1][0]
    places = {place for place, _ in points_within(curve, start, end + 1)}
    has_all = all(place in places for place, _ in shape)
    return has_all and is_drawn_in(curve, shape)


def is_drawn_in(curve: Points, shape: Points) -> bool:
    """Whether a curve bends often enough, where a shape lies, to hide one like it."""
    start, end = shape[0][0], shape[-1][0]
    return len(_corners(_around(curve, start, end), start, end)) > 1


def is_plainly_in(curve: Points, shape: Points) -> bool:
    """Whether a curve has a shape's points, and fewer corners without it."""
    return has_points_of(curve, shape) and corners_explained(curve, shape) > 1


def has_most_of(curve: Points, shape: Points) -> bool:
    """The same, but for one point, which a drawing over the next note may have replaced."""
    lacking = sum(not _has_point(curve, place) for place, _ in shape)
    return lacking < 2 and corners_explained(curve, shape) > 1


def calming(curve: Points, shape: Points) -> float:
    """How much less a curve rises and falls without a shape."""
    start, end = shape[0][0], shape[-1][0]
    near = _around(curve, start, end)
    return _rise_and_fall(near, start, end) - _rise_and_fall(plus(near, shape, sign=-1), start, end)


def has_outline_of(curve: Points, shape: Points) -> bool:
    """Whether a curve is plainly calmer without a shape, as after it was traced or thinned out."""
    return calming(curve, shape) > _rise_and_fall(shape, shape[0][0], shape[-1][0]) / 4


def has_traces_of(curve: Points, shape: Points) -> bool:
    """Whether a curve shows a shape, though some of its points may have been replaced."""
    return has_most_of(curve, shape) or has_outline_of(curve, shape)


def likeliest_version(
    curves: Mapping[str, Points],
    versions: Mapping[str, Sequence[Points]],
    written: Mapping[str, Points],
) -> int:
    """Which version of the dynamics a group's curves hold. Each curve has a share for each version.

    A steady level leaves no trace under a drawing, so it is the first unless something shows more.
    """
    by_curve = [
        [_signs_of(name, curve, share, written.get(name, [])) for share in versions[name]]
        for name, curve in curves.items()
    ]
    totals = [sum(signs) for signs in zip(*by_curve, strict=True)]
    # Ornaments can hide a version's corners, but not its points.
    standing = [
        (name, at)
        for name, curve in curves.items()
        for recorded in [versions[name][0]]
        if recorded[1:] and all(_has_point(curve, at) for at, _ in recorded)
        for at, _ in recorded
    ]
    rivals = (
        n
        for n in range(len(totals))
        if all(_has_point(versions[name][n], at) for name, at in standing)
    )
    best = max(rivals, key=totals.__getitem__)
    # With no sign of any, only a text that has no dynamics left can leave a drawing as it is.
    is_traceless = not any(
        versions[name][best] or any(_has_point(curve, at) for at, _ in versions[name][0])
        for name, curve in curves.items()
    )
    return best if totals[best] > 0 or is_traceless else 0


def _has_point(curve: Points, place: int) -> bool:
    return bool(points_within(curve, place, place + 1))


def _signs_of(name: str, curve: Points, share: Points, written: Points) -> int:
    """The corners that a share explains, and one more if nothing else is under its points."""
    default = parameter_of(name).default
    is_exact = bool(share) and all(
        is_same(value_at(curve, place), value_at(written, place, default) + value)
        for place, value in share
    )
    return corners_explained(curve, share) + is_exact


def is_erased(name: str, curve: Points, dynamics: Points, notes: Sequence[NoteState]) -> bool:
    """Whether a curve is at rest in every note that the dynamics reach."""
    # Late in a note, its own ornaments have faded.
    probes = [at for n in notes if value_at(dynamics, at := n.end - n.length // 3)]
    default = parameter_of(name).default
    return bool(probes) and all(is_same(value_at(curve, place), default) for place in probes)
