"""A stretch of a score that is to be drawn, and what each row of it holds."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from itertools import pairwise
from operator import attrgetter
from typing import NamedTuple

from descant.pictures import backdrop
from descant.pictures.backdrop import Backdrop, ShownBar, ShownChord, ShownSection
from descant.pictures.expression import performer_for
from descant.pictures.lanes import Lanes, RowLanes
from descant.pictures.notes import ShownNote, draw_notes, shown_notes
from descant.pictures.shapes import CursorRow, Frame, Shape
from descant.pictures.tempos import TempoStrip
from descant.score.columns import columns_of
from descant.score.model import Note, Score
from descant.score.time import Bars


class Row(NamedTuple):
    """All that a row shows. Two that are equal are drawn alike, and comparing costs far less."""

    frame: Frame
    # Where it starts, above its sections.
    y: float
    bars: Sequence[ShownBar]
    notes: Sequence[ShownNote]
    sections: Sequence[ShownSection]
    chords: Sequence[ShownChord]
    tempos: Sequence[Shape]
    lanes: RowLanes
    # The seconds and the beat of each place where the cursor changes its pace.
    stops: Sequence[tuple[float, float]]

    def draw(self, numbers: Sequence[int]) -> tuple[list[Shape], CursorRow]:
        """Draw it, with a number for each note."""
        frame = self.frame
        marks = list(backdrop.bar_marks(frame, self.bars))
        curves, bottom = self.lanes.draw(frame)
        shapes = [
            *backdrop.draw_sections(frame, self.sections, self.y),
            *backdrop.draw_chords(frame, self.chords),
            *backdrop.grid(frame, self.bars),
            *marks,
            *self.tempos,
            *draw_notes(frame, self.notes, numbers, marks),
            *curves,
        ]
        stops = [(round(seconds, 3), round(frame.x(beat), 1)) for seconds, beat in self.stops]
        return shapes, CursorRow(frame.top, bottom, stops)


class Passage:
    def __init__(self, score: Score, bars: range, start: float, text: str) -> None:
        """Take some bars from beat `start`, which may lie inside the first of them.

        `text` is the song's, for its own spelling of lyrics and chords.
        """
        self.score, self.start, self.clock = score, start, score.clock()
        self.bars = list(_shown_bars(score.bars(), bars))
        self.language = score.voices[0].language if score.voices else "english"
        self.named_bars = [section.first_bar for section in score.sections if section.name]
        # The notes that sound in it, by voice. A note's number is its place here.
        self.shown: list[ShownNote] = []
        # For each voice: its notes' numbers, and what to add to one for its index in the voice.
        self._voices: list[tuple[range, int]] = []
        performer, lanes = performer_for(tuple(score.tempos)), []
        for number, voice in enumerate(score.voices):
            columns = columns_of(voice.notes)
            bends, own_lanes = performer.expression(voice, columns)
            first = bisect_right(columns.ends, start + 1e-9)
            sounding = slice(first, bisect_left(columns.onsets, self.bars[-1].end))
            before = len(self.shown)
            self.shown += shown_notes(voice, number, columns, bends, text)[sounding]
            self._voices.append((range(before, len(self.shown)), first - before))
            lanes.append(own_lanes)
        self._first_bar, self._lanes = bars.start, Lanes(lanes, score.bars())
        self._backdrop, self._tempo_strip = Backdrop(score, text), TempoStrip(score)
        self._tempo_beats = [float(tempo.beat) for tempo in score.tempos]

    def note(self, number: int) -> Note:
        voice = self.shown[number].voice
        return self.score.voices[voice].notes[number + self._voices[voice][1]]

    def numbers_by_row(self, edges: Sequence[float]) -> list[list[int]]:
        """The notes that lie between each two beats. One across an edge is on both sides."""
        starts, ends = (list(map(attrgetter(edge), self.shown)) for edge in ("start", "end"))
        rows: list[list[int]] = [[] for _ in edges[1:]]
        for own, _ in self._voices:
            for row, (start, end) in zip(rows, pairwise(edges), strict=True) if own else ():
                first = bisect_right(ends, start + 1e-9, own.start, own.stop)
                row += range(first, bisect_left(starts, end, first, own.stop))
        return rows

    def row(self, frame: Frame, numbers: Sequence[int], y: float) -> Row:
        """Fill a frame with these notes. The row starts at `y`, which decides the frame's top."""
        notes = [self.shown[number] for number in numbers]
        top = y + (backdrop.SECTION_HEIGHT if self.named_bars else 0)
        tempos, above = self._tempo_strip.draw(frame, top)
        top += above + (backdrop.CHORD_HEIGHT if self.score.chords else 0)
        every = self._tempo_beats
        changes = every[bisect_right(every, frame.start) : bisect_left(every, frame.end)]
        return Row(
            frame._replace(top=top),
            y,
            self.bars[frame.bars.start - self._first_bar : frame.bars.stop - self._first_bar],
            notes,
            self._backdrop.sections_in(frame),
            self._backdrop.chords_in(frame),
            tempos,
            self._lanes.under(frame, sorted({each.voice for each in notes})),
            [(self.clock.seconds(beat), beat) for beat in (frame.start, *changes, frame.end)],
        )


def _shown_bars(bars: Bars, shown: range) -> Iterator[ShownBar]:
    # Denominators are powers of two, so these sums are exact.
    start, before = float(bars.start(shown.start)), bars.meter(shown.start - 1)
    for bar in shown:
        meter = bars.meter(bar)
        end = start + 4 * meter.numerator / meter.denominator
        yield ShownBar(bar + 1, start, end, meter, meter != before)
        start, before = end, meter
