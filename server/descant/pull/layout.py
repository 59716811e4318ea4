"""A text as the core unfolds it, keeping what a score forgets: which line gives which note.

Its notes are those before any exception. `sung` applies the `except` lines to them.
"""

from bisect import bisect_right
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from descant.language.notes import LaidNote
from descant.language.parse import syntax
from descant.language.parse.document import read_document
from descant.language.parse.nodes import notes_among
from descant.language.parse.syntax import Line, SoundKind
from descant.language.unfold.binding import Binder, open_to_words
from descant.language.unfold.following import Backing, Follower
from descant.language.unfold.laying import LaidSection, lay_sections, value_of
from descant.language.unfold.outlining import Outline, WrittenSection
from descant.language.unfold.scope import Scope, Work
from descant.notate.typed import typed_syllable
from descant.pull.tones import Tone, grouped_by_home
from descant.score.model import ChordChange
from descant.score.sums import plus
from descant.score.time import Bars, Fraction, Meter
from descant.source import limits
from descant.source.diagnostics import Report
from descant.source.text import LineIndex


class Playing(NamedTuple):
    section: LaidSection
    start: Fraction
    end: Fraction
    transposition: int
    # Which of its section's playings it is, from 1.
    time: int

    def bar_line(self, bar: int) -> Fraction:
        return self.start + self.section.scope.bars.start(bar)


class Binding(NamedTuple):
    """`lyrics:` lines that count as one, and the notes of one voice that sing them."""

    scope: Scope
    voice: str
    notes: Sequence[LaidNote]
    lines: tuple[Line, ...]
    # The copied notes that `@bar` lines replace. The lines may have words for those too.
    replaced: Sequence[LaidNote] = ()


class _RecordingBinder(Binder):
    def __init__(self) -> None:
        super().__init__()
        self.bindings: list[Binding] = []

    def bind(
        self, scope: Scope, voice: str, notes: Sequence[LaidNote], lines: Sequence[Line]
    ) -> None:
        self.bindings.append(Binding(scope, voice, notes, tuple(lines)))
        super().bind(scope, voice, notes, lines)

    def rebind(
        self,
        scope: Scope,
        voice: str,
        copied: Sequence[LaidNote],
        replaced: set[int],
        lines: Sequence[Line],
        patches: Sequence[LaidNote],
    ) -> None:
        sung = [note for note in copied if note.pitch and id(note) not in replaced]
        dropped = [note for note in open_to_words(copied, replaced, lines) if id(note) in replaced]
        self.bindings.append(Binding(scope, voice, sung, tuple(lines), dropped))
        super().rebind(scope, voice, copied, replaced, lines, patches)


class Layout:
    """The text may be half edited, so it is told where it starts and what its chords are."""

    def __init__(self, text: str, start: Fraction, chords: Sequence[ChordChange]) -> None:
        report, binder = Report(), _RecordingBinder()
        self.text = text
        self.start = start
        self.chords = chords
        self.index = LineIndex(text)
        document = read_document(self.index, report)
        self.lines = document.lines
        self.outline = outline = Outline(document, report)
        self.bindings = binder.bindings
        self.playings: list[Playing] = []
        # By each voice's name_key.
        self.tones: dict[str, list[Tone]] = {key: [] for key in outline.voices}
        # Each `-` that has nothing to hold, and is warned of.
        self.lost_ties: dict[str, list[Tone]] = {key: [] for key in outline.voices}

        allowance = limits.Allowance(limits.MAX_ITEMS, limits.TOO_MANY_ITEMS)
        voices = {key: declared.voice for key, declared in outline.voices.items()}
        everywhere = value_of(outline.opening.settings, "transpose", 0)
        for section in lay_sections(outline, Work(report, outline.phrases, allowance), binder):
            shift = everywhere + value_of(section.settings, "transpose", 0)
            for time in range(section.written.times if section.length else 1):
                end = start + section.scope.bars.start(section.length)
                playing = Playing(section, start, end, shift, time + 1)
                backing = Backing(chords, start, shift)
                follower = Follower(section.scope, section.parts, backing, voices, binder)
                for key in section.parts:
                    self._play(key, follower.notes(key), playing)
                if end > start:
                    self.playings.append(playing)
                start = end

    def _play(self, voice: str, laid_notes: Sequence[LaidNote], playing: Playing) -> None:
        tones = self.tones[voice]
        for laid in laid_notes:
            if laid.pitch:
                tones.append(self.tone_of(laid, playing, len(tones)))
                continue
            onset, end = playing.start + laid.onset, playing.start + laid.end
            if tones and tones[-1].end == onset:
                tones[-1] = tones[-1]._replace(end=end)
            elif not laid.doubtful:
                tie = Tone(onset, end, 0, laid.options, None, playing.start, None, held=True)
                self.lost_ties[voice].append(tie)

    def tone_of(self, laid: LaidNote, playing: Playing, number: int) -> Tone:
        assert laid.pitch
        words, syllable = laid.words, laid.syllable
        return Tone(
            plus(playing.start, laid.onset),
            plus(playing.start, laid.end),
            laid.pitch.midi + playing.transposition,
            laid.options,
            typed_syllable(words, syllable) if words and syllable else None,
            playing.start,
            laid,
            # What stands in for an unreadable item is not among the written notes.
            found[1].sound.kind
            if (found := self.written_notes.get(laid.span.start))
            else SoundKind.PITCH,
            attached=words is not None and not isinstance(words.statement, syntax.Lyrics),
            number=number,
        )

    @cached_property
    def by_home(self) -> dict[tuple[str, Fraction], list[Tone]]:
        return grouped_by_home(self.tones)

    def playing_number_at(self, beat: Fraction) -> int:
        """-1 in a bar that is added for a pickup."""
        return bisect_right(self.playings, beat, key=lambda playing: playing.start) - 1

    def playing_at(self, beat: Fraction) -> Playing:
        """The nearest, for a beat outside the sections."""
        return self.playings[max(self.playing_number_at(beat), 0)]

    @cached_property
    def bars(self) -> Bars:
        """The song's, from the start of the project."""
        first = self.playings[0].section.scope.bars.meter(0)
        meters: list[tuple[int, Meter]] = [(0, first)]
        bar = int(self.start / first.length)
        for section in (playing.section for playing in self.playings):
            meters += enumerate(section.scope.reading.meter[: section.length], bar)
            bar += section.length
        return Bars(meters)

    @cached_property
    def statements(self) -> dict[WrittenSection, list[Line]]:
        """Each section's lines, from its heading, if it has one, to the next."""
        headed = iter(self.outline.headed)
        lines: list[Line] = []
        found = {self.outline.opening: lines}
        for line in self.lines:
            if isinstance(line.statement, syntax.Heading):
                lines = found[next(headed)] = []
            if line.statement:
                lines.append(line)
        return found

    @cached_property
    def written_notes(self) -> dict[int, tuple[Line, syntax.NoteItem]]:
        """By where a laid's span starts."""
        return {
            line.span(note).start: (line, note)
            for line in self.lines
            if isinstance(line.statement, syntax.Tune)
            for note in notes_among(line.statement.items)
        }

    @cached_property
    def bound(self) -> set[LaidNote]:
        """The notes that take their words from a `lyrics:` line."""
        return {note for binding in self.bindings for note in binding.notes}
