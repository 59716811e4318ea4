"""Draws the lanes under a row: its voices' dynamics, and the curves that they are sung with."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import accumulate
from operator import attrgetter
from typing import NamedTuple

from descant.pictures.lettering import shortened, text_width
from descant.pictures.palette import VOICE_INKS
from descant.pictures.shapes import Box, Frame, Line, Shape, Text
from descant.score.model import HAIRPINS, Dynamic, Point, Voice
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


class LaneVoice(NamedTuple):
    """What the lanes show of one voice."""

    dynamics: Sequence[Dynamic]
    curves: Mapping[str, Sequence[Point]]

    @staticmethod
    def of(written: Voice, curves: Mapping[str, Sequence[Point]]) -> "LaneVoice":
        """Take a voice as it is written, and its sung curves.

        The little tension that comes with dynamics and accents gets no lane.
        """
        levels = {name for note in written.notes for name, _ in note.options.levels or ()}
        stated = {"loudness", *written.drawn_parameters, *levels} - {"pitch"}
        return LaneVoice(written.dynamics, {n: c for n, c in curves.items() if n in stated})


class Lanes:
    def __init__(self, voices: Sequence[LaneVoice], bars: Bars) -> None:
        self._voices = voices
        self._dynamics = _lined_up([voice.dynamics for voice in voices], bars)
        # Each parameter has one scale throughout, so that rows compare.
        self._scales: dict[str, tuple[float, float]] = {}
        for voice in voices:
            for name, curve in voice.curves.items():
                values = [point.value for point in curve]
                values += self._scales.get(name, [parameter_of(name).default])
                self._scales[name] = min(values), max(values)
        self._names = sorted(self._scales, key=lambda n: (n != "loudness", n not in PARAMETERS, n))

    def draw(self, frame: Frame, singing: Sequence[int]) -> tuple[list[Shape], float]:
        """Give a row's lanes and their height, for the voices that have these numbers."""
        shapes: list[Shape] = []
        y = frame.bottom
        marks = {n: each for n in singing if (each := self._marks_in(frame, n))}
        for numbers in list(grouped(marks, marks.__getitem__).values())[:_MOST_LANES]:
            is_everyone = len(numbers) == len(singing)
            ink = "text" if is_everyone else f"voice{numbers[0] % VOICE_INKS}"
            y += _MARKS_HEIGHT
            shapes += _dynamics(frame, marks[numbers[0]], y - _MARKS_HEIGHT / 2 + 1, ink)
            if not is_everyone:
                shapes += _swatches(frame, numbers, y - _MARKS_HEIGHT / 2 + 1)
        lanes = [(name, own) for name in self._names if (own := self._in(frame, name, singing))]
        for name, curves in lanes[:_MOST_LANES]:
            height = _LOUDNESS_HEIGHT if name == "loudness" else _CURVE_HEIGHT
            lane = Box(frame.left, y + _GAP, frame.right - frame.left, height, "roll")
            shapes += _lane(frame, lane, name, self._scales[name], curves)
            y += _GAP + height
        return shapes, y - frame.bottom

    def _marks_in(self, frame: Frame, number: int) -> tuple["_Mark", ...]:
        """The dynamics that hold in a row. The first may have begun before it."""
        dynamics = self._dynamics[number]
        shown = slice_during(dynamics, frame.start, frame.end, attrgetter("beat"))
        marks = []
        for index, (beat, mark, _) in enumerate(dynamics[shown], shown.start):
            following = dynamics[index + 1 : index + 2]
            until = float(following[0].beat) if following else frame.end
            start = float(beat)
            if mark not in HAIRPINS:
                # How far a level reaches outside the row makes no difference in it.
                start = start if start >= frame.start else frame.start - 1
                until = min(until, frame.end)
            marks.append(_Mark(start, until, mark))
        return tuple(marks)

    def _in(self, frame: Frame, name: str, singing: Sequence[int]) -> dict[int, list[Point]]:
        """Each voice's part of a curve in a row, if it leaves the default there."""
        start, end, default = Fraction(frame.start), Fraction(frame.end), parameter_of(name).default
        parts = {
            number: curve_between(curve, start, end)
            for number in singing
            if (curve := self._voices[number].curves.get(name))
        }
        # A shape's edge may just reach in from the next row.
        return {
            number: part
            for number, part in parts.items()
            if any(value != default for _, value in part[:-1]) or _ends_in_a_slope(part, default)
        }


def _lined_up(voices: Sequence[Sequence[Dynamic]], bars: Bars) -> list[list[Dynamic]]:
    """Move each mark that voices share to where the first reaches it, as with a pickup."""

    def playing_of(each: Dynamic) -> tuple[Span, str, int]:
        return each.span, each.mark, bars.needed(each.beat)

    shared = grouped((each for marks in voices for each in marks), playing_of)
    earliest = {key: min(each.beat for each in same) for key, same in shared.items()}
    lined_up = []
    for marks in voices:
        beats = accumulate((earliest[playing_of(each)] for each in marks), max)
        lined_up.append([each._replace(beat=at) for each, at in zip(marks, beats, strict=True)])
    return lined_up


def _ends_in_a_slope(part: Sequence[Point], default: float) -> bool:
    return part[-1].value != default and part[-1].beat - part[-2].beat > 1 / 4


class _Mark(NamedTuple):
    start: float
    end: float
    mark: str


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
    curves: Mapping[int, Sequence[Point]],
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
    for same in reversed(grouped(curves, lambda number: tuple(curves[number])).values()):
        for depth, number in reversed(list(enumerate(same[:3]))):
            points = [(frame.x(float(b)), y(value) + 1.3 * depth) for b, value in curves[number]]
            yield Line(points, f"voice{number % VOICE_INKS}", 1.4)
    title = shortened(f"{name}, {parameter.unit}" if parameter.unit else name, lane.width - 8, 9)
    # The name takes the corner that the curves are further from.
    is_top_free = max(curve[0].value for curve in curves.values()) < (low + high) / 2
    yield Text(lane.x + 4, lane.y + (9 if is_top_free else lane.height - 3), title, 9, "quiet")
