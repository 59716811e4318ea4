"""When a place in the text sounds: in its section's bars, or on a beat of the song."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator
from operator import attrgetter
from typing import NamedTuple

from descant.language.analysis import Analysis
from descant.language.notes import VoiceNote
from descant.language.parse.syntax import Line
from descant.score.model import Note, Score
from descant.score.time import ZERO, Bars, Fraction
from descant.source.text import Span


class Moment(NamedTuple):
    """A time in a section, counted from 0 at its first downbeat."""

    beat: Fraction
    bar: int
    into_bar: Fraction
    left_in_bar: Fraction

    @staticmethod
    def at(beat: Fraction, bars: Bars) -> "Moment":
        bar = bars.at(beat)
        return Moment(beat, bar, beat - bars.start(bar), bars.start(bar + 1) - beat)


def moment_after(analysis: Analysis, line: Line, items: int) -> Moment | None:
    """Where a line stands after its first items. None in a pickup, or after something unread."""
    beat = analysis.timed(line).beat_after(items)
    return None if beat is None else Moment.at(beat, analysis.section_at(line.offset).bars)


class SoundingText(NamedTuple):
    span: Span
    beat: Fraction
    # For a note or its syllable, the note's number among those given.
    note: int | None = None


def sounding_texts(score: Score, notes: Iterable[Note]) -> Iterator[SoundingText]:
    """Each note, syllable, chord and heading, once for each time that it sounds.

    A note comes before its syllable, unless the syllable is all that its own section writes of it.
    """
    headings = sorted({each.span.start for each in score.sections})
    for number, note in enumerate(notes):
        spans = [note.span, note.lyric_span] if note.lyric_span else [note.span]
        if bisect_right(headings, spans[-1].start) > bisect_right(headings, spans[0].start):
            spans.reverse()
        yield from (SoundingText(span, note.onset, number) for span in spans)
    yield from (SoundingText(change.span, change.onset) for change in score.chords)
    yield from (SoundingText(each.span, each.start) for each in score.sections if each.name)


def sounding_at(analysis: Analysis, offset: int) -> tuple[Fraction | None, list[VoiceNote]]:
    """When what the cursor is on, or the nearest thing on its line, first sounds.

    For a note or a syllable, every note that sings it is given too, the earliest first.
    """
    line = analysis.index.locate(offset)[0]
    places = range(analysis.index.starts[line], analysis.index.ends[line] + 1)
    notes = [
        VoiceNote(voice, note)
        for voice in analysis.score.voices
        for note in voice.notes
        if note.span.start in places or (note.lyric_span and note.lyric_span.start in places)
    ]
    texts = sounding_texts(analysis.score, (each.note for each in notes))
    on_line = [each for each in texts if each.span.start in places]
    if not on_line:
        return None, []
    starts = [each.span.start for each in on_line]
    chosen = max((start for start in starts if start <= offset), default=min(starts))
    found = sorted((each for each in on_line if each.span.start == chosen), key=attrgetter("beat"))
    return found[0].beat, [notes[each.note] for each in found if each.note is not None]


def beat_at(analysis: Analysis, offset: int) -> Fraction:
    """When what the cursor is on first sounds, or else its section."""
    beat, _ = sounding_at(analysis, offset)
    if beat is not None:
        return beat
    section = analysis.section_at(offset)
    is_headed = section is not analysis.sections[0]
    return section.playings[0].start if is_headed and section.playings else ZERO
