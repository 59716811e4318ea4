"""Finds where a written note or syllable is sung, and writes `except` lines for those places."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property, partial
from typing import TYPE_CHECKING, NamedTuple

from descant.language.notes import LaidNote, VoiceNote, with_ties_joined
from descant.language.parse.nodes import position_text
from descant.language.parse.plain_text import name_key
from descant.language.sections import AnalysedSection, SungParts
from descant.source.grouping import grouped
from descant.source.text import Edit, Span

if TYPE_CHECKING:
    from descant.language.analysis import Analysis


class Singing(NamedTuple):
    """One note of a voice in a section, before any exception."""

    section: AnalysedSection
    voice: str
    notes: Sequence[LaidNote]
    place: int

    @property
    def note(self) -> LaidNote:
        return self.notes[self.place]

    def exception(self, change: str) -> tuple[AnalysedSection, str]:
        position = position_text(self.note.onset, self.section.bars)
        return self.section, f"except {self.voice}{position}: {change}"


class Singings:
    """Looks into each section of one analysis only once."""

    def __init__(self, analysis: Analysis) -> None:
        self.analysis = analysis
        # With a method here, the whole analysis would wait for the collector of cycles.
        self._by_span = cache(partial(_indexed, cache(_first_playing)))

    def of(self, sung: Iterable[VoiceNote], span: Span) -> list[Singing]:
        """The notes with a span, or whose syllable has it, in the sections and voices of `sung`."""
        places = dict.fromkeys((self.analysis.section_of(note), voice.name) for voice, note in sung)
        return [each for place in places for each in self._by_span(*place).get(span, ())]

    def has_exception(self, section: AnalysedSection, written: Span) -> bool:
        """Whether an `except` line of a section changes a written note, in any voice."""
        return (section, written) in self._excepted

    @cached_property
    def _excepted(self) -> set[tuple[AnalysedSection, Span | None]]:
        score = self.analysis.score
        return {
            (self.analysis.section_of(note), note.replaces.span)
            for voice in (score.voices if score.has_exceptions else ())
            for note in voice.notes
            if note.replaces
        }

    def added(self, rows: Iterable[tuple[AnalysedSection, str]]) -> tuple[Edit, ...]:
        """Put lines at the end of their sections."""
        newline = self.analysis.index.newline
        return tuple(
            Edit.insert(section.extent.end, "".join(newline + text for _, text in own))
            for section, own in grouped(rows, lambda row: row[0]).items()
        )


def _indexed(
    parts_of: Callable[[AnalysedSection], SungParts], section: AnalysedSection, voice: str
) -> dict[Span | None, list[Singing]]:
    notes = with_ties_joined(parts_of(section).notes.get(name_key(voice), ()))
    singings = [Singing(section, voice, notes, place) for place in range(len(notes))]
    by_syllable = grouped(singings, lambda each: each.note.syllable_span)
    return by_syllable | grouped(singings, lambda each: each.note.span)


def _first_playing(section: AnalysedSection) -> SungParts:
    return section.sung_parts(1)
