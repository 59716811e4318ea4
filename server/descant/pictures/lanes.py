"""Draws the lanes under a row: its voices' dynamics, and the curves that they are sung with."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import accumulate, chain
from math import inf
from operator import itemgetter
from typing import NamedTuple

from descant.pictures.lettering import shortened, text_width
from descant.pictures.palette import VOICE_INKS
from descant.pictures.shapes import Box, Frame, Line, Shape, Text
from descant.score.model import HAIRPINS, Dynamic, Point
from descant.score.parameters import PARAMETERS, parameter_of
from descant.score.sung_curves import curve_between
from descant.score.time import Bars, Fraction, slice_during
from descant.source.grouping import grouped
from descant.source.text import Span

_MARKS_HEIGHT = 16
_MARK_SIZE = 12.5
_SMALLEST_MARK = 8
_HAIRPIN_OPENING = 4
_LOUDNESS_HEIGHT, _CURVE_HEIGHT = 30, 22
_GAP = 5
_MOST_LANES = 12


class LaneCurve:
    """A sung curve, which remembers its parts for the rows of a song's next version."""

    def __init__(self, points: Sequence[Point]) -> None:
        self._points = points
        self._beats = [float(point.beat) for point in points]
        values = [point.value for point in points]
        self.extent = min(values), max(values)
        self.between = lru_cache(maxsize=2048)(self._between)

    def _between(self, start: float, end: float) -> "_Course":
        first, last = bisect_left(self._beats, start), bisect_right(self._beats, end)
        near = self._points[max(first - 1, 0) : last + 1]
        part = curve_between(near, Fraction(start), Fraction(end))
        return tuple((float(beat), value) for beat, value in part)


# Beats, each with a value.
_Course = Sequence[tuple[float, float]]


class LaneVoice(NamedTuple):
    """What the lanes show of one voice."""

    dynamics: Sequence[Dynamic]
    curves: Mapping[str, LaneCurve]


class _Mark(NamedTuple):
    start: float
    end: float
    mark: str


class RowLanes(NamedTuple):
    """What lies under one row. Voices are given by their numbers."""

    singing: Sequence[int]
    marks: Mapping[int, tuple[_Mark, ...]]
    # For each parameter: its name, its scale, and each voice's course.
    lanes: Sequence[tuple[str, tuple[float, float], Mapping[int, _Course]]]

    def draw(self, frame: Frame) -> tuple[list[Shape], float]:
        """Give the shapes, and the y at which they end."""
        shapes: list[Shape] = []
        y, marks = frame.bottom, self.marks
        for numbers in list(grouped(marks, marks.__getitem__).values())[:_MOST_LANES]:
            is_everyone = len(numbers) == len(self.singing)
            ink = "text" if is_everyone else f"voice{numbers[0] % VOICE_INKS}"
            y += _MARKS_HEIGHT
            shapes += _dynamics(frame, marks[numbers[0]], y - _MARKS_HEIGHT / 2 + 1, ink)
            if not is_everyone:
                shapes += _swatches(frame, numbers, y - _MARKS_HEIGHT / 2 + 1)
        for name, scale, curves in self.lanes[:_MOST_LANES]:
            height = _LOUDNESS_HEIGHT if name == "loudness" else _CURVE_HEIGHT
            lane = Box(frame.left, y + _GAP, frame.right - frame.left, height, "roll")
            shapes += _lane(frame, lane, name, scale, curves)
            y += _GAP + height
        return shapes, y


class Lanes:
    def __init__(self, voices: Sequence[LaneVoice], bars: Bars) -> None:
        self._voices = voices
        self._dynamics = _lined_up([voice.dynamics for voice in voices], bars)
        # Each parameter has one scale throughout, so that rows compare.
        self._scales: dict[str, tuple[float, float]] = {}
        for voice in voices:
            for name, curve in voice.curves.items():
                values = [*curve.extent, *self._scales.get(name, [parameter_of(name).default])]
                self._scales[name] = min(values), max(values)
        self._names = sorted(self._scales, key=lambda n: (n != "loudness", n not in PARAMETERS, n))

    def under(self, frame: Frame, singing: Sequence[int]) -> RowLanes:
        """A row's lanes, for the voices that have these numbers."""
        marks = {n: own for n in singing if self._dynamics[n] and (own := self._marks_in(frame, n))}
        lanes = [
            (name, self._scales[name], courses)
            for name in self._names
            if (courses := self._in(frame, name, singing))
        ]
        return RowLanes(singing, marks, lanes)

    def _marks_in(self, frame: Frame, number: int) -> tuple[_Mark, ...]:
        """The dynamics that hold in a row. The first may have begun before it."""
        dynamics = self._dynamics[number]
        shown = slice_during(dynamics, frame.start, frame.end, itemgetter(0))
        marks = []
        for index, (start, mark) in enumerate(dynamics[shown], shown.start):
            until = dynamics[index + 1][0] if index + 1 < len(dynamics) else frame.end
            if mark not in HAIRPINS:
                # How far a level reaches outside the row makes no difference in it.
                start = start if start >= frame.start else frame.start - 1
                until = min(until, frame.end)
            marks.append(_Mark(start, until, mark))
        return tuple(marks)

    def _in(self, frame: Frame, name: str, singing: Sequence[int]) -> dict[int, _Course]:
        """Each voice's part of a curve in a row, if it leaves the default there."""
        default, parts = parameter_of(name).default, {}
        for number in singing:
            if curve := self._voices[number].curves.get(name):
                part = curve.between(frame.start, frame.end)
                # A shape's edge may just reach in from the next row.
                if any(value != default for _, value in part[:-1]) or _ends_in_a_slope(
                    part, default
                ):
                    parts[number] = part
        return parts


def _lined_up(voices: Sequence[Sequence[Dynamic]], bars: Bars) -> list[list[tuple[float, str]]]:
    """Move each mark that voices share to where the first reaches it, as with a pickup."""
    playings = [[(each.span, each.mark, bars.needed(each.beat)) for each in own] for own in voices]
    earliest: dict[tuple[Span, str, int], float] = {}
    for playing, each in zip(chain(*playings), chain(*voices), strict=True):
        earliest[playing] = min(float(each.beat), earliest.get(playing, inf))
    lined_up = []
    for own in playings:
        beats = accumulate(map(earliest.__getitem__, own), max)
        lined_up.append([(beat, mark) for beat, (_, mark, _) in zip(beats, own, strict=True)])
    return lined_up


def _ends_in_a_slope(part: _Course, default: float) -> bool:
    (before, _), (end, value) = part[-2:]
    return value != default and end - before > 1 / 4


def _dynamics(frame: Frame, marks: Sequence[_Mark], middle: float, ink: str) -> Iterator[Shape]:
    free = frame.left
    for start, end, mark in _with_hairpins_joined(marks):
        left, right = max(frame.x(start) + 2, free), frame.x(end) - 3
        if mark not in HAIRPINS:
            # One that holds from an earlier row is a reminder.
            is_new = start >= frame.start
            text = mark if is_new else f"({mark})"
            fits = text_width(text, _MARK_SIZE, is_new) <= right - left
            size = _MARK_SIZE if fits else _SMALLEST_MARK
            if is_new or text_width(text, size) <= right - left:
                yield Text(left, middle + 3.5, text, size, ink, is_new)
                free = left + text_width(text, size, is_new) + 3
        elif left < right:
            shares = [(min(max(b, start), end) - start) / (end - start) for b in frame.beats]
            opening = [_HAIRPIN_OPENING * (s if mark == "<" else 1 - s) for s in shares]
            for side in (-1, 1):
                ends = [(left, middle + side * opening[0]), (right, middle + side * opening[1])]
                yield Line(ends, ink, 1.1)


def _with_hairpins_joined(marks: Sequence[_Mark]) -> list[_Mark]:
    joined: list[_Mark] = []
    for mark in marks:
        if joined and mark.mark in HAIRPINS and joined[-1].mark == mark.mark:
            mark = mark._replace(start=joined.pop().start)
        joined.append(mark)
    return joined


def _swatches(frame: Frame, numbers: Sequence[int], middle: float) -> Iterator[Box]:
    """Show whose dynamics a lane has, left of it."""
    for place, number in enumerate(reversed(numbers[:4]), 1):
        yield Box(frame.left - 1 - 7 * place, middle - 3, 6, 6, f"voice{number % VOICE_INKS}", 2)


def _lane(
    frame: Frame,
    lane: Box,
    name: str,
    scale: tuple[float, float],
    curves: Mapping[int, _Course],
) -> Iterator[Shape]:
    low, high = scale
    parameter = parameter_of(name)

    def y(value: float) -> float:
        return lane.y + 3 + (high - value) / (high - low) * (lane.height - 6)

    yield lane
    yield Box(lane.x - 1, lane.y, 1, lane.height, "bar")
    yield Box(lane.x, round(y(parameter.default)), lane.width, 1, "beat")
    for value, baseline in ((high, lane.y + 8), (low, lane.y + lane.height - 1)):
        yield Text(lane.x - 4, baseline, f"{value:.3g}", 8.5, "quiet", anchor="end")
    # Voices that have the same curve show as a stack.
    for same in reversed(grouped(curves, curves.__getitem__).values()):
        for depth, number in reversed(list(enumerate(same[:3]))):
            points = [(frame.x(b), y(value) + 1.3 * depth) for b, value in curves[number]]
            yield Line(points, f"voice{number % VOICE_INKS}", 1.4)
    title = shortened(f"{name}, {parameter.unit}" if parameter.unit else name, lane.width - 8, 9)
    # The name takes the corner that the curves are further from.
    is_top_free = max(curve[0][1] for curve in curves.values()) < (low + high) / 2
    yield Text(lane.x + 4, lane.y + (9 if is_top_free else lane.height - 3), title, 9, "quiet")
