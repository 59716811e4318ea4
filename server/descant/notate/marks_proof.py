"""Checks that a written song has the marks that it was meant to, and no warning for them."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cache
from operator import attrgetter
from typing import NamedTuple

from descant.notate.dynamics import dynamics_at
from descant.notate.mark_rows import MarkWriter
from descant.notate.marks import DYNAMICS, ON_NOTES, ON_RESTS, SLURS, SWING, SongMarks
from descant.notate.note_marks import ORNAMENTS
from descant.notate.voices import TextNote, TextVoice
from descant.score.breath_timing import without_breaths
from descant.score.imported import DynamicMark
from descant.score.model import Note, Origin, Score
from descant.score.swing import STRAIGHT, swung
from descant.score.time import Bars, Fraction
from descant.source.diagnostics import Diagnostic

_KIND_OF_WARNING = {
    "aimless-hairpin": DYNAMICS,
    "dynamics-fit": DYNAMICS,
    "swing-in-threes": SWING,
    "idle-mark": ON_NOTES,
}


class LostMark(NamedTuple):
    kind: str
    # Where the text first goes wrong, if that is known.
    beat: Fraction | None = None


def as_swung(
    voice: TextVoice, built: Sequence[Note], marks: SongMarks, bars: Bars
) -> Sequence[TextNote]:
    """A voice's notes at the times that their swing is to give them.

    `built` says which are pickups, as those swing with the section that they lead to.
    """
    if len(marks.swing_bars) == 1 and marks.swing_in(0) == STRAIGHT:
        return voice.notes
    edges = [edge for note in voice.notes for edge in (note.onset, note.end)]

    @cache
    def moved(share: Fraction) -> list[Fraction]:
        return swung(edges, share, bars)

    notes: list[TextNote] = []
    for index, (note, ours) in enumerate(zip(voice.notes, built, strict=True)):
        bar = bars.at(ours.beat_in_section)
        onset = moved(marks.swing_in(bar))[2 * index]
        end = moved(marks.swing_in(max(bar, bars.needed(note.end) - 1)))[2 * index + 1]
        if notes and notes[-1].end > onset:
            notes[-1] = notes[-1]._replace(end=onset)
        notes.append(note._replace(onset=onset, end=end))
    return notes


def lost_marks(
    score: Score, diagnostics: Sequence[Diagnostic], written: MarkWriter
) -> Iterator[LostMark]:
    """Yield the faults in the marks of a song whose notes are right."""
    marks, bars = written.marks, written.marks.bars

    def played(beat: Fraction) -> Fraction:
        return swung([beat], marks.swing_in(bars.at(beat)), bars)[0]

    for section in score.sections:
        if section.swing != marks.swing_in(section.first_bar):
            yield LostMark(SWING, section.start)
    built = {voice.name: voice for voice in score.voices}
    held = [(played(start), played(end)) for start, end in written.held_rests]
    for voice in marks.voices:
        notes = without_breaths(built[voice.name].notes)
        yield from _on_notes(notes, voice.notes)
        held += [(note.held_from, note.end) for note in notes if note.options.fermata]
        wanted = [
            DynamicMark(played(beat), mark) for beat, mark in written.dynamics.get(voice.name, ())
        ]
        if wanted or built[voice.name].dynamics:
            ours = [DynamicMark(beat, mark) for beat, mark, _ in built[voice.name].dynamics]
            yield from _in_dynamics(notes, ours, wanted)
    yield from _in_holds(score.fermatas, held)
    yield from (
        LostMark(_KIND_OF_WARNING[each.code])
        for each in diagnostics
        if each.code in _KIND_OF_WARNING
    )


def _on_notes(built: Sequence[Note], wanted: Sequence[TextNote]) -> Iterator[LostMark]:
    ornaments = attrgetter(*ORNAMENTS, "fermata_beats")
    for ours, note in zip(built, wanted, strict=True):
        if (ours.origin is Origin.SLURRED) != note.is_slur:
            yield LostMark(SLURS, note.onset)
        if ours.options is not note.options and ornaments(ours.options) != ornaments(note.options):
            yield LostMark(ON_NOTES, note.onset)


def _in_dynamics(
    notes: Sequence[Note], built: Sequence[DynamicMark], wanted: Sequence[DynamicMark]
) -> Iterator[LostMark]:
    """Compare dynamics wherever a note starts, or either changes while one sounds."""
    beats = {note.onset for note in notes}
    for beat, _ in (*built, *wanted):
        index = bisect_right(notes, beat, key=attrgetter("onset"))
        if index and beat < notes[index - 1].end:
            beats.add(beat)
    times = sorted(beats)
    pairs = zip(times, dynamics_at(built, times), dynamics_at(wanted, times), strict=True)
    yield from (LostMark(DYNAMICS, beat) for beat, ours, theirs in pairs if ours != theirs)


def _in_holds(
    built: Sequence[tuple[Fraction, Fraction]], wanted: Sequence[tuple[Fraction, Fraction]]
) -> Iterator[LostMark]:
    """Each wanted stretch must be held, and each hold start and end with a wanted one."""
    for start, end in wanted:
        index = bisect_right(built, start, key=lambda stretch: stretch[0])
        if not index or built[index - 1][1] < end:
            yield LostMark(ON_RESTS, start)
    starts, ends = {start for start, _ in wanted}, {end for _, end in wanted}
    yield from (
        LostMark(ON_RESTS, start) for start, end in built if start not in starts or end not in ends
    )
