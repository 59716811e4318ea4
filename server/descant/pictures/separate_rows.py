"""Writes each row of a roll as an SVG of its own, with what a page needs to know of it."""

from math import ceil
from typing import Any

from descant.pictures.layout import ROW_GAP
from descant.pictures.passage import Passage, Row
from descant.pictures.shapes import Picture
from descant.pictures.svg import as_svg

# The y at which a row starts in its own picture.
ROW_TOP = 4


def row_as_data(passage: Passage, row: Row, width: int) -> dict[str, Any]:
    """A row as JSON data. Its shapes number their notes by their place in its own list."""
    frame, (shapes, cursor_row) = row.frame, row.draw(range(len(row.notes)))
    height = ceil(cursor_row.bottom + ROW_GAP - ROW_TOP)
    picture = Picture("", width, height, shapes, (), (), frame.bars, passage.language)
    return {
        "svg": as_svg(picture, paper=False),
        "top": frame.top,
        "bottom": frame.bottom,
        "left": frame.left,
        "right": round(frame.right, 3),
        "start": frame.start,
        "end": frame.end,
        "highest": frame.pitches.stop - 1,
        "lane": frame.semitone,
        "bars": [
            {"number": bar.number, "beat": bar.start, "beats": bar.end - bar.start}
            for bar in row.bars
        ],
        "stops": cursor_row.stops,
        "notes": [
            {
                "voice": passage.score.voices[each.voice].name,
                "pitch": each.pitch,
                "onset": each.start,
                "end": each.end,
                "lyric": each.label or each.lyric,
                "seconds": round(passage.clock.seconds(each.start), 3),
            }
            for each in row.notes
        ],
    }
