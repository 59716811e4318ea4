"""A song's notes as they are sung, each with the text that makes it."""

from collections.abc import Container, Iterable, Iterator, Sequence
from functools import cached_property
from typing import NamedTuple

from descant.edit.proof import refuse_new_errors
from descant.language.analysis import Analysis, analyse
from descant.language.notes import LaidNote, with_ties_joined
from descant.language.option_values import states
from descant.language.parse.nodes import voice_key
from descant.language.parse.plain_text import name_key
from descant.language.parse.syntax import Line
from descant.language.sections import AnalysedSection
from descant.score.breath_timing import without_breaths
from descant.score.model import Note, Section, notes_of_section
from descant.score.time import Fraction
from descant.source.diagnostics import DescantError
from descant.source.text import Edit, apply_edits

# A voice, a playing's number and a note's place in it. No edit of expression changes these.
NoteKey = tuple[str, int, int]


class Playing(NamedTuple):
    """One time that a section is played."""

    # Among all the song's, from 0, and among its section's, from 1.
    number: int
    time: int
    section: AnalysedSection
    played: Section


class Origins(NamedTuple):
    """One note after its section's exceptions, and before them unless one adds it."""

    laid: LaidNote
    written: LaidNote | None
    # The `except` line that names it, and which of that line's notes it is.
    exception: tuple[Line, int] | None = None


class SungNote(NamedTuple):
    key: NoteKey
    playing: Playing
    note: Note
    laid: LaidNote
    written: LaidNote | None
    exception: tuple[Line, int] | None

    @property
    def voice(self) -> str:
        return self.key[0]

    @property
    def beat(self) -> Fraction:
        """The beat of the song on which it is written, before any swing."""
        return self.playing.played.start + self.laid.onset

    @property
    def end(self) -> Fraction:
        return self.playing.played.start + self.laid.end

    @property
    def model(self) -> str | None:
        """The voice that has it written, if its own only follows."""
        writer = voice_key(self.laid.line)
        return writer if writer != self.voice else None

    def takes_expression_of(self, singers: Container[tuple[str, int]]) -> bool:
        """Whether it follows, with `{expression}`, one of some voices, each in a playing."""
        parts, lenders = self.playing.section.parts, [self.voice]
        for voice in lenders if self.model else ():
            for window in parts[voice].windows if voice in parts else ():
                model, options = name_key(window.follow.model.text), window.follow.options
                if options and states(options, "expression") and model not in lenders:
                    lenders.append(model)
        return any((lender, self.playing.number) in singers for lender in lenders[1:])


class SungSong:
    """A song with no errors. Each playing's notes are listed when they are first asked for."""

    def __init__(self, analysis: Analysis) -> None:
        self.analysis = analysis
        self.voices = {name_key(voice.name): voice for voice in analysis.score.voices}
        turns = (
            (time, section, played)
            for section in analysis.played_sections
            for time, played in enumerate(section.playings, 1)
        )
        self.playings = [Playing(number, *turn) for number, turn in enumerate(turns)]
        self._by_playing: dict[int, dict[str, list[SungNote]]] = {}

    @property
    def text(self) -> str:
        return self.analysis.index.text

    def edited(self, edits: Iterable[Edit]) -> "SungSong":
        """The song after some edits. Raises DescantError if they bring an error."""
        text = apply_edits(self.text, edits)
        if text == self.text:
            return self
        analysis = analyse(text, self.analysis.score.title)
        refuse_new_errors(self.analysis, analysis)
        return SungSong(analysis)

    def notes_in(self, number: int) -> dict[str, list[SungNote]]:
        """The notes of one playing, for each voice that sings in it."""
        if number not in self._by_playing:
            self._by_playing[number] = dict(self._listed(self.playings[number]))
        return self._by_playing[number]

    @cached_property
    def notes(self) -> dict[str, list[SungNote]]:
        """Each voice's notes through the whole song."""
        found: dict[str, list[SungNote]] = {voice: [] for voice in self.voices}
        for playing in self.playings:
            for voice, notes in self.notes_in(playing.number).items():
                found[voice] += notes
        return found

    def every_note(self) -> Iterator[SungNote]:
        return (note for notes in self.notes.values() for note in notes)

    def note_at(self, key: NoteKey) -> SungNote:
        voice, playing, place = key
        return self.notes_in(playing)[voice][place]

    def name_of(self, voice: str) -> str:
        return self.voices[voice].name

    @cached_property
    def _without_breaths(self) -> dict[str, list[Note]]:
        return {key: without_breaths(voice.notes) for key, voice in self.voices.items()}

    def _listed(self, playing: Playing) -> Iterator[tuple[str, list[SungNote]]]:
        section, time = playing.section, playing.time
        parts = section.sung_parts(time).notes
        carried = self.analysis.carried_notes.get((section, time), {})
        excepted = {
            voice: lines for turn, voice, lines in section.exceptions_by_turn() if turn == time
        }
        for key, voice in self.voices.items():
            notes = notes_of_section(self._without_breaths[key], playing.played)
            if not notes:
                continue
            whole = with_ties_joined([*carried.get(key, ()), *parts.get(key, ())])
            origins = _origins(section, [at for at in whole if at.pitch], excepted.get(key, ()))
            if len(origins) != len(notes):
                raise DescantError(
                    f"the notes of `{voice.name}` in [{section.written.name}] can't be traced to "
                    "their text"
                )
            yield (
                key,
                [
                    SungNote((key, playing.number, place), playing, note, *origin)
                    for place, (note, origin) in enumerate(zip(notes, origins, strict=True))
                ],
            )


def _origins(
    section: AnalysedSection, notes: Sequence[LaidNote], exceptions: Sequence[Line]
) -> list[Origins]:
    untouched, changed = dict.fromkeys(notes), []
    for line in exceptions:
        effect = section.effect_of(line, notes)
        for place, (old, new) in enumerate(effect.changes if effect else ()):
            if old:
                untouched.pop(old, None)
            if new:
                changed.append(Origins(new, old, (line, place)))
    every = [*(Origins(note, note) for note in untouched), *changed]
    return sorted(every, key=lambda each: each.laid.onset)
