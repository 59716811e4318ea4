"""Reads curves such as `lead.tension: 0:4 1`, and paints them into one for the song.

Each run of lines makes a stroke of points. Outside the strokes, a parameter has its default value.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

from descant.language.parse import syntax
from descant.language.parse.syntax import Line
from descant.language.unfold.scope import Scope
from descant.score.model import Point
from descant.score.parameters import PARAMETERS, parameter_of, vocal_mode
from descant.score.time import ONE, Fraction
from descant.source.diagnostics import Report
from descant.source.wording import closest, listed, quoted

_OTHER_NAMES = {
    other.lower(): name
    for name, parameter in PARAMETERS.items()
    for other in (parameter.project_key, *parameter.other_names)
}


class CurveRun(NamedTuple):
    """Lines of one curve that run on from one another."""

    lines: tuple[Line, ...]
    # Over a copied curve it covers just its own bars; otherwise it holds to the section's end.
    is_patch: bool


def parameter_name(line: Line, curve: syntax.Curve, report: Report) -> str | None:
    """The name of a curve's parameter, or None after reporting that there is no such one."""
    written = curve.parameter.text[1:]
    if written.lower() in PARAMETERS:
        return written.lower()
    if mode := vocal_mode(written):
        return mode
    meant = _OTHER_NAMES.get(written.lower()) or closest(written, PARAMETERS)
    span = line.between(curve.parameter.start + 1, curve.parameter.end)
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
        if bars.start(last_bar) > points[-1].beat:
            points.append(Point(bars.start(last_bar), points[-1].value))
        laid.append(((run.is_patch, order if run.is_patch else points[0].beat), points))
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
        for item in line.statement.items:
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


def paint(curve: list[Point], stroke: Sequence[Point], default: float) -> None:
    """Lay a stroke over a curve, which keeps its values on either side."""
    start, end = stroke[0].beat, stroke[-1].beat
    first = bisect_left(curve, start, key=lambda point: point.beat)
    last = bisect_right(curve, end, key=lambda point: point.beat)
    before = Point(start, _value_between(curve, first, start, default))
    after = Point(end, _value_between(curve, last, end, default))
    curve[first:last] = [before, *stroke, after]


def _value_between(curve: list[Point], index: int, beat: Fraction, default: float) -> float:
    if not 0 < index < len(curve):
        return default
    left, right = curve[index - 1], curve[index]
    share = float((beat - left.beat) / (right.beat - left.beat))
    return left.value + (right.value - left.value) * share


def tidied(curve: list[Point], song_end: Fraction) -> list[Point]:
    """Drop repeated points, and jumps at the ends of the song where nothing lies beyond."""
    points = [point for point, _ in groupby(curve)]
    while len(points) > 1 and points[1].beat == 0:
        del points[0]
    while len(points) > 1 and points[-2].beat == points[-1].beat >= song_end:
        del points[-1]
    return points
