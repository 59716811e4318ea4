"""Draws what is sung or marked on a note: its bends, its slur, its accent and its fermata."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from descant.pictures.shapes import Box, Frame, Line, Shape
from descant.score.model import Point
from descant.score.time import Fraction

_FERMATA_RADIUS = 6
_ACCENT_WIDTH, _ACCENT_HEIGHT = 7, 6
_SLUR_DEPTH, _SLUR_REACH = 3, 36
# A shorter or steeper arc would be a hook.
_SHORTEST_SLUR, _STEEPEST_SLUR = 16, 0.5
_ARC_STEPS = 10


def bent_parts(curve: Sequence[Point]) -> list[list[Point]]:
    """Cut a note's bends, in cents, into the parts that leave its pitch."""
    runs = groupby(pairwise(curve), lambda pair: abs(pair[0].value) + abs(pair[1].value) >= 1)
    parts = [list(pairs) for is_bent, pairs in runs if is_bent]
    return [[pairs[0][0], *(point for _, point in pairs)] for pairs in parts]


def bend_line(frame: Frame, pitch: int, part: Sequence[Point], ink: str) -> Line:
    middle, semitone = frame.y(pitch), frame.semitone
    points = [(frame.x(float(beat)), middle - cents / 100 * semitone) for beat, cents in part]
    return Line(points, ink, 1.6)


def row_part(frame: Frame, part: Sequence[Point]) -> tuple[Fraction, Fraction]:
    """The beats between which a part of a curve lies in a row."""
    return max(part[0].beat, Fraction(frame.start)), min(part[-1].beat, Fraction(frame.end))


def slur(before: Box, note: Box) -> list[Line]:
    """An arc under two notes, from one's second half to the other's first, if there is room."""
    left = before.x + before.width - min(before.width / 2, _SLUR_REACH)
    right = note.x + min(note.width / 2, _SLUR_REACH)
    start, end = before.y + before.height + 1.5, note.y + note.height + 1.5
    if right - left < max(_SHORTEST_SLUR, abs(end - start) / _STEEPEST_SLUR):
        return []
    # It bows out far enough to clear the lower note's corner.
    depth = _SLUR_DEPTH + abs(end - start) / 2.2
    shares = (step / _ARC_STEPS for step in range(_ARC_STEPS + 1))
    points = [
        (left + (right - left) * s, start + (end - start) * s + 4 * s * (1 - s) * depth)
        for s in shares
    ]
    return [Line(points, note.ink, 1.1)]


def accent(note: Box, bottom: float) -> tuple[list[Shape], Box]:
    """The sign over a note's start that stands on `bottom`, and the room that it takes."""
    room = Box(note.x + 1, bottom - _ACCENT_HEIGHT, _ACCENT_WIDTH, _ACCENT_HEIGHT, "")
    points = [(room.x, room.y), (room.x + room.width, room.y + room.height / 2), (room.x, bottom)]
    return [Line(points, note.ink, 1.4)], room


def fermata(note: Box, bottom: float) -> tuple[list[Shape], Box]:
    """The sign over a note's middle that stands on `bottom`, and the room that it takes."""
    centre, radius = note.x + note.width / 2, _FERMATA_RADIUS
    room = Box(centre - radius, bottom - radius - 1, 2 * radius, radius + 1, "")
    dot = Box(centre - 1.4, bottom - 2.8, 2.8, 2.8, note.ink, 1.4)
    return [Line(list(_half_circle(centre, bottom)), note.ink, 1.5), dot], room


def _half_circle(centre: float, bottom: float) -> Iterator[tuple[float, float]]:
    for step in range(_ARC_STEPS + 1):
        turn = math.pi * step / _ARC_STEPS
        yield centre - _FERMATA_RADIUS * math.cos(turn), bottom - _FERMATA_RADIUS * math.sin(turn)
