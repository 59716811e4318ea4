"""When a place in the text sounds: in its section's bars, or on a beat of the song."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from descant.language.analysis import Analysis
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

    A note comes before its syllable.
    """
    for number, note in enumerate(notes):
        yield SoundingText(note.span, note.onset, number)
        if note.lyric_span:
            yield SoundingText(note.lyric_span, note.onset, number)
    yield from (SoundingText(change.span, change.onset) for change in score.chords)
    yield from (SoundingText(each.span, each.start) for each in score.sections if each.name)


def beat_at(analysis: Analysis, offset: int) -> Fraction:
    """When what the cursor is on, or the nearest thing on its line, first sounds."""
    line = analysis.index.locate(offset)[0]
    first, last = analysis.index.starts[line], analysis.index.ends[line]
    notes = (note for voice in analysis.score.voices for note in voice.notes)
    texts = sounding_texts(analysis.score, notes)
    on_line = [each for each in texts if first <= each.span.start <= last]
    if not on_line:
        section = analysis.section_at(offset)
        is_headed = section is not analysis.sections[0]
        return section.playings[0].start if is_headed and section.playings else ZERO
    starts = [each.span.start for each in on_line]
    chosen = max((start for start in starts if start <= offset), default=min(starts))
    return min(each.beat for each in on_line if each.span.start == chosen)
