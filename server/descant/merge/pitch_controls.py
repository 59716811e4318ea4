"""Studio 2's pitch controls: points and curves that stand at a time and a pitch of their own."""

from collections.abc import Iterator

from descant.merge.curve_segments import points_within, value_at
from descant.merge.state import flat, points_of
from descant.merge.time_map import MovedStretch
from descant.svp import versions
from descant.svp.document import number, objects, whole
from descant.svp.shapes import Json


def stretch_of(control: Json) -> tuple[int, int]:
    """The first and the last place of a control, in its group's time."""
    position = whole(control, "pos")
    points = points_of(control, position)
    return (points[0][0], points[-1][0]) if points else (position, position)


def moved(control: Json, shift: int, semitones: int = 0) -> Json:
    pitch = {"pitch": number(control, "pitch") + semitones} if semitones else {}
    return {**control, "pos": whole(control, "pos") + shift, **pitch}


def pieces_in(control: Json, stretches: list[MovedStretch]) -> Iterator[tuple[Json, MovedStretch]]:
    """The part of a control in each stretch that has any. A curve is cut where it leaves one."""
    first, last = stretch_of(control)
    position = whole(control, "pos")
    for stretch in stretches:
        start, end = max(stretch.start, first), min(stretch.end, last + 1)
        if start == first and end >= max(last, first + 1):
            yield control, stretch
            return
        if start < end - 1:
            points = points_of(control, position)
            cut = dict(points_within(points, start, end))
            # A control sounds only as far as its points reach, so both ends need one.
            for edge in (start, end - 1):
                cut.setdefault(edge, value_at(points, edge))
            piece = {**control, "points": flat(sorted(cut.items()), position)}
            yield (piece if start == first else with_new_id(piece)), stretch


def cut_from(group: Json, stretch: MovedStretch, semitones: int) -> Iterator[Json]:
    """Copies of a group's controls as far as they lie in a stretch, moved along with it."""
    for control in objects(group, "pitchControls"):
        for piece, _ in pieces_in(control, [stretch]):
            yield moved(piece, stretch.shift, semitones)


def with_new_id(control: Json) -> Json:
    return {**control, "id": versions.new_note_id()}
