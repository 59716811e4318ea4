"""Finds a score's notes by where they, or their syllables, are written."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from descant.score.columns import LazyNotes, SpanField
from descant.score.model import Note, Voice
from descant.source.text import Span


class VoiceNote(NamedTuple):
    """A note of the score, and the voice that sings it."""

    voice: Voice
    note: Note


class NoteIndex:
    """The notes of some voices, by span. Each table is made when it is first needed."""

    def __init__(self, voices: Sequence[Voice]) -> None:
        self._voices = voices
        self._tables: dict[tuple[int, SpanField], dict[Span, list[Note]]] = {}

    def matching(self, field: SpanField, span: Span) -> Iterator[VoiceNote]:
        """The notes that have a span in one of their fields, voice by voice and in order."""
        for number, voice in enumerate(self._voices):
            if isinstance(voice.notes, LazyNotes):
                found = voice.notes.written_at(field, span)
            else:
                if (number, field) not in self._tables:
                    table = self._tables[number, field] = {}
                    for note in voice.notes:
                        table.setdefault(getattr(note, field), []).append(note)
                found = self._tables[number, field].get(span, [])
            yield from (VoiceNote(voice, note) for note in found)
