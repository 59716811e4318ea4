"""A stretch of a score that is to be drawn, and what each row of it holds."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from descant.pictures.backdrop import (
    CHORD_HEIGHT,
    SECTION_HEIGHT,
    Backdrop,
    ShownBar,
    bar_marks,
    grid,
)
from descant.pictures.lanes import Lanes, LaneVoice
from descant.pictures.notes import ShownNote, draw_notes, notes_between
from descant.pictures.shapes import Frame, Shape
from descant.pictures.tempos import TempoStrip
from descant.score.model import Point, Score
from descant.score.performance import performed
from descant.score.sung_curves import bends_of, sung_curves
from descant.score.time import Bars, index_at


class Row(NamedTuple):
    """All that a row shows. Two that are equal are drawn alike, and comparing costs far less."""

    frame: Frame
    bars: Sequence[ShownBar]
    notes: Sequence[ShownNote]
    headings: Sequence[Shape]
    tempos: Sequence[Shape]
    curves: Sequence[Shape]
    # Of the lanes under the grid.
    bottom: float
    # As a `CursorRow` has them.
    stops: Sequence[tuple[float, float]]

    def shapes(self, numbers: Sequence[int]) -> list[Shape]:
        """Draw it, with a number for each note."""
        marks = list(bar_marks(self.frame, self.bars))
        notes = draw_notes(self.frame, self.notes, numbers, marks)
        behind = *self.headings, *grid(self.frame, self.bars), *marks, *self.tempos
        return [*behind, *notes, *self.curves]


class Passage:
    def __init__(self, score: Score, bars: range, start: float, text: str) -> None:
        """Take some bars from beat `start`, which may lie inside the first of them.

        `text` is the song's, for its own spelling of lyrics and chords.
        """
        self.score, self.start, self.clock = score, start, score.clock()
        self.bars = list(_shown_bars(score.bars(), bars))
        self.language = score.voices[0].language if score.voices else "english"
        self.named_bars = [section.first_bar for section in score.sections if section.name]
        bends, self._lanes = _expression(score)
        self.notes, self.shown = notes_between(score.voices, bends, start, self.bars[-1].end, text)
        self._first_bar = bars.start
        self._backdrop, self._tempo_strip = Backdrop(score, text), TempoStrip(score)
        self._tempo_beats = [float(tempo.beat) for tempo in score.tempos]

    def numbers_by_row(self, edges: Sequence[float]) -> list[list[int]]:
        """Which of `notes` lie between each two beats. One across an edge is on both sides."""
        rows: list[list[int]] = [[] for _ in edges]
        for number, each in enumerate(self.shown):
            row = index_at(edges, each.start)
            rows[row].append(number)
            while (row := row + 1) < len(edges) and edges[row] < each.end - 1e-9:
                rows[row].append(number)
        return rows[:-1]

    def row(self, frame: Frame, numbers: Sequence[int], y: float) -> Row:
        """Fill a frame with these notes. The row starts at `y`, which decides the frame's top."""
        notes = [self.shown[number] for number in numbers]
        top = y + (SECTION_HEIGHT if self.named_bars else 0)
        tempos, above = self._tempo_strip.draw(frame, top)
        frame = frame._replace(top=top + above + (CHORD_HEIGHT if self.score.chords else 0))
        curves, below = self._lanes.draw(frame, sorted({each.voice for each in notes}))
        headings = [*self._backdrop.sections(frame, y), *self._backdrop.chords(frame)]
        bars = self.bars[frame.bars.start - self._first_bar : frame.bars.stop - self._first_bar]
        every = self._tempo_beats
        changes = every[bisect_right(every, frame.start) : bisect_left(every, frame.end)]
        stops = [self.stop(frame, beat, beat) for beat in (frame.start, *changes, frame.end)]
        return Row(frame, bars, notes, headings, tempos, curves, frame.bottom + below, stops)

    def stop(self, frame: Frame, heard: float, drawn: float) -> tuple[float, float]:
        """The second of one beat and the x of another, for a cursor."""
        return round(self.clock.seconds(heard), 3), round(frame.x(drawn), 1)


def _shown_bars(bars: Bars, shown: range) -> Iterator[ShownBar]:
    # Denominators are powers of two, so these sums are exact.
    start, before = float(bars.start(shown.start)), bars.meter(shown.start - 1)
    for bar in shown:
        meter = bars.meter(bar)
        end = start + 4 * meter.numerator / meter.denominator
        yield ShownBar(bar + 1, start, end, meter, meter != before)
        start, before = end, meter


def _expression(score: Score) -> tuple[list[Sequence[Point]], Lanes]:
    """Give each voice's bends, and the lanes of its other curves."""
    # A delay is too small to see, and the notes are drawn where they are written.
    voices = [
        voice._replace(
            notes=[n._replace(options=n.options._replace(delay=None)) for n in voice.notes]
        )
        if any(note.options.delay for note in voice.notes)
        else voice
        for voice in score.voices
    ]
    curves = [sung_curves(voice) for voice in performed(score._replace(voices=voices)).voices]
    clock = score.clock()
    bends: list[Sequence[Point]] = [
        bends_of(voice.notes, own["pitch"], clock) if "pitch" in own else ()
        for voice, own in zip(voices, curves, strict=True)
    ]
    return bends, Lanes(list(map(LaneVoice.of, voices, curves)), score.bars())
