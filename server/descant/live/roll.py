"""Draws a song for editing, and after an edit only the rows that it changed."""

import hashlib
import json
import threading
from collections.abc import Container, Sequence
from itertools import groupby
from math import ceil
from operator import attrgetter
from typing import Any

from descant.ide.gestures import note_id, written_beats
from descant.language.analysis import Analysis
from descant.pictures.editing_layout import EditingLayout
from descant.pictures.layout import MAX_NOTES
from descant.pictures.notes import ShownNote
from descant.pictures.palette import VOICE_INKS
from descant.pictures.passage import Passage, Row
from descant.pictures.separate_rows import ROW_TOP, row_as_data
from descant.score.model import Note, Point, Score
from descant.score.spelling import on_fifths
from descant.score.swing import STRAIGHT, swung
from descant.score.time import ZERO, Fraction, index_at
from descant.source.diagnostics import Diagnostic
from descant.source.wording import count

RowData = dict[str, Any]

_SWING = attrgetter("swing")
_SIGNS = str.maketrans("#b", "♯♭")


def digest(text: str) -> str:
    return hashlib.blake2b(text.encode(errors="surrogatepass"), digest_size=8).hexdigest()


class LiveRoll:
    """Use one for all versions of a song."""

    def __init__(self) -> None:
        # A request that is cancelled leaves its thread drawing.
        self._lock = threading.Lock()
        self._layout = EditingLayout()
        self._asked: tuple[Analysis, int, float] | None = None
        # What all rows depend on.
        self._setting: object = None
        # By the beat at which a row starts: what it holds, and its drawing.
        self._drawn: dict[float, tuple[Row, RowData]] = {}

    def draw(
        self, analysis: Analysis, width: int, zoom: float, have: Container[str]
    ) -> dict[str, Any]:
        """The roll as JSON data. A row whose key the page has is only that key."""
        with self._lock:
            if (analysis, width, zoom) != self._asked:
                self._redraw(analysis, width, zoom)
                self._asked = analysis, width, zoom
            drawn = list(self._drawn.values())
        score, last_bar = analysis.score, drawn[-1][0].frame.bars.stop if drawn else 0
        return {
            "title": score.title,
            "notice": _notice(analysis, last_bar),
            "editable": not _faults(analysis),
            "voices": [
                {"name": voice.name, "ink": f"voice{number % VOICE_INKS}"}
                for number, voice in enumerate(score.voices)
            ],
            "keys": _spellings(score),
            "end": float(score.end_of_sound),
            "rows": [{"key": row["key"]} if row["key"] in have else row for _, row in drawn],
        }

    def _redraw(self, analysis: Analysis, width: int, zoom: float) -> None:
        score = analysis.score
        passage, frames = self._layout.lay_out(score, analysis.index.text, width, zoom)
        names = [voice.name for voice in score.voices]
        # A note across a row's edge, or a pickup, may swing as another row's section does.
        swings = [(swing, next(at).start) for swing, at in groupby(score.sections, _SWING)]
        setting = width, passage.language, names, swings, score.meters
        kept, drawn, notes = self._drawn if setting == self._setting else {}, {}, 0
        for frame, numbers in frames:
            if (notes := notes + len(numbers)) > MAX_NOTES:
                break
            row = passage.row(frame, numbers, ROW_TOP)
            earlier, data = kept.get(frame.start, (None, {}))
            if row != earlier:
                data = _row_data(analysis, passage, row, list(map(passage.note, numbers)), width)
            drawn[frame.start] = row, data
        self._setting, self._drawn = setting, drawn


def _spellings(score: Score) -> list[dict[str, Any]]:
    """From the beat of each change of key, how the twelve pitches from middle C are named."""
    changes = [(next(at).start, key) for key, at in groupby(score.sections, attrgetter("key"))]
    return [
        {
            "beat": float(beat),
            "names": [str(on_fifths(midi, key)).translate(_SIGNS) for midi in range(60, 72)],
        }
        for beat, key in changes or [(ZERO, None)]
    ]


def _faults(analysis: Analysis) -> list[Diagnostic]:
    """The errors that stop a gesture. A song with no notes is waiting for its first."""
    return [found for found in analysis.errors if found.code != "empty-song"]


def _notice(analysis: Analysis, bars_drawn: int) -> str:
    if refusal := analysis.refusal:
        return refusal.message
    if faults := _faults(analysis):
        first = faults[0]
        line = analysis.index.locate(first.primary.span.start)[0] + 1
        return f"Line {line}: {first.message} The roll can be edited once the song has no errors."
    if bars_drawn < analysis.bars.needed(analysis.score.end_of_sound):
        return (
            f"The song is too long to draw whole, so this is its first {count(bars_drawn, 'bar')}."
        )
    return "" if analysis.score.end_of_sound else "This song has no notes yet."


def _row_data(
    analysis: Analysis, passage: Passage, row: Row, notes: Sequence[Note], width: int
) -> RowData:
    """Draw a row as it is written, so that its notes lie on the grid. Its cursor has the swing."""
    straight = [_unswung(analysis, *pair) for pair in zip(notes, row.notes, strict=True)]
    stops = _swung_stops(analysis, passage, row)
    data = row_as_data(passage, row._replace(notes=straight, stops=stops), width)
    for fields, note, shown in zip(data["notes"], notes, straight, strict=True):
        fields["id"] = note_id(analysis.score.voices[shown.voice], note)
        fields["written"] = [shown.start, shown.end]
        fields["seconds"] = round(passage.clock.seconds(note.onset), 3)
    return {"key": digest(json.dumps(data)), **data}


def _unswung(analysis: Analysis, note: Note, shown: ShownNote) -> ShownNote:
    onset, end = written_beats(analysis, note)
    if (onset, end) == (note.onset, note.end):
        return shown
    bends = [
        [Point(onset + (beat - note.onset) * (end - onset) / note.duration, c) for beat, c in part]
        for part in shown.bends
    ]
    return shown._replace(start=float(onset), end=float(end), bends=bends)


def _swung_stops(analysis: Analysis, passage: Passage, row: Row) -> list[tuple[float, float]]:
    """A row's stops, and where it swings one on each half beat."""
    sections, frame = analysis.score.sections, row.frame
    stops = {beat: seconds for seconds, beat in row.stops}
    for bar in row.bars if sections else ():
        swing = sections[index_at(sections, bar.start, attrgetter("start"))].swing
        if swing == STRAIGHT:
            continue
        halves = range(ceil(2 * (bar.end - bar.start)))
        written = [Fraction(bar.start) + Fraction(half, 2) for half in halves]
        for drawn, heard in zip(written, swung(written, swing, analysis.bars), strict=True):
            if frame.start < drawn < frame.end:
                stops[float(drawn)] = passage.clock.seconds(heard)
    return list(zip(sorted(stops.values()), sorted(stops), strict=True))
