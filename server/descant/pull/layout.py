"""An analysed text's notes before any exception, each with the line that gives it."""

from bisect import bisect_right
from collections.abc import Iterable, Sequence
from functools import cached_property
from typing import NamedTuple

from descant.language.analysis import Analysis, analyse
from descant.language.notes import Binding, LaidNote
from descant.language.parse import syntax
from descant.language.parse.syntax import SoundKind
from descant.language.sections import AnalysedSection
from descant.notate.typed import typed_syllable
from descant.pull.tones import Tone, grouped_by_home
from descant.score.sums import plus
from descant.score.time import Bars, Fraction, Meter
from descant.source import limits
from descant.source.diagnostics import DescantError
from descant.source.text import Edit, apply_edits
from descant.source.wording import quoted


class Playing(NamedTuple):
    """One playing of a section, in the beats of the project."""

    section: AnalysedSection
    start: Fraction
    end: Fraction
    # Which of its section's playings it is, from 1.
    time: int
    # From its first downbeat. They are the section's, unless it is being cut.
    bars: Bars

    def bar_line(self, bar: int) -> Fraction:
        return self.start + self.bars.start(bar)


class Layout:
    """The notes of a text. One that is half edited may lack its pickup, so `start` is given."""

    def __init__(self, analysis: Analysis, start: Fraction) -> None:
        for found in analysis.errors:
            if found.code == "limit":
                raise limits.LimitExceeded(found.message, found.primary.span)
        self.analysis = analysis
        self.outline = outline = analysis.outline
        self.start = start
        self.bindings: list[tuple[AnalysedSection, Binding]] = []
        self.playings: list[Playing] = []
        # By each voice's name_key.
        self.tones: dict[str, list[Tone]] = {key: [] for key in outline.voices}
        # Each `-` that has nothing to hold, and is warned of.
        self.lost_ties: dict[str, list[Tone]] = {key: [] for key in outline.voices}

        for section in analysis.played_sections:
            self.bindings += [(section, binding) for binding in section.bindings]
            for time in range(1, max(len(section.playings), 1) + 1):
                end = start + section.bars.start(section.length)
                playing = Playing(section, start, end, time, section.bars)
                sung = section.sung_parts(time)
                self.bindings += [(section, binding) for binding in sung.bindings]
                for key, notes in sung.notes.items():
                    self._play(key, notes, playing)
                if end > start:
                    self.playings.append(playing)
                start = end

    def edited(self, edits: Iterable[Edit], start: Fraction | None = None) -> "Layout":
        """The layout of the text with some edits, which is this one if they change nothing."""
        text = apply_edits(self.analysis.index.text, edits)
        if text == self.analysis.index.text:
            return self
        analysis = analyse(text, self.analysis.score.title)
        # Less its section's `transpose`, a very low note falls below the lowest octave.
        for item in (item for line in analysis.lines for item in line.parsed.broken):
            raise DescantError(f"a note would be {quoted(item.text)}, which can't be written")
        return Layout(analysis, self.start if start is None else start)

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
            laid.pitch.midi + playing.section.transposition,
            laid.options,
            typed_syllable(words, syllable) if words and syllable else None,
            playing.start,
            laid,
            # What stands in for an unreadable item is not among the written notes.
            found[1].sound.kind
            if (found := self.analysis.written_notes.get(laid.span.start))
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
        first = self.playings[0].bars.meter(0)
        meters: list[tuple[int, Meter]] = [(0, first)]
        bar = int(self.start / first.length)
        for section in (playing.section for playing in self.playings):
            meters += enumerate(section.reading.meter[: section.length], bar)
            bar += section.length
        return Bars(meters)

    @cached_property
    def bound(self) -> set[LaidNote]:
        """The notes that take their words from a `lyrics:` line."""
        return {note for _, binding in self.bindings for note in binding.notes}
