"""A picture as plain data, in pixels from its top left corner."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from descant.score.model import Note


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


Shape = Box | Text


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
