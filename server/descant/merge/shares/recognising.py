"""Reads from a group's curves which marks were laid there, where no record says so.

A mark's points lie at exact times from its note, whatever its value, and nobody draws just those.
So each shape is tried over each note, and its height is read off the corners that it left.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from math import isclose

from descant.merge.curve_segments import points_within, value_at
from descant.merge.shares import evidence
from descant.merge.shares.arithmetic import is_same, plus, subtract
from descant.merge.shares.model import Gesture
from descant.merge.shares.shaping import gestures_over
from descant.merge.state import NoteState, Points
from descant.score.mark_shapes import DYNAMIC_STEP
from descant.score.options import NoteOptions
from descant.score.parameters import parameter_of

_ORNAMENTS = NoteOptions(scoop=1, fall=1, slide=True, accent=True)
# These have no value of their own.
_OF_FIXED_HEIGHT = ("slide", "accent")

# From `mf` to a hairpin beyond `pp`.
_MOST_STEPS = 4

_CurveOf = Callable[[str], Points]


def take_gestures(
    notes: Sequence[NoteState], names: Iterable[str], curve_of: _CurveOf, tempos: Points
) -> Iterator[tuple[int, Gesture]]:
    """Take out of some curves each gesture that they plainly have, with its note's number."""
    for at, unit in gestures_over(notes, dict.fromkeys(range(len(notes)), _ORNAMENTS), tempos):
        if gesture := _taken(curve_of(unit.curve), unit):
            yield at, gesture
    for name in names:
        # On pitch, the edges of two ornaments would pass for those of a level.
        if name != "pitch":
            yield from _take_levels(notes, name, curve_of(name), tempos)


def _take_levels(
    notes: Sequence[NoteState], name: str, curve: Points, tempos: Points
) -> Iterator[tuple[int, Gesture]]:
    """A level reaches from a note at which the curve steps to the first at whose end it does."""
    # Neighbours get different levels, or they would share one plateau.
    default = parameter_of(name).default
    marks = {at: NoteOptions(levels=((name, default + 1 + at % 2),)) for at in range(len(notes))}
    singles = [gesture for _, gesture in sorted(gestures_over(notes, marks, tempos))]
    units = [_scaled(each.points, 1 / (1 + at % 2)) for at, each in enumerate(singles)]
    ends = [at for at, unit in enumerate(units) if _steps(curve, unit[-2:])]
    for first in range(len(units)):
        rise, after = units[first][:-2], bisect_left(ends, first)
        if after < len(ends) and _steps(curve, rise):
            last = ends[after]
            level = singles[first]._replace(end=singles[last].end, points=rise + units[last][-2:])
            if gesture := _taken(curve, level, least=4):
                yield first, gesture


def _steps(curve: Points, edge: Points) -> bool:
    """Whether a curve has a point and a corner at each of an edge's."""
    return all(points_within(curve, at, at + 1) and _bend(curve, at) for at, _ in edge)


def _scaled(points: Points, factor: float) -> Points:
    return [(place, value * factor) for place, value in points]


def _bend(points: Points, place: int) -> float:
    """By how much a curve's slope changes at a place."""
    before, here, after = (value_at(points, place + step) for step in (-1, 0, 1))
    bend = before + after - 2 * here
    return bend if abs(bend) > 1e-12 else 0.0


def _taken(curve: Points, unit: Gesture, least: int = 2) -> Gesture | None:
    """Take a shape out of a curve at the height that explains most corners, if `least` or more."""
    if not (curve and evidence.has_points_of(curve, unit.points)):
        return None
    bends = ((at, _bend(unit.points, at)) for at, _ in unit.points)
    factors = {round(_bend(curve, at) / bend, 3) for at, bend in bends if bend}
    factors = {1.0} if unit.mark in _OF_FIXED_HEIGHT else factors - {0}
    shapes = [_scaled(unit.points, factor) for factor in sorted(factors)]
    best = max(shapes, key=lambda shape: evidence.corners_explained(curve, shape), default=[])
    if evidence.corners_explained(curve, best) < least:
        return None
    subtract(curve, best)
    return unit._replace(points=best, written=[])


def dynamics_in(
    curve_of: _CurveOf, written: Mapping[str, Points], expected: Mapping[str, Points]
) -> dict[str, Points]:
    """What dynamics add to each of their curves, if one of those holds nothing else to hide it.

    There are none if one is at rest, and the other shows nothing of those that are `expected`.
    """
    rests = {
        name: _corners_of(plus(curve_of(name), written.get(name, []), sign=-1))
        for name in DYNAMIC_STEP
    }
    for name, rest in rests.items():
        steps = [(place, float(round(value / DYNAMIC_STEP[name]))) for place, value in rest]
        if not any(step for _, step in steps) or any(abs(s) > _MOST_STEPS for _, s in steps):
            continue
        shares = {each: _scaled(steps, size) for each, size in DYNAMIC_STEP.items()}
        is_whole = all(is_same(a, b) for (_, a), (_, b) in zip(rest, shares[name], strict=True))
        if is_whole and all(_shows(curve_of(each), share) for each, share in shares.items()):
            # Beside a gesture's point, the corner of a slow hairpin is too slight to place exactly.
            off = plus(rest, expected.get(name, []), sign=-1)
            is_expected = all(is_same(value, 0) for _, value in off)
            return {each: expected.get(each, []) for each in shares} if is_expected else shares
    is_at_rest = any(all(is_same(value, 0) for _, value in rest) for rest in rests.values())
    if is_at_rest and not any(_shows(curve_of(name), expected.get(name, [])) for name in rests):
        return {name: [] for name in rests}
    return {}


def _corners_of(points: Points) -> Points:
    """A curve without the points that lie on a straight line. One at the very start stays."""
    kept: Points = []
    for at, (place, value) in enumerate(points):
        around = kept[-1:] + points[at + 1 : at + 2]
        if not (place and around) or not is_same(value_at(around, place), value):
            kept.append((place, value))
    return kept if kept[1:] else points[:1]


def _shows(curve: Points, share: Points) -> bool:
    """Whether a curve has one of a share's very corners. A steady share has only its start."""
    if not (curve and share[1:]):
        return bool(curve and share) and curve[0][0] == share[0][0]
    bends = ((_bend(curve, place), _bend(share, place)) for place, _ in share)
    return any(own and isclose(held, own, rel_tol=0.01) for held, own in bends)
