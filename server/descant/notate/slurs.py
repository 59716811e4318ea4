"""Chooses the held vowels that are written as slurs, `~A4`, and not as a `_` among the words."""

from collections.abc import Iterator, Sequence
from operator import attrgetter

from descant.notate.voices import TextNote, TextVoice
from descant.score.imported import SectionMark
from descant.score.model import NO_WORDS
from descant.score.time import Bars, Fraction, index_at

# So many notes before or after one tell that it is the same place in the tune.
_CONTEXT = 6


def with_slurs(
    voices: Sequence[TextVoice], bars: Bars, sections: Sequence[SectionMark]
) -> list[TextVoice]:
    """Slur the held vowels that the file slurs, unless another verse has a syllable there.

    A slur belongs to the tune, so where verses differ it would keep them from being copies. In a
    choir's score every melisma is one, which lets the voices share their words.
    """
    # Only a score spells its pitches.
    is_choir = sum(voice.has_words and bool(voice.notes[0].played.spelling) for voice in voices) > 1
    if not is_choir and not any(note.played.is_slurred for v in voices for note in v.notes):
        return list(voices)
    slurred: set[tuple[Fraction, Fraction]] = set()
    contested: set[tuple[Fraction, Fraction]] = set()
    for voice in voices:
        places = list(_places(voice.notes, bars, sorted(sections, key=attrgetter("bar"))))
        pairs = list(zip(voice.notes, places, strict=True))
        sung = {place for note, own in pairs if not _holds(note) for place in own}
        marked = {place for note, own in pairs if note.played.is_slurred for place in own}
        for note, own in pairs:
            if _holds(note) and not sung.isdisjoint(own):
                contested.add((note.onset, note.end))
            elif _holds(note) and (is_choir or note.played.is_slurred or marked.intersection(own)):
                slurred.add((note.onset, note.end))
    # Voices that move together agree, so that one can follow another.
    return [_slurred(voice, slurred - contested) for voice in voices]


def _holds(note: TextNote) -> bool:
    return note.word.is_hold


def _places(
    notes: Sequence[TextNote], bars: Bars, sections: Sequence[SectionMark]
) -> Iterator[list[object]]:
    """For each note, what it has in common with itself in another verse, at any pitch."""
    steps = [
        (note.pitch - before.pitch, (note.onset - before.onset).as_integer_ratio())
        for before, note in zip([*notes[:1], *notes], notes, strict=False)
    ]
    for index, note in enumerate(notes):
        beat = bars.place(note.onset).as_integer_ratio()
        places: list[object] = [
            (beat, index - start, *steps[start : start + _CONTEXT])
            for start in (index - _CONTEXT + 1, index)
            if 0 < start <= len(steps) - _CONTEXT
        ]
        if sections:
            bar = bars.at(note.onset)
            mark = sections[index_at(sections, bar, attrgetter("bar"))]
            places.append((mark.repeats or mark.name or mark.bar, bar - mark.bar, beat))
        yield places


def _slurred(voice: TextVoice, times: set[tuple[Fraction, Fraction]]) -> TextVoice:
    notes = [
        note._replace(is_slur=True) if _holds(note) and (note.onset, note.end) in times else note
        for note in voice.notes
    ]
    has_words = any(note.word.text != NO_WORDS and not note.is_slur for note in notes)
    return voice._replace(notes=notes, has_words=has_words)
