"""Finds the notes that one piece of text writes: in copies, repeats, phrases and followers."""

from collections.abc import Hashable, Iterator
from functools import cached_property
from typing import NamedTuple

from descant.language.parse import syntax
from descant.language.parse.nodes import voice_key
from descant.language.parse.plain_text import name_key
from descant.pull.except_lines import sung_notes
from descant.pull.layout import NoteLayout, WorkingNote, WorkingNotes, WorkingPlaying, during
from descant.score.time import Fraction
from descant.source.grouping import grouped


class Sounding(NamedTuple):
    """One time that a voice sings a note."""

    voice: str
    note: WorkingNote

    @property
    def key(self) -> tuple[str, int]:
        return self.voice, self.note.number

    @property
    def is_derived(self) -> bool:
        """Whether the voice has the note from another, which it follows."""
        laid = self.note.laid
        line = laid.line if laid else None
        return bool(line and type(line.statement) is syntax.Notes and voice_key(line) != self.voice)


class Soundings:
    """A text's notes as they are `written`, and as they are `sung` after its exceptions."""

    def __init__(self, layout: NoteLayout, voices: list[str]) -> None:
        """`voices` may have some that sing nothing in this text."""
        self.layout = layout
        silent: dict[str, list[WorkingNote]] = {voice: [] for voice in voices}
        self.written = silent | layout.notes
        self.sung = silent | sung_notes(layout)

    def as_written(self, sounding: Sounding) -> WorkingNote | None:
        """A note before any exception. None if an exception adds it."""
        return (
            None if sounding.note.is_added else self.written[sounding.voice][sounding.note.number]
        )

    def is_heard(self, sounding: Sounding) -> bool:
        return sounding.key in self._heard

    @cached_property
    def _heard(self) -> set[tuple[str, int]]:
        return {(voice, note.number) for voice, notes in self.sung.items() for note in notes}

    @cached_property
    def _all(self) -> list[Sounding]:
        return [Sounding(voice, note) for voice, notes in self.written.items() for note in notes]

    @cached_property
    def _by_item(self) -> dict[Hashable, list[Sounding]]:
        return grouped(self._all, lambda each: _item_of(each.note))

    @cached_property
    def _by_syllable(self) -> dict[Hashable, list[Sounding]]:
        return grouped(self._all, lambda each: _syllable_of(each.note))

    def of_note(self, written: Sounding) -> list[Sounding]:
        """A written note's soundings. A follower's are those of the same voice."""
        found = self._by_item[_item_of(written.note)]
        if written.note.laid and written.note.laid.cut_from:
            found = [at for at in found if _syllable_of(at.note) == _syllable_of(written.note)]
        if written.is_derived:
            return [each for each in found if each.voice == written.voice]
        return [each for each in found if not each.is_derived]

    def of_syllable(self, written: Sounding) -> list[Sounding]:
        """The notes that sing a written syllable, less those that have it by following."""
        found = self._by_syllable[_syllable_of(written.note)]
        if written.is_derived:
            return [each for each in found if each.voice == written.voice]
        return [each for each in found if not each.is_derived]

    def is_sung_to_other_words(self, written: WorkingNote) -> bool:
        """Whether a note has other words elsewhere, or its syllable serves other notes too."""
        item, syllable = _item_of(written), _syllable_of(written)
        return any(_syllable_of(each.note) != syllable for each in self._by_item[item]) or any(
            _item_of(each.note) != item for each in self._by_syllable[syllable]
        )

    def followers(self, written: Sounding, of_syllable: bool) -> list[Sounding]:
        """The notes that other voices make of a written one, or only those with its syllable."""
        note = written.note
        if written.is_derived or not note.laid:
            return []
        whole = note.laid.cut_from or note.laid
        return [
            each
            for each in self._by_item[_item_of(note)]
            if each.is_derived and each.note.home == note.home
            if (laid := each.note.laid) and laid.line is whole.line
            if each.note.onset < note.end and note.onset < each.note.end
            if not of_syllable or _syllable_of(each.note) == _syllable_of(note)
        ]

    def followers_as_sung(self, sung: Sounding, of_syllable: bool) -> list[Sounding]:
        """As `followers`, for a note with an exception: those that have its times as they sound."""
        onset, end = sung.note.onset, sung.note.end
        return [
            Sounding(voice, note)
            for voice in self.voices_following(sung.voice, onset)
            for note in during(self.sung[voice], onset, end)
            if (note.onset, note.end) == (onset, end)
            if not of_syllable or note.sings == sung.note.sings
        ]

    def voices_following(self, voice: str, onset: Fraction) -> Iterator[str]:
        """The voices that would follow a new note of a voice, through any voices between."""
        playing = self.layout.playing_at(onset)
        beat = onset - playing.start
        for other, part in playing.section.parts.items():
            bar = playing.bars.at(beat)
            if any(playing.bars.at(note.onset) == bar for note in part.notes):
                continue
            for window in part.windows:
                is_inside = (window.start is None or window.start <= beat) and (
                    window.end is None or beat < window.end
                )
                if is_inside and name_key(window.follow.model.text) == voice:
                    yield other
                    yield from self.voices_following(other, onset)
                    break

    def shifts_of_place(self, voice: str, beat: Fraction) -> list[Fraction]:
        """How many beats later each other sounding of a voice's place in the text comes."""
        playing = self.layout.playing_at(beat)
        if beat >= playing.end:
            return []
        in_original = beat - playing.start + _skipped(playing)
        shifts = {
            there - beat
            for each in self.layout.playings
            if each.section.layers[0] is playing.section.layers[0]
            if each.start <= (there := each.start + in_original - _skipped(each)) < each.end
        }
        bar = playing.bars.at(beat - playing.start)
        start, end = playing.bar_line(bar), playing.bar_line(bar + 1)
        notes = self.written[voice]
        in_bar = [note for note in during(notes, start, end) if note.home == playing.start]
        models = in_bar or _nearest(self.layout.notes_in(voice, playing), beat)
        if in_bar:
            others = self.of_note(Sounding(voice, in_bar[0]))
            shifts |= {at.note.onset - in_bar[0].onset for at in others if at.voice == voice}

        def is_alike(shift: Fraction) -> bool:
            there = self.layout.playing_at(beat + shift)
            found = during(notes, start + shift, end + shift)
            items = {_item_of(note) for note in found if note.home == there.start}
            if items != set(map(_item_of, in_bar)):
                return False
            others = self.layout.notes_in(voice, there)
            return _item_of(models[0]) in map(_item_of, others) if models else not others

        return sorted(filter(is_alike, shifts - {0}))


def _skipped(playing: WorkingPlaying) -> Fraction:
    """The beats of its original that a playing leaves out at its start."""
    original = playing.section
    while original.source:
        original = original.source
    return original.bars.start(playing.section.first_bar_in(original.written))


def _nearest(notes: WorkingNotes, beat: Fraction) -> WorkingNotes:
    return sorted(notes, key=lambda note: abs(note.onset - beat))[:1]


def _item_of(note: WorkingNote) -> Hashable:
    return note.laid and note.laid.span


def _syllable_of(note: WorkingNote) -> Hashable:
    """Where a note's syllable is written, or else the note, which would get one after its `=`."""
    return note.laid and (note.laid.syllable_span or note.laid.span)
