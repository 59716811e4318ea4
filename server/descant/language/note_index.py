"""Finds a score's notes by where they, or their syllables, are written."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

from descant.score.columns import LazyNotes, SpanField
from descant.score.model import Note, Voice
from descant.source.text import Span


class VoiceNote(NamedTuple):
    """A note of the score, and the voice that sings it."""

    voice: Voice
    note: Note


class NoteIndex:
    """Each table is made when it is first needed."""

    def __init__(self, voices: Sequence[Voice]) -> None:
        self._voices = voices
        self._sorted: dict[tuple[int, SpanField], list[Note]] = {}

    def matching(self, field: SpanField, span: Span) -> Iterator[VoiceNote]:
        """The notes that have a span in one of their fields, voice by voice and in order."""
        for number, voice in enumerate(self._voices):
            if isinstance(voice.notes, LazyNotes):
                found = voice.notes.written_at(field, span)
            else:
                key = attrgetter(field)
                if (number, field) not in self._sorted:
                    self._sorted[number, field] = sorted(filter(key, voice.notes), key=key)
                notes = self._sorted[number, field]
                found = notes[
                    bisect_left(notes, span, key=key) : bisect_right(notes, span, key=key)
                ]
            yield from (VoiceNote(voice, note) for note in found)
