"""Draws what lies behind and above a row's notes: keys, bar lines, sections and chords."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from descant.pictures.lettering import shortened, text_width
from descant.pictures.palette import SECTION_INKS
from descant.pictures.shapes import Box, Frame, Shape, Text
from descant.score.model import Score
from descant.score.pitch import Key, pitch_name
from descant.score.spelling import chord_in
from descant.score.time import Meter, index_at, slice_during

SECTION_HEIGHT = 23
CHORD_HEIGHT = 20
_KEYBOARD = 10
_BLACK_KEYS = (1, 3, 6, 8, 10)
_NAMED_KEYS = (0, 4, 7)
_CLOSEST_BEAT_LINES = 12


_chord_name = lru_cache(maxsize=1024)(chord_in)


class ShownBar(NamedTuple):
    # Counted from 1.
    number: int
    start: float
    end: float
    meter: Meter
    changes_meter: bool


class ShownSection(NamedTuple):
    start: float
    end: float
    name: str
    # Where the key changes.
    new_key: Key | None
    ink: int


class ShownChord(NamedTuple):
    start: float
    end: float
    # Empty for silence.
    name: str


class Backdrop:
    """A score's sections and chords."""

    def __init__(self, score: Score, text: str) -> None:
        inks: dict[str, int] = {}
        self._sections = [
            ShownSection(
                float(section.start),
                float(section.end),
                section.name,
                None if section.key == before.key else section.key,
                inks.setdefault(_family(section.copy_of or section.name), len(inks) % SECTION_INKS),
            )
            for before, section in pairwise([*score.sections[:1], *score.sections])
        ]
        self._section_starts = [section.start for section in self._sections]
        self._chords = []
        for onset, duration, chord, (first, last) in score.chords:
            start = onset.numerator / onset.denominator
            key = score.sections[index_at(self._section_starts, start)].key
            name = _chord_name(key, chord, text[first:last]) if chord else ""
            end = start + duration.numerator / duration.denominator
            self._chords.append(ShownChord(start, end, name))
        self._chord_starts = [chord.start for chord in self._chords]

    def sections_in(self, frame: Frame) -> list[ShownSection]:
        return self._sections[slice_during(self._section_starts, frame.start, frame.end)]

    def chords_in(self, frame: Frame) -> list[ShownChord]:
        return self._chords[slice_during(self._chord_starts, frame.start, frame.end)]


def draw_sections(frame: Frame, sections: Sequence[ShownSection], top: float) -> Iterator[Shape]:
    for start, end, name, new_key, ink in sections:
        left, right, is_start = frame.x(start), frame.x(end), start >= frame.start
        if not name or right <= left:
            continue
        gap = 2 if right < frame.right else -1
        yield Box(left, top, right - left - gap, SECTION_HEIGHT - 4, f"tint{ink}", 4)
        if is_start and new_key:
            name += f" · {new_key}"
        name = shortened(name, right - left - 14, 11.5, is_start)
        yield Text(left + 7, top + 13.5, name, 11.5, f"section{ink}", is_start)


def draw_chords(frame: Frame, chords: Sequence[ShownChord]) -> Iterator[Text]:
    for start, end, name in chords:
        left, right = frame.x(start), frame.x(end)
        size = 13 if text_width(name, 13, True) <= right - left - 6 else 10
        if right > left and (name := shortened(name, right - left - 4, size, True)):
            ink = "text" if start >= frame.start else "quiet"
            yield Text(left + 3, frame.top - 6, name, size, ink, True)


def grid(frame: Frame, bars: Sequence[ShownBar]) -> Iterator[Shape]:
    width, lane = frame.right - frame.left, frame.semitone
    yield Box(frame.left, frame.top, width, frame.height, "roll")
    for pitch in frame.pitches:
        if pitch % 12 in _BLACK_KEYS:
            yield Box(frame.left, frame.y(pitch) - lane / 2, width, lane, "lane")
    for _, start, end, meter, _ in bars:
        pulse = float(meter.pulse)
        if pulse * frame.beat_width >= _CLOSEST_BEAT_LINES:
            beats = (start + count * pulse for count in range(1, round((end - start) / pulse)))
            yield from (_upright(frame, b, "beat") for b in beats if frame.start < b < frame.end)
        yield _upright(frame, start, "bar")
    yield _upright(frame, frame.end, "bar" if frame.end == bars[-1].end else "beat")
    yield from _keyboard(frame)


def bar_marks(frame: Frame, bars: Sequence[ShownBar]) -> Iterator[Text]:
    """Write the bar numbers, and changes of meter, along the top of the grid."""
    for bar in bars:
        x, end = frame.x(bar.start) + 5, frame.x(bar.end)
        marks = [(str(bar.number), "quiet")]
        if bar.changes_meter:
            marks.append((str(bar.meter), "text"))
        for text, ink in marks:
            width = text_width(text, 10, ink == "text")
            if x + width <= end:
                yield Text(x, frame.top + 12, text, 10, ink, ink == "text")
                x += width + 8


def _family(name: str) -> str:
    """Give the word that picks a section's colour.

    `Verse 1` and `Verse 2` share one, as do `Chorus` and `Last chorus`, and copies.
    """
    words = re.sub(r"\d+", " ", name.casefold()).split()
    return words[-1] if words else ""


def _upright(frame: Frame, beat: float, ink: str) -> Box:
    return Box(round(frame.x(beat)), frame.top, 1, frame.height, ink)


def _keyboard(frame: Frame) -> Iterator[Shape]:
    if not frame.pitches:
        return
    left = frame.left - _KEYBOARD
    yield Box(left - 1, frame.top, _KEYBOARD + 1, frame.height, "bar")
    yield Box(left, frame.top + 1, _KEYBOARD, frame.height - 2, "ivory")
    for pitch in frame.pitches:
        y = frame.y(pitch)
        if pitch % 12 in _BLACK_KEYS:
            yield Box(left, y - frame.semitone / 2 + 1, _KEYBOARD - 3, frame.semitone - 2, "ebony")
        elif pitch % 12 in (0, 5):
            yield Box(left, y + frame.semitone / 2 - 1, _KEYBOARD, 1, "ebony")
        if pitch % 12 in _NAMED_KEYS:
            yield Text(left - 5, y + 3.3, pitch_name(pitch), 9.5, "quiet", pitch % 12 == 0, "end")
