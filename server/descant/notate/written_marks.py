"""Makes the items for slurs, and for marks that stand on a rest or on a note's last beats."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from operator import attrgetter

from descant.notate.bars import WrittenNote
from descant.notate.voices import TextNote
from descant.score.options import AT_THE_END, NO_OPTIONS, NoteOptions
from descant.score.pitch import Pitch
from descant.score.time import Bars, Fraction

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


def with_marked_tails(
    notes: Sequence[WrittenNote], bars: Bars, held_rests: Sequence[Stretch] = ()
) -> Sequence[WrittenNote]:
    """Some notes with an `r{fermata}` for each held rest, and with marks on the ties they end."""
    if not held_rests and all(note.options is NO_OPTIONS for note in notes):
        return notes
    rests = [WrittenNote(start, end, "r", None, _FERMATA) for start, end in held_rests]
    pieces = (piece for note in notes for piece in _pieces(note, bars))
    return sorted([*pieces, *rests], key=attrgetter("onset"))


def _pieces(note: WrittenNote, bars: Bars) -> Iterator[WrittenNote]:
    """A note, and then a `-` for its last beats if a fermata, a breath or a fall is for those."""
    options, tail = note.options, note.onset
    moved = ["fall", "breath"]
    if options.fermata_beats:
        tail, moved = note.end - options.fermata_beats, [*AT_THE_END, "fermata_beats"]
    elif options.fall or options.breath:
        tail = bars.start(bars.needed(note.end) - 1)
    if tail <= note.onset:
        yield note
        return
    yield note._replace(end=tail, options=options.without(moved))
    yield WrittenNote(tail, note.end, "-", None, options.only(moved))
