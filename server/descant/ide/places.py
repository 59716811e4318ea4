"""Which text sounds when."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from descant.language.analysis import Analysis
from descant.score.model import Note, Score
from descant.score.time import ZERO, Fraction
from descant.source.text import Span


class Place(NamedTuple):
    span: Span
    beat: Fraction
    # For a note or its syllable, the note's number among those given.
    note: int | None = None


def places_of(score: Score, notes: Iterable[Note]) -> Iterator[Place]:
    """Text that is sung again has a place for each time. A note comes before its syllable."""
    for number, note in enumerate(notes):
        yield Place(note.span, note.onset, number)
        if note.lyric_span:
            yield Place(note.lyric_span, note.onset, number)
    yield from (Place(change.span, change.onset) for change in score.chords)
    yield from (Place(section.span, section.start) for section in score.sections if section.name)


def beat_at(song: Analysis, offset: int) -> Fraction:
    """When what the cursor is on, or the nearest thing on its line, first sounds."""
    line = song.index.locate(offset)[0]
    first, last = song.index.starts[line], song.index.ends[line]
    notes = (note for voice in song.score.voices for note in voice.notes)
    places = [each for each in places_of(song.score, notes) if first <= each.span.start <= last]
    if not places:
        section = song.section_at(offset)
        is_headed = section is not song.sections[0]
        return section.playings[0].start if is_headed and section.playings else ZERO
    starts = [each.span.start for each in places]
    chosen = max((start for start in starts if start <= offset), default=min(starts))
    return min(each.beat for each in places if each.span.start == chosen)
