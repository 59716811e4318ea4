"""Sets a project's tempo and meter in its own JSON. No note moves, and unknown keys stay."""

from descant.score.time import Meter
from descant.svp import reader, shapes
from descant.svp.document import objects, whole
from descant.svp.shapes import Json


def set_tempo(project: Json, start: int, bpm: float, end: int | None = None) -> None:
    """Put a tempo at a blick. With `end`, the marks between the two go."""
    [opening] = shapes.time((), [(0, reader.tempos_of(project)[0].bpm)])["tempo"]
    _put(project, "tempo", "position", opening, {"position": start, "bpm": float(bpm)})
    if end is not None:
        marks = project["time"]["tempo"]
        marks[:] = [mark for mark in marks if not start < whole(mark, "position") < end]


def set_meter(project: Json, bar: int, meter: Meter) -> None:
    """Put a meter at a bar, counted from 0. Later marks keep their bars' numbers."""
    opening, mark = shapes.time([reader.meters_of(project)[0], (bar, meter)], ())["meter"]
    _put(project, "meter", "index", opening, mark)


def _put(project: Json, kind: str, place: str, opening: Json, new: Json) -> None:
    """Add a mark, or change those at its place.

    The first mark holds from the start wherever it lies, so `opening` keeps that as it was.
    """
    marks = objects(project["time"], kind)
    if all(whole(mark, place) > 0 for mark in marks):
        marks.append(opening)
    there = [mark for mark in marks if whole(mark, place) == new[place]]
    for mark in there:
        mark.update(new)
    marks += [] if there else [new]
    project["time"][kind] = sorted(marks, key=lambda mark: whole(mark, place))
