"""The text's share of a part's curves, as a state holds it. Records store these by position."""

from collections.abc import Sequence
from typing import NamedTuple

from descant.score.options import NO_OPTIONS, NoteOptions

# Places in blicks, each with a value.
Points = list[tuple[int, float]]
# By the number of a track and that of a group on it: what each of its curves holds of the text's.
GroupShares = dict[tuple[int, int], dict[str, Points]]
# Among a part's doubts: its curves may hold the marks of another text.
MARKS = "marks"


def height_of(points: Points) -> float:
    return max((value for _, value in points), key=abs, default=0.0)


def shifted(points: Points, shift: int) -> Points:
    return [(place + shift, value) for place, value in points] if shift else points


class Gesture(NamedTuple):
    """What one ornament or level adds to one curve."""

    mark: str
    curve: str
    # The edges of the notes that it was shaped for, and its shape, where the project has them.
    start: int
    end: int
    points: Points
    # Its shape over the text's own notes, counted from their start.
    written: Points

    @property
    def key(self) -> tuple[str, str]:
        """What tells it from its note's other gestures."""
        return self.mark, self.curve

    def moved(self, shift: int) -> "Gesture":
        points = shifted(self.points, shift)
        return self._replace(start=self.start + shift, end=self.end + shift, points=points)


class HeldGesture(NamedTuple):
    """A note's gesture as a project had it. One that is not laid was erased or drawn over."""

    gesture: Gesture
    is_laid: bool


class NoteShare(NamedTuple):
    """What a note's marks come to."""

    gestures: Sequence[Gesture] = ()
    # How much later than the beat a following voice's `delay` puts its onset and its end.
    delay: tuple[int, int] = (0, 0)
    # Records don't keep this.
    marks: NoteOptions = NO_OPTIONS

    def written_like(self, gesture: Gesture) -> Points:
        """The text's own shape of one of its gestures, if the text has that one."""
        return next((each.written for each in self.gestures if each.key == gesture.key), [])


class CurveShare(NamedTuple):
    """What one curve holds of the text's, besides gestures."""

    # What the dynamics add, with any curve such as `lead.tension+:`: in the text's bars, and in the
    # project's as a build left them.
    dynamics: Points
    laid: Points
    # What the parameter's range cut off the whole share, for each stretch in which it did.
    trims: Sequence[Points] = ()
    # The places at which the share has a point, and the curve had one without it.
    own: Sequence[int] = ()


NO_SHARE = CurveShare([], [])


class Dip(NamedTuple):
    """The stretch that a fermata holds, and by how much it multiplies the tempo there."""

    start: int
    end: int
    factor: float

    def moved(self, shift: int) -> "Dip":
        return Dip(self.start + shift, self.end + shift, self.factor)
