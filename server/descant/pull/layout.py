"""The notes of a text as a pull works with them, and the playings that they lie in."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from math import lcm
from typing import NamedTuple

from descant.language.analysis import Analysis, analyse
from descant.language.notes import WORDS, Binding, LaidNote
from descant.language.parse import syntax
from descant.language.parse.nodes import notes_of
from descant.language.parse.syntax import SoundKind, SyllableKind
from descant.language.sections import AnalysedSection
from descant.notate.typed import SyllableValue, TypedSyllable, typed_syllable
from descant.score.model import NO_WORDS
from descant.score.options import NO_OPTIONS, NoteOptions
from descant.score.sums import plus
from descant.score.time import ZERO, Bars, Fraction
from descant.source import limits
from descant.source.diagnostics import DescantError
from descant.source.grouping import grouped
from descant.source.text import Edit, apply_edits
from descant.source.wording import quoted

LA = SyllableValue(SyllableKind.WORD, NO_WORDS)
# What a slurred note sings.
SLUR = TypedSyllable(SyllableValue(SyllableKind.VOWEL_ON, "_"), "_")


class SharedNote(NamedTuple):
    """The syllables after `&` that share a note with its own."""

    before: tuple[TypedSyllable, ...] = ()
    after: tuple[TypedSyllable, ...] = ()


class WorkingNote(NamedTuple):
    """A note in the terms of the text, whether it is there already or still to be written."""

    # In project beats, before swing.
    onset: Fraction
    end: Fraction
    # As it sounds.
    pitch: int
    # Those written on the note, without the voice's defaults.
    options: NoteOptions
    syllable: TypedSyllable | None
    # The downbeat of the section that it is written in, which for a pickup comes after it.
    home: Fraction
    # As the analysis has it, with its line and its beats in the section. None if it is added.
    laid: LaidNote | None
    # Its manner: a letter or a degree, and whether the syllable stands after `=`.
    kind: SoundKind = SoundKind.PITCH
    attached: bool = False
    changed: bool = False
    # Which note of its voice it is, through every change. Added ones come after the written.
    number: int = 0
    # No line of the tune writes it, though an exception may.
    is_added: bool = False
    # In a goal: it takes whatever pitch the text gives it.
    follows: bool = False
    # Seen from a later section, into which it is held.
    held_in: bool = False
    # Its manner too: where it holds a vowel, it is written with `~`.
    slurred: bool = False
    # In a goal: where its fermata starts, if that is to stand on a `-`.
    fermata_from: Fraction | None = None
    # In a goal: options that its line gives to another word, so that an exception must state them.
    restated: NoteOptions = NO_OPTIONS
    # In a goal: the options that went with its old word, so that no exception may state them.
    lost: tuple[str, ...] = ()
    # In a goal: an added note that is to stand in the pickup of the next section.
    leads_in: bool = False
    # In a goal: an added note that others are likely to follow, so that its bar is worth a line.
    is_drawn: bool = False
    # Only once it is `uncut`.
    extras: SharedNote = SharedNote()

    def at_pitch(self, pitch: int) -> "WorkingNote":
        return self if pitch == self.pitch else self._replace(pitch=pitch)

    @property
    def is_slur(self) -> bool:
        return self.slurred and self.sings.kind is SyllableKind.VOWEL_ON

    @property
    def words(self) -> object:
        """A value that is equal for notes that sing the same, with their extra syllables."""
        before, after = self.extras
        if not (before or after):
            return self.sings
        return tuple(each.sings for each in before), self.sings, tuple(each.sings for each in after)

    @property
    def sings(self) -> SyllableValue:
        return self.syllable.sings if self.syllable else LA

    @property
    def music(self) -> tuple[object, ...]:
        """All but its syllable. Of a note that is held in, a section decides only the time."""
        if self.held_in:
            return self.onset, self.end
        return self.onset, self.end, self.pitch, self.options

    @property
    def is_miscounted(self) -> bool:
        """Whether its `lyrics:` line has too many or too few syllables."""
        return self.laid is not None and bool(self.laid.doubtful & WORDS)


# One voice's, in order of time.
WorkingNotes = Sequence[WorkingNote]


def sound_alike(first: WorkingNote | None, second: WorkingNote | None) -> bool:
    if first is None or second is None:
        return first is second
    return first.music == second.music and first.sings == second.sings


def by_onset(notes: Iterable[WorkingNote]) -> list[WorkingNote]:
    return sorted(notes, key=lambda note: note.onset)


def grouped_by_home(
    voices: Mapping[str, Iterable[WorkingNote]],
) -> dict[tuple[str, Fraction], list[WorkingNote]]:
    """Group notes by their voice and the downbeat of their playing."""
    return {
        (voice, home): group
        for voice, notes in voices.items()
        for home, group in grouped(notes, lambda note: note.home).items()
    }


def during(notes: WorkingNotes, start: Fraction, end: Fraction) -> WorkingNotes:
    """Of notes that are in order, those that sound in a stretch."""
    first = bisect_right(notes, start, key=lambda note: note.end)
    return notes[first : bisect_left(notes, end, key=lambda note: note.onset)]


def struck(notes: WorkingNotes, start: Fraction, end: Fraction) -> list[WorkingNote]:
    """Of notes that are in order, those that start in a stretch."""
    return [note for note in during(notes, start, end) if note.onset >= start and not note.held_in]


class WorkingPlaying(NamedTuple):
    """One playing of a section, with the text that writes it. Beats are the project's."""

    section: AnalysedSection
    start: Fraction
    end: Fraction
    # Which of its section's playings it is, from 1.
    time: int
    # From its first downbeat. They are the section's, unless it is being cut.
    bars: Bars

    def bar_line(self, bar: int) -> Fraction:
        return self.start + self.bars.start(bar)


def written_options(note: LaidNote) -> NoteOptions:
    """A note's options, less those that follow from the lines around it and are never written."""
    return note.options.without(("delay", "fermata_beats"))


def _as_typed(line: syntax.Line, syllable: syntax.Syllable) -> TypedSyllable:
    """A syllable with its phonemes apart. On a note they lie within its columns."""
    if (marks := syllable.marks) is None:
        return typed_syllable(line, syllable)
    typed = typed_syllable(line, syllable._replace(end=min(syllable.end, marks.start)))
    return typed._replace(phonemes=marks.phonemes.text.strip()) if marks.phonemes else typed


class NoteLayout:
    """The notes that a text writes, before any exception, each with the line that gives it."""

    def __init__(self, analysis: Analysis, start: Fraction | None = None) -> None:
        """Lay out the notes of every playing.

        `start` moves the first downbeat, for a half-edited text that may lack its pickup.
        """
        for found in analysis.errors:
            if found.code == "limit":
                raise limits.LimitExceeded(found.message, found.primary.span)
        self.analysis = analysis
        downbeat = next((section.start for section in analysis.played_sections), ZERO)
        self.start = downbeat if start is None else start
        shift = self.start - downbeat
        self.bindings: list[tuple[AnalysedSection, Binding]] = []
        self.playings: list[WorkingPlaying] = []
        # By each voice's name_key.
        self.notes: dict[str, list[WorkingNote]] = {key: [] for key in analysis.outline.voices}
        # Each `-` that has nothing to hold, and is warned of.
        self.lost_ties: dict[str, list[WorkingNote]] = {key: [] for key in analysis.outline.voices}

        for section in analysis.played_sections:
            self.bindings += [(section, binding) for binding in section.bindings]
            edges = [(each.start, each.end) for each in section.playings]
            # A section with no bars is never played, but its lines are laid once.
            for time, (first, end) in enumerate(edges or [(section.start, section.start)], 1):
                playing = WorkingPlaying(section, first + shift, end + shift, time, section.bars)
                sung = section.sung_parts(time)
                self.bindings += [(section, binding) for binding in sung.bindings]
                carried = analysis.carried_notes.get((section, time), {})
                for key, notes in (*carried.items(), *sung.notes.items()):
                    self._play(key, notes, playing)
                if edges:
                    self.playings.append(playing)

    def edited(self, edits: Iterable[Edit], start: Fraction | None = None) -> "NoteLayout":
        """The layout of the text with some edits, which is this one if they change nothing."""
        text = apply_edits(self.analysis.index.text, edits)
        if text == self.analysis.index.text:
            return self
        analysis = analyse(text, self.analysis.score.title)
        # Less its section's `transpose`, a very low note falls below the lowest octave.
        if broken := [item for line in analysis.lines for item in line.parsed.broken]:
            raise DescantError(f"a note would be {quoted(broken[0].text)}, which can't be written")
        return NoteLayout(analysis, self.start if start is None else start)

    def _play(self, voice: str, laid_notes: Sequence[LaidNote], playing: WorkingPlaying) -> None:
        """Add a voice's notes in one playing. A `-` that opens it holds on the note before."""
        notes = self.notes[voice]
        for laid in laid_notes:
            if laid.pitch:
                if laid is laid_notes[0]:
                    self._give_way(notes, playing.start + laid.onset)
                notes.append(self.note_of(laid, playing, len(notes)))
                continue
            onset, end = playing.start + laid.onset, playing.start + laid.end
            if notes and notes[-1].end == onset:
                notes[-1] = notes[-1]._replace(end=end)
            elif not laid.doubtful:
                tie = WorkingNote(
                    onset, end, 0, laid.options, None, playing.start, None, held_in=True
                )
                self.lost_ties[voice].append(tie)

    def _give_way(self, notes: list[WorkingNote], onset: Fraction) -> None:
        """End a note that rings on past some copied bars where its voice sings again."""
        if notes and notes[-1].end > onset and self.playings:
            playing = self.playing_at(notes[-1].home)
            if playing.section.is_partial_copy and playing.start == notes[-1].home:
                notes[-1] = notes[-1]._replace(end=min(notes[-1].end, max(onset, playing.end)))

    def note_of(self, laid: LaidNote, playing: WorkingPlaying, number: int) -> WorkingNote:
        assert laid.pitch
        words, syllable = laid.words, laid.syllable
        is_slur = syllable is None and laid.holds_vowel
        # What stands in for an unreadable item is not among the written notes.
        _, item = self.analysis.written_notes.get(laid.span.start, (None, None))
        return WorkingNote(
            plus(playing.start, laid.onset),
            plus(playing.start, laid.end),
            laid.pitch.midi + playing.section.transposition,
            written_options(laid),
            _as_typed(words, syllable) if words and syllable else SLUR if is_slur else None,
            playing.start,
            laid,
            item.sound.kind if item else SoundKind.PITCH,
            attached=words is not None and not isinstance(words.statement, syntax.Lyrics),
            number=number,
            slurred=is_slur,
        )

    def notes_in(self, voice: str, playing: WorkingPlaying) -> WorkingNotes:
        """A voice's notes in one playing, with its pickup."""
        return self._by_home.get((voice, playing.start), ())

    @cached_property
    def _by_home(self) -> dict[tuple[str, Fraction], list[WorkingNote]]:
        return grouped_by_home(self.notes)

    def playing_number_at(self, beat: Fraction) -> int:
        """The number of the playing that holds a beat, or -1 in a bar added for a pickup."""
        return bisect_right(self.playings, beat, key=lambda playing: playing.start) - 1

    def playing_numbers_at(self, beats: Iterable[Fraction]) -> list[int]:
        """`playing_number_at` for many beats. Whole numbers compare far faster than fractions."""
        unit = lcm(*(playing.start.denominator for playing in self.playings))
        starts = [int(playing.start * unit) for playing in self.playings]
        ratios = (beat.as_integer_ratio() for beat in beats)
        return [bisect_right(starts, over * unit // under) - 1 for over, under in ratios]

    def playing_at(self, beat: Fraction) -> WorkingPlaying:
        """The playing that holds a beat, or else the nearest."""
        return self.playings[max(self.playing_number_at(beat), 0)]

    def name_of(self, voice: str) -> str:
        """A voice's name as the text spells it, from its name_key."""
        declared = self.analysis.outline.voices.get(voice)
        return declared.voice.name if declared else voice

    @cached_property
    def has_zeros_for_rests(self) -> bool:
        """Whether the text writes most of its rests as `0`, and not as `r`."""
        lines = self.analysis.lines
        signs = [at.plain.text[rest.start] for at in lines for rest in notes_of(at, SoundKind.REST)]
        return 2 * signs.count("0") > len(signs)

    @cached_property
    def bound(self) -> set[LaidNote]:
        """The notes that take their words from a `lyrics:` line."""
        return {note for _, binding in self.bindings for note in binding.notes}
