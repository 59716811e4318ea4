"""Changes to the lines that write the notes, and what those lines give once they are made."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from enum import Enum
from itertools import groupby
from typing import NamedTuple

from descant.language.parse import syntax
from descant.language.parse.plain_text import name_key
from descant.language.parse.syntax import SyllableKind
from descant.notate.typed import Typed
from descant.pull.spelling import word_heads
from descant.pull.sung import sound_alike
from descant.pull.tones import Tone, by_onset


class Note:
    """One note of one voice. It is not written if it is added, and not wanted if it is removed."""

    def __init__(
        self, voice: str, written: Tone | None, wanted: Tone | None, sung: Tone | None
    ) -> None:
        self.voice = voice
        self.written = written
        self.wanted = wanted
        self.tones = [tone for tone in (written, wanted) if tone]
        self.tone = self.tones[0]
        # Whether this pull changes it. An earlier exception is no reason to edit its source.
        self.is_touched = not sound_alike(sung, wanted)
        # The added notes beside it, which are taken to be shared as it is.
        self.additions: list[Note] = []
        # For an added note: the neighbour that has it among its additions.
        self.anchor: Note | None = None
        # For an added note: its neighbour's `lyrics:` line serves voices that lack it.
        self.needs_own_word = False

    @property
    def is_derived(self) -> bool:
        """Whether it is written for another voice, which this one follows."""
        line = self.written and self.written.laid and self.written.laid.line
        writer = line.statement if line else None
        return isinstance(writer, syntax.Notes) and name_key(writer.voice.text) != self.voice

    @property
    def is_retimed(self) -> bool:
        if self.written is None or self.wanted is None:
            return True
        return (self.written.onset, self.written.end) != (self.wanted.onset, self.wanted.end)


class Field(Enum):
    PITCH = "pitch"
    WORD = "word"
    # When a note starts and ends, and whether it is there at all.
    RHYTHM = "rhythm"
    # Bars in which no written note is left, so that a line can state them whole.
    BARS = "bars"


class Revision(NamedTuple):
    """A change to the text, and the notes that it must reach. It is made whole or not at all."""

    field: Field
    notes: tuple[Note, ...]


def notes_of(
    voice: str, written: Sequence[Tone], sung: Sequence[Tone], goal: Sequence[Tone]
) -> list[Note]:
    """In order of time. The three lists are matched by their tones' numbers."""
    before, wanted = ({tone.number: tone for tone in tones} for tones in (sung, goal))
    notes = [
        Note(voice, tone, wanted.get(tone.number), before.get(tone.number)) for tone in written
    ]
    notes += [Note(voice, None, tone, before.get(tone.number)) for tone in goal if tone.is_added]
    return sorted(notes, key=lambda note: note.tone.onset)


def _fields_by_note(revisions: Iterable[Revision]) -> dict[Note, set[Field]]:
    fields: dict[Note, set[Field]] = {}
    for field, notes in revisions:
        for note in notes:
            fields.setdefault(note, set()).add(field)
    return fields


def with_whole_words(
    voices: Mapping[str, Sequence[Note]], revisions: Sequence[Revision]
) -> list[Revision]:
    """Less those that would change one part of a word, and leave another to an exception."""
    fields = _fields_by_note(revisions)
    if not any(revision.field is Field.WORD for revision in revisions):
        return list(revisions)
    held_back = {
        note
        for notes in voices.values()
        for word in _words(notes)
        if any(_has_word_left_over(each, fields.get(each, set())) for each in word)
        for note in word
    }
    return [
        revision
        for revision in revisions
        if revision.field is not Field.WORD or held_back.isdisjoint(revision.notes)
    ]


def _words(notes: Sequence[Note]) -> Iterator[list[Note]]:
    """The notes of each word as it is written, and of each as it is wanted."""
    written = [(note, note.written) for note in notes if note.written]
    wanted = [(note, note.wanted) for note in notes if note.wanted]
    for side in (written, sorted(wanted, key=lambda pair: pair[1].onset)):
        heads = word_heads([tone for _, tone in side])
        for _, word in groupby(zip(heads, side, strict=True), lambda pair: pair[0]):
            yield [note for _, (note, tone) in word if tone.token.kind is not SyllableKind.VOWEL_ON]


def _has_word_left_over(note: Note, fields: set[Field]) -> bool:
    if note.written and note.wanted:
        return note.written.token != note.wanted.token and Field.WORD not in fields
    return fields.isdisjoint((Field.RHYTHM, Field.BARS))


def revised(
    voices: Mapping[str, Sequence[Note]], revisions: Sequence[Revision]
) -> dict[str, list[Tone]]:
    """The notes that the text is to write, before its exceptions, with these revisions made."""
    fields = _fields_by_note(revisions)
    # A note that an exception removes has its syllable changed along with the others.
    words = {
        note: _new_word(revision)
        for revision in revisions
        if revision.field is Field.WORD
        for note in revision.notes
        if not note.wanted
    }
    found = {}
    for voice, notes in voices.items():
        tones = (_revised(note, fields.get(note, set()), words.get(note)) for note in notes)
        found[voice] = by_onset(filter(None, tones))
    return found


def _new_word(revision: Revision) -> Typed | None:
    return next(note.wanted.word for note in revision.notes if note.wanted)


def _revised(note: Note, fields: set[Field], unsung_word: Typed | None) -> Tone | None:
    tone, wanted = note.tone, note.wanted
    is_retimed = not fields.isdisjoint((Field.RHYTHM, Field.BARS))
    if wanted is None:
        # Nobody hears its pitch, so that may change with its source's.
        return None if is_retimed else tone._replace(word=unsung_word or tone.word, follows=True)
    if note.written is None:
        follows = Field.RHYTHM in fields and note.anchor is not None and note.anchor.is_derived
        attached = wanted.attached or note.needs_own_word
        return (
            wanted._replace(changed=True, attached=attached, follows=follows)
            if is_retimed
            else None
        )
    if tone.pitch != wanted.pitch and note.is_derived:
        tone = tone._replace(follows=True)
    elif Field.PITCH in fields:
        tone = tone._replace(pitch=wanted.pitch)
    if Field.WORD in fields:
        tone = tone._replace(word=wanted.word, changed=True)
    if is_retimed:
        tone = tone._replace(onset=wanted.onset, end=wanted.end, home=wanted.home, changed=True)
    return tone
