"""A picture as plain data, in pixels from its top left corner."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from descant.score.model import Note

SEMITONE = 7


class Box(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    # A name in the palettes.
    ink: str
    radius: float = 0
    # For a note, its place in `Picture.notes`.
    note: int | None = None


class Text(NamedTuple):
    x: float
    # Of its baseline.
    y: float
    text: str
    size: float
    ink: str
    bold: bool = False
    anchor: Literal["start", "end"] = "start"
    # It has no room to be wider than the layout measured it.
    tight: bool = False
    # For a syllable, its note's place in `Picture.notes`.
    note: int | None = None


class Line(NamedTuple):
    """Straight pieces through some points, each an x and a y."""

    points: Sequence[tuple[float, float]]
    ink: str
    width: float


Shape = Box | Text | Line


class Frame(NamedTuple):
    """Where one row of the roll lies in the picture."""

    bars: range
    # In beats.
    start: float
    end: float
    beat_width: float
    left: float
    # Of the grid, under the sections and chords.
    top: float
    # Empty where nobody sings.
    pitches: range
    # The height of a pitch's lane.
    semitone: int = SEMITONE

    @property
    def beats(self) -> tuple[float, float]:
        return self.start, self.end

    @property
    def right(self) -> float:
        return self.x(self.end)

    @property
    def height(self) -> float:
        return max(len(self.pitches), 3) * self.semitone

    @property
    def bottom(self) -> float:
        return self.top + self.height

    def x(self, beat: float) -> float:
        """Give the x of a beat. One outside the row is at its edge."""
        return self.left + (min(max(beat, self.start), self.end) - self.start) * self.beat_width

    def y(self, pitch: int) -> float:
        """Give the y of the middle of a pitch's lane."""
        return self.top + (self.pitches.stop - pitch - 0.5) * self.semitone


class CursorRow(NamedTuple):
    """Where a page's cursor goes in one row. It moves evenly from each stop to the next."""

    top: float
    bottom: float
    # Seconds from the start of the song, and x.
    stops: Sequence[tuple[float, float]]


class Picture(NamedTuple):
    title: str
    width: int
    height: int
    # From the back to the front.
    shapes: Sequence[Shape]
    rows: Sequence[CursorRow]
    notes: Sequence[Note]
    # The bars that it shows, counted from 0.
    bars: range
    # Of the lyrics, since Chinese and Japanese draw some characters differently.
    language: str
