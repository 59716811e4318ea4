"""Reads curves such as `lead.tension: 0:4 1`, and paints them into one for the song.

Each run of lines makes a stroke of points. Outside the strokes, a parameter has its default value.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from descant.language.parse import syntax
from descant.language.parse.nodes import is_bar_line, is_pickup
from descant.language.parse.syntax import Line
from descant.language.unfold.ranges.stated_ranges import bar_after, report_too_many_bars
from descant.language.unfold.scope import Scope
from descant.language.unfold.shared_bars import BarItem
from descant.score.model import Point
from descant.score.parameters import (
    ADDED,
    OTHER_PARAMETER_NAMES,
    PARAMETERS,
    curve_named,
    parameter_of,
)
from descant.score.time import ONE, ZERO, Fraction
from descant.source.diagnostics import Fix, Report, rewrite
from descant.source.text import Edit
from descant.source.wording import closest, listed, quoted


class CurveRun(NamedTuple):
    """Lines of one curve that run on from one another."""

    lines: tuple[Line, ...]
    # Over a copied curve it covers just its own bars; otherwise it holds to the section's end.
    is_patch: bool


def parameter_name(line: Line, curve: syntax.Curve, report: Report) -> str | None:
    """The name of a curve's parameter, or None after reporting that there is no such one."""
    if name := curve_named(curve.parameter.text[1:]):
        return name
    written, start = curve.parameter.text[1:].removesuffix(ADDED), curve.parameter.start + 1
    meant = OTHER_PARAMETER_NAMES.get(written.lower()) or closest(written, PARAMETERS)
    span = line.between(start, start + len(written))
    message = f"{quoted(written)} is not a parameter."
    advice = f"The parameters are {listed([*PARAMETERS, 'vocal modes such as mode.Soft'])}."
    report.add_misspelt("unknown-name", message, span, meant, help=[advice])
    return None


def strokes(scope: Scope, name: str, runs: Sequence[CurveRun], length: int) -> list[list[Point]]:
    """Each run's points, in the order in which they are laid over one another."""
    laid = []
    for order, run in enumerate(runs):
        points, reach = _read(scope, name, run.lines)
        if not points:
            continue
        bars = scope.bars
        last_bar = max(bars.needed(reach), bars.at(points[0].beat) + 1) if run.is_patch else length
        if stated_end := bar_after(scope, run.lines[0]):
            needed = bars.needed(max(reach, points[-1].beat))
            report_too_many_bars(scope, run.lines[0], needed, "points")
            last_bar = stated_end
        if bars.start(last_bar) > points[-1].beat:
            points.append(Point(bars.start(last_bar), points[-1].value))
        lies_over = run.is_patch or stated_end is not None
        laid.append(((lies_over, order if lies_over else points[0].beat), points))
    return [points for _, points in sorted(laid, key=lambda pair: pair[0])]


def _read(scope: Scope, name: str, lines: Sequence[Line]) -> tuple[list[Point], Fraction]:
    """Give a run's points, and the beat to which its last point's length reaches."""
    parameter = parameter_of(name)
    # The bar that the next bar line checks from. None after a fault.
    checked: int | None = scope.first_bar(lines[0])
    position = reach = scope.bars.start(checked or 0)
    points = []
    for line in lines:
        assert isinstance(line.statement, syntax.Curve)
        scope.work.items.spend(len(line.statement.items), line.whole_span)
        may_pick_up = line is lines[0] and checked == 0
        early, items = split_pickup(scope, line, line.statement.items, may_pick_up)
        position -= sum(item.length or ONE for item in early)
        for item in (*early, *items):
            if isinstance(item, syntax.Timed):
                value = float(item.value.text)
                if not parameter.low <= value <= parameter.high:
                    message = f"`{name}` runs from {parameter.range_in_words}."
                    scope.report.add("bad-curve", message, line.span(item.value))
                points.append(Point(position, value))
                reach = position + (item.length or 0)
                position = (position + (item.length or ONE)).limit_denominator(10**30)
            elif isinstance(item, syntax.Broken) or checked is None:
                checked = None
            elif scope.bars.start(scope.bars.at(position)) == position:
                checked = scope.bars.at(position)
            else:
                scope.report_wrong_bar(checked, position, line.span(item), "points")
                checked = None
        scope.bars_to_reach(reach, line.whole_span)
    return points, reach


def split_pickup(
    scope: Scope, line: Line, items: Sequence[BarItem], may_pick_up: bool
) -> tuple[list[syntax.Timed], Sequence[BarItem]]:
    """Split a line's points or marks into those of its pickup, and the rest from its `|` on."""
    signs = [item for item in items if is_pickup(item)]
    if not signs:
        return [], items
    rest = [item for item in items if not is_pickup(item)]
    bar_line = next((index for index, item in enumerate(rest) if is_bar_line(item)), None)
    opens = may_pick_up and signs[0] is items[0]
    for sign in signs[opens:]:
        message = "A pickup stands only at the start of the line that begins at bar 1."
        fixes = [rewrite(line.span(sign), "", sure=False)]
        scope.report.add("bad-pickup", message, line.span(sign), fixes=fixes)
    if opens and bar_line is None:
        end = line.span(items[1]).end if len(items) > 1 else line.body_span.end
        fix = Fix("End it with `|`", (Edit.insert(end, " |"),), sure=False)
        message = "A pickup ends at a bar line on the same line."
        scope.report.add("bad-pickup", message, line.span(signs[0]), fixes=[fix])
    if not opens or bar_line is None:
        return [], rest
    return [item for item in rest[:bar_line] if isinstance(item, syntax.Timed)], rest[bar_line:]


def paint(curve: list[Point], stroke: Sequence[Point], default: float) -> None:
    """Lay a stroke over a curve, which keeps its values on either side."""
    start, end = stroke[0].beat, stroke[-1].beat
    first = bisect_left(curve, start, key=lambda point: point.beat)
    last = bisect_right(curve, end, key=lambda point: point.beat)
    before = Point(start, _value_between(curve, first, start, default))
    after = Point(end, _value_between(curve, last, end, default))
    curve[first:last] = [before, *stroke, after]


def excerpt(curve: Sequence[Point], start: Fraction, end: Fraction) -> list[Point]:
    """The stroke that a curve makes between two beats, which lie within its first and last."""
    first = bisect_right(curve, start, key=lambda point: point.beat)
    last = bisect_left(curve, end, key=lambda point: point.beat)
    opening = Point(start, _value_between(curve, first, start, curve[-1].value))
    return [
        opening,
        *curve[first:last],
        Point(end, _value_between(curve, last, end, curve[0].value)),
    ]


def _value_between(curve: Sequence[Point], index: int, beat: Fraction, default: float) -> float:
    if not 0 < index < len(curve):
        return default
    left, right = curve[index - 1], curve[index]
    share = float((beat - left.beat) / (right.beat - left.beat))
    return left.value + (right.value - left.value) * share


def tidied(curve: list[Point], song_end: Fraction) -> list[Point]:
    """Drop repeated points, any before the song, and jumps at its ends with nothing beyond."""
    if curve[0].beat < 0:
        after = bisect_right(curve, ZERO, key=lambda point: point.beat)
        curve = [Point(ZERO, _value_between(curve, after, ZERO, curve[-1].value)), *curve[after:]]
    points = [point for point, _ in groupby(curve)]
    while len(points) > 1 and points[1].beat == 0:
        del points[0]
    while len(points) > 1 and points[-2].beat == points[-1].beat >= song_end:
        del points[-1]
    return points
