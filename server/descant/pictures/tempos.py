"""Draws the strip above a row in which the tempo changes: its course, and each change's label."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import NamedTuple

from descant.pictures.lettering import text_width
from descant.pictures.shapes import Box, Frame, Line, Shape, Text
from descant.score.model import Score
from descant.score.time import RAMP_STEP, Tempo, slice_during

_SIZE = 10
_TIER_HEIGHT = 13
_COURSE_HEIGHT = 12
_GAP = 5
_MOST_TIERS = 8
# Past those tiers, the changes within so many pixels share a label.
_SHARED_WIDTH = 50
# Fewer steps are each labelled.
_SHORTEST_RAMP = 4


class _Change(NamedTuple):
    beat: float
    bpm: float
    # The first and the last tempo of the gradual change that it is a step of, if any.
    ramp: tuple[Tempo, Tempo] | None


class _Label(NamedTuple):
    # Of what it names.
    x: float
    text: str
    ink: str = "text"


class TempoStrip:
    def __init__(self, score: Score) -> None:
        self._changes = list(_changes(score.stated_tempos))
        self._change_beats = [change.beat for change in self._changes]
        self._held = [float(start) for start, _ in score.fermatas]
        self._beats = [float(tempo.beat) for tempo in score.tempos]
        self._bpms = [tempo.bpm for tempo in score.tempos]
        self._slowest, self._fastest = min(self._bpms), max(self._bpms)

    def draw(self, frame: Frame, top: float) -> tuple[list[Shape], float]:
        """Give a row's strip and its height. Only the beats and the xs of `frame` count."""
        if not (self._changes or self._held):
            return [], 0
        changes = self._changes[_during(self._change_beats, frame)]
        holds = [frame.x(beat) for beat in self._held[_during(self._held, frame)]]
        labels = [*_labels(frame, changes), *(_Label(x, "hold", "quiet") for x in holds)]
        if not labels:
            return [], 0
        tiers = _tiers(sorted(labels), frame)
        if len(tiers) > _MOST_TIERS:
            tiers = _tiers(list(_shared_labels(frame, changes)), frame)
        floor = top + len(tiers) * _TIER_HEIGHT + _COURSE_HEIGHT + 2
        shapes: list[Shape] = [self._course(frame, floor)]
        for number, tier in enumerate(tiers):
            y = floor - _COURSE_HEIGHT - 4 - number * _TIER_HEIGHT
            for left, (x, text, ink) in tier:
                shapes.append(Box(round(x), y - _SIZE + 1, 1, _SIZE + 1, "bar"))
                shapes.append(Text(left, y, text, _SIZE, ink, ink == "text"))
        return shapes, floor - top + 3

    def _course(self, frame: Frame, floor: float) -> Line:
        """Draw the tempo as it is played, with a step for each change."""
        shown = slice_during(self._beats, frame.start, frame.end)
        beats, points = self._beats[shown], []
        for start, end, bpm in zip(beats, [*beats[1:], frame.end], self._bpms[shown], strict=True):
            share = (bpm - self._slowest) / (self._fastest - self._slowest or 1)
            y = floor - share * _COURSE_HEIGHT
            points += [(frame.x(start), y), (frame.x(end), y)]
        return Line(points, "quiet", 1.2)


def _during(beats: Sequence[float], frame: Frame) -> slice:
    return slice(bisect_left(beats, frame.start), bisect_left(beats, frame.end))


def _changes(tempos: Sequence[Tempo]) -> Iterator[_Change]:
    """Yield each change after the first tempo, which the heading gives, and find the ramps."""

    def step(index: int) -> float | None:
        before, tempo = tempos[index - 1], tempos[index]
        is_soon = tempo.beat - before.beat <= RAMP_STEP
        return tempo.bpm - before.bpm if is_soon and tempo.bpm != before.bpm else None

    ramps: dict[int, tuple[Tempo, Tempo]] = {}
    first = 1
    while first < len(tempos):
        size, end = step(first), first + 1
        while size and end < len(tempos) and abs((step(end) or 0) - size) < abs(size) / 20:
            end += 1
        if end - first >= _SHORTEST_RAMP - 1:
            ramps |= dict.fromkeys(range(first - 1, end), (tempos[first - 1], tempos[end - 1]))
        first = end
    for index, (beat, bpm) in enumerate(tempos):
        if index in ramps or (index and bpm != tempos[index - 1].bpm):
            yield _Change(float(beat), bpm, ramps.get(index))


def _labels(frame: Frame, changes: Sequence[_Change]) -> Iterator[_Label]:
    for ramp, found in groupby(changes, lambda change: change.ramp):
        steps = list(found)
        if ramp is None or steps[0].beat == float(ramp[1].beat):
            yield from (_Label(frame.x(beat), f"{bpm:.4g} BPM") for beat, bpm, _ in steps)
            continue
        first, last = ramp
        way = "rit." if last.bpm < first.bpm else "accel."
        # One that goes on from the row before says only where it leads.
        start = f" {first.bpm:.4g}" if steps[0].bpm == first.bpm else ""
        yield _Label(frame.x(steps[0].beat), f"{way}{start} to {last.bpm:.4g} BPM")


def _shared_labels(frame: Frame, changes: Sequence[_Change]) -> Iterator[_Label]:
    """Label each crowd of changes with its slowest and its fastest tempo."""
    for _, found in groupby(changes, lambda change: frame.x(change.beat) // _SHARED_WIDTH):
        crowd = list(found)
        bpms = sorted(change.bpm for change in crowd)
        ends = dict.fromkeys(f"{bpm:.4g}" for bpm in (bpms[0], bpms[-1]))
        yield _Label(frame.x(crowd[0].beat), f"{'–'.join(ends)} BPM")


def _tiers(labels: Sequence[_Label], frame: Frame) -> list[list[tuple[float, _Label]]]:
    """Put each label, with the x of its text, in the lowest tier where it touches no other."""
    tiers: list[list[tuple[float, _Label]]] = []
    free: list[float] = []
    for label in labels:
        width = text_width(label.text, _SIZE, True)
        # At the end of a row it stands before its tick.
        is_before = label.x + 3 + width > frame.right + 8 and label.x - 3 - width >= 0
        left = label.x - 3 - width if is_before else label.x + 3
        number = next((n for n, x in enumerate(free) if x <= min(left, label.x)), len(tiers))
        if number == len(tiers):
            tiers.append([])
            free.append(0)
        tiers[number].append((left, label))
        free[number] = max(left + width, label.x) + _GAP
        if len(tiers) > _MOST_TIERS:
            break
    return tiers
