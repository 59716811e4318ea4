"""What each ornament, level and dynamic adds to a voice's curves.

A singer's gestures take a time that has little to do with the tempo, so the shapes are in seconds.
In a short note they shrink to a part of it.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from descant.score.curve_sums import summed
from descant.score.model import BREATH, DYNAMIC_MARKS, HAIRPINS, UNMARKED, Dynamic, Note, Point
from descant.score.parameters import parameter_of
from descant.score.performance import beat_near
from descant.score.time import ZERO, Clock

# What each step from `pp` to `ff` adds. `mf` adds nothing.
DYNAMIC_STEP = {"loudness": 3.0, "tension": 0.05}
_ACCENT = {"loudness": 4.0, "tension": 0.15}
_WAYS = dict(zip(HAIRPINS, (1, -1), strict=True))
_CENTS = 100

# In seconds. A shape starts and stops over an edge, since a jump in a curve is heard as a click.
EDGE_SECONDS = 0.03
_SCOOP, _FALL, _SLIDE, _ACCENT_FADE = 0.16, 0.22, 0.3, 0.25
# A consonant is sung before its note, and a release rings on after it.
_INTO_A_REST = 0.08

# Seconds, and what is added then.
Shape = list[tuple[float, float]]
# A `MarkShape` in seconds.
_Marked = tuple[str, str, int, int, Shape]


class _Sounding(NamedTuple):
    """A note in seconds, with how far its shapes may reach on either side."""

    note: Note
    start: float
    end: float
    # Half the rest beside it, which is zero where it touches a note.
    room_before: float
    room_after: float
    # A part of the shorter of the two notes that meet at each edge.
    edge_before: float
    edge_after: float

    def part(self, seconds: float, share: float) -> float:
        return min(seconds, share * (self.end - self.start))

    def arriving(self, value: float) -> Shape:
        """Reach a value by the note's start."""
        if self.room_before > self.edge_before:
            early = min(_INTO_A_REST, self.room_before - self.edge_before)
            return [(self.start - early - self.edge_before, 0), (self.start - early, value)]
        return [(self.start - self.edge_before, 0)]

    def leaving(self, value: float) -> Shape:
        """Give a value up after the note's end."""
        if self.room_after > self.edge_after:
            late = min(_INTO_A_REST, self.room_after - self.edge_after)
            return [(self.end + late, value), (self.end + late + self.edge_after, 0)]
        return [(self.end + self.edge_after, 0)]


class MarkShape(NamedTuple):
    """What one ornament or level adds to one curve, over the notes from `first` to `last`."""

    mark: str
    curve: str
    first: int
    last: int
    points: list[Point]


def mark_shapes(notes: Sequence[Note], clock: Clock) -> Iterator[MarkShape]:
    sounding = _in_seconds(notes, clock)
    for mark, name, first, last, shape in (*_ornaments(sounding), *_levels(sounding)):
        points = [Point(beat_near(clock, seconds), value) for seconds, value in shape]
        yield MarkShape(mark, name, first, last, _from_the_start(points))


def shares_of(
    notes: Sequence[Note], dynamics: Sequence[Dynamic], clock: Clock
) -> dict[str, list[Point]]:
    """What a voice's marks add to each parameter that they touch."""
    pieces: dict[str, list[list[Point]]] = defaultdict(list)
    for shape in mark_shapes(notes, clock):
        pieces[shape.curve].append(shape.points)
    if steps := dynamic_steps(dynamics, clock):
        for name, size in DYNAMIC_STEP.items():
            pieces[name].append([Point(beat, step * size) for beat, step in steps])
    return {name: summed(each) for name, each in pieces.items()}


def _from_the_start(points: list[Point]) -> list[Point]:
    """Leave out what a shape has before the project begins."""
    early = [point for point in points if point.beat.numerator <= 0]
    return [Point(ZERO, early[-1].value), *points[len(early) :]] if early else points


def _in_seconds(notes: Sequence[Note], clock: Clock) -> list[_Sounding]:
    starts = [clock.seconds(note.onset) for note in notes]
    ends = [clock.seconds(note.end) for note in notes]
    edges = [min(EDGE_SECONDS, (end - start) / 4) for start, end in zip(starts, ends, strict=True)]
    # Before each note, and after the last.
    rooms = [1.0, *((start - end) / 2 for start, end in zip(starts[1:], ends, strict=False)), 1.0]
    joins = list(map(min, edges[:1] + edges, edges + edges[-1:]))
    return [
        _Sounding(note, starts[at], ends[at], rooms[at], rooms[at + 1], joins[at], joins[at + 1])
        for at, note in enumerate(notes)
    ]


def _ornaments(sounding: Sequence[_Sounding]) -> Iterator[_Marked]:
    pitch_before = None
    for at, each in enumerate(sounding):
        note, options = each.note, each.note.options
        if note.lyric == BREATH:
            continue
        if options.scoop:
            shape = _fading(each, -_CENTS * options.scoop, each.part(_SCOOP, 0.45))
            yield "scoop", "pitch", at, at, shape
        if options.fall:
            yield "fall", "pitch", at, at, _fall(each, -_CENTS * options.fall)
        if options.slide and pitch_before is not None and pitch_before != note.pitch:
            shape = _slide(each, _CENTS * (pitch_before - note.pitch))
            yield "slide", "pitch", at, at, shape
        if options.accent:
            for name, size in _ACCENT.items():
                yield "accent", name, at, at, _fading(each, size, each.part(_ACCENT_FADE, 0.6))
        pitch_before = note.pitch


def _fading(each: _Sounding, value: float, seconds: float) -> Shape:
    """Start a note at a value, and lose it quickly at first and then more slowly."""
    start = each.start
    fade = [(start, value), (start + seconds / 2, 0.35 * value), (start + seconds, 0)]
    return [*each.arriving(value), *fade]


def _fall(each: _Sounding, cents: float) -> Shape:
    seconds, end = each.part(_FALL, 0.45), each.end
    drop = [(end - seconds, 0), (end - seconds / 2, 0.3 * cents), (end, cents)]
    return [*drop, *each.leaving(cents)]


def _slide(each: _Sounding, cents: float) -> Shape:
    """Hold a note back at the pitch before it, and let it go evenly."""
    start, seconds = each.start, each.part(_SLIDE, 0.5)
    if each.room_before > each.edge_before:
        return [*each.arriving(cents), (start, cents), (start + seconds, 0)]
    # The singer's own quick step is spread over the edge, so the bend that undoes it is too.
    edge = each.edge_before
    return [(start - edge, 0), (start + edge, cents), (start + seconds, 0)]


def _levels(sounding: Sequence[_Sounding]) -> Iterator[_Marked]:
    """One plateau for each row of touching notes that have the same level of a parameter."""
    rows: dict[tuple[str, float], list[list[int]]] = defaultdict(list)
    for at, each in enumerate(sounding):
        for level in each.note.options.levels or ():
            found = rows[level]
            if found and found[-1][-1] == at - 1 and each.room_before <= each.edge_before:
                found[-1].append(at)
            else:
                found.append([at])
    for (name, value), found in rows.items():
        if added := value - parameter_of(name).default:
            for first, last in ((row[0], row[-1]) for row in found):
                yield name, name, first, last, _plateau(sounding[first], sounding[last], added)


def _plateau(first: _Sounding, last: _Sounding, value: float) -> Shape:
    """A level over some notes. Where they touch another note, its edge lies across the join."""
    rise, drop = first.arriving(value), last.leaving(value)
    if len(rise) == 1:
        rise.append((first.start + first.edge_before, value))
    if len(drop) == 1:
        drop.insert(0, (last.end - last.edge_after, value))
    return rise + drop


def dynamic_steps(dynamics: Sequence[Dynamic], clock: Clock) -> list[Point]:
    """The dynamics as a curve, in steps above `mf`. Empty if they never leave it.

    A hairpin that no mark its own way ends, as at the top of a swell, goes one step.
    """
    points: list[Point] = []
    # `way` is 1 within a `<`, and -1 within a `>`.
    step = way = 0
    for beat, mark, _ in dynamics:
        new_way = _WAYS.get(mark, 0)
        if new_way and new_way == way:
            continue
        marked = step if new_way else DYNAMIC_MARKS.index(mark) - DYNAMIC_MARKS.index(UNMARKED)
        if way:
            step = marked if (marked - step) * way > 0 else step + way
            points.append(Point(beat, step))
        elif new_way:
            points.append(Point(beat, step))
        if not new_way and marked != step:
            _step_to(points, Point(beat, marked), step, clock)
            step = marked
        way = new_way
    return points if any(point.value for point in points) else []


def eased(curve: Sequence[Point], clock: Clock) -> list[Point]:
    """A curve whose jumps take the time that a step of dynamics does."""
    points: list[Point] = []
    for point in curve:
        if points and points[-1].beat == point.beat:
            _step_to(points, point, points[-1].value, clock)
        else:
            points.append(point)
    return points


def _step_to(points: list[Point], to: Point, level: float, clock: Clock) -> None:
    """Go from a level to another just before its beat, in time for its note's consonant."""
    while points and points[-1].beat == to.beat:
        points.pop()
    if to.beat > 0:
        early = beat_near(clock, clock.seconds(to.beat) - _INTO_A_REST)
        points.append(Point(max(early, points[-1].beat if points else ZERO), level))
    points.append(to)
