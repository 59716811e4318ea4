"""Makes the items for slurs, and for fermatas that stand on a rest or on a note's last beats."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from operator import attrgetter

from descant.notate.bars import WrittenNote
from descant.notate.voices import TextNote
from descant.score.options import AT_THE_END, NoteOptions
from descant.score.pitch import Pitch
from descant.score.time import Fraction

# A start and an end.
Stretch = tuple[Fraction, Fraction]

_FERMATA = NoteOptions(fermata=True)


def stretches_in(every: Sequence[Stretch], start: Fraction, end: Fraction) -> Sequence[Stretch]:
    """Of some stretches in order, those that start from one beat up to another."""
    return every[bisect_left(every, (start,)) : bisect_left(every, (end,))]


def written_note(note: TextNote, pitch: Pitch, *, has_syllable: bool = False) -> WrittenNote:
    if note.is_slur:
        return WrittenNote(note.onset, note.end, f"~{pitch}", None, note.options)
    if not has_syllable:
        return WrittenNote(note.onset, note.end, pitch, None, note.options)
    word = note.word
    options = note.options._replace(language=word.marked_language or note.options.language)
    # On a note, one symbol in brackets would be sung as a word.
    if " " in word.phonemes:
        return WrittenNote(note.onset, note.end, pitch, f"{word.text}[{word.phonemes}]", options)
    options = options._replace(phonemes=word.phonemes or options.phonemes)
    return WrittenNote(note.onset, note.end, pitch, word.text, options)


def with_fermata_items(
    notes: Sequence[WrittenNote], held_rests: Sequence[Stretch] = ()
) -> Sequence[WrittenNote]:
    """Some notes with a `-{fermata}` for each that is held only at its end, and `r{fermata}`."""
    if not held_rests and not any(note.options.fermata_beats for note in notes):
        return notes
    rests = [WrittenNote(start, end, "r", None, _FERMATA) for start, end in held_rests]
    return sorted([*_pieces(notes), *rests], key=attrgetter("onset"))


def _pieces(notes: Sequence[WrittenNote]) -> Iterator[WrittenNote]:
    for note in notes:
        beats = note.options.fermata_beats
        if not beats or note.end - beats <= note.onset:
            yield note
            continue
        opening = note.options.without((*AT_THE_END, "fermata_beats"))
        yield note._replace(end=note.end - beats, options=opening)
        yield WrittenNote(note.end - beats, note.end, "-", None, note.options.only(AT_THE_END))
