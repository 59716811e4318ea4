"""Joins one voice's parts, section after section, into its notes in the song."""

from collections.abc import Sequence
from typing import NamedTuple

from descant.language.notes import EXISTENCE, TIMING, LaidNote
from descant.language.parse.syntax import Line, Syllable
from descant.language.unfold.parts import report_overlap
from descant.language.unfold.scope import Scope
from descant.language.unfold.words import Speller
from descant.lyrics.languages import Script
from descant.lyrics.scripts import script_of
from descant.score.model import Note
from descant.score.options import NoteOptions
from descant.score.sums import minus, plus
from descant.score.swing import STRAIGHT, swung
from descant.score.time import ZERO, Fraction
from descant.source.diagnostics import Report, rewrite
from descant.source.text import Span


class Turn(NamedTuple):
    """What a voice sings in one playing of a section."""

    scope: Scope
    laid_notes: Sequence[LaidNote]
    start: Fraction
    transposition: int


class Track:
    def __init__(self, turns: Sequence[Turn], report: Report) -> None:
        self.laid_notes: list[LaidNote] = []
        self._onsets: list[Fraction] = []
        self._ends: list[Fraction] = []
        self._pitches: list[int] = []
        self._after_gap: list[bool] = []
        self._until_downbeat: list[Fraction] = []
        # Where the last note ends as written. Overlaps and ties are judged before swing.
        self._written_end: Fraction | None = None
        for turn in turns:
            self._add(turn, report)

    @property
    def extent(self) -> tuple[Fraction, Fraction]:
        """Where the first note starts and the last ends, as swung."""
        return self._onsets[0], self._ends[-1]

    def scripts(self) -> set[Script]:
        """Of the syllables that leave their language to the voice."""
        sung = [note.syllable for note in self.laid_notes if not note.options.language]
        return set(map(script_of, {syllable.text for syllable in sung if syllable}))

    def japanese_words(self, language: str) -> dict[Line, frozenset[Syllable]]:
        words: dict[Line, list[Syllable]] = {}
        for note in self.laid_notes:
            if (note.options.language or language) == "japanese" and note.words and note.syllable:
                words.setdefault(note.words, []).append(note.syllable)
        return {line: frozenset(syllables) for line, syllables in words.items()}

    def _add(self, turn: Turn, report: Report) -> None:
        scope, laid_notes, start, transposition = turn
        edges = [edge for laid in laid_notes for edge in (laid.onset, laid.end)]
        if scope.reading.swing != STRAIGHT:
            edges = swung(edges, scope.reading.swing, scope.bars)
        written_end = None if self._written_end is None else self._written_end - start
        last_edge = None

        for laid, first_edge, edge in zip(laid_notes, edges[::2], edges[1::2], strict=True):
            end = plus(start, edge)
            if laid.pitch is None:
                if self._tie(laid, end, written_end == laid.onset, report):
                    written_end, last_edge = laid.end, edge
                continue
            # Most notes start on the very fraction that the last one ended on.
            runs_on = laid.onset is written_end and first_edge is last_edge
            onset = self._ends[-1] if runs_on else plus(start, first_edge)
            if (
                not runs_on
                and written_end is not None
                and (laid.onset < written_end or onset < self._ends[-1])
            ):
                if laid.onset < written_end or onset <= self._onsets[-1]:
                    report_overlap(scope, self.laid_notes[-1], laid, report)
                    continue
                # A swung note before a straight pickup gives way.
                self._ends[-1] = onset
            pitch = laid.pitch.midi + transposition
            if not 0 <= pitch <= 127 and not laid.doubtful & EXISTENCE:
                message = "This note lies outside MIDI's pitches, which run from C-1 to G9."
                report.add("bad-pitch", message, laid.span)
            self.laid_notes.append(laid)
            self._onsets.append(onset)
            self._ends.append(end)
            self._pitches.append(pitch)
            self._until_downbeat.append(-first_edge if first_edge.numerator < 0 else ZERO)
            self._after_gap.append(not runs_on and laid.onset != written_end)
            written_end, last_edge = laid.end, edge
        self._written_end = None if written_end is None else written_end + start

    def _tie(self, tie: LaidNote, end: Fraction, touches: bool, report: Report) -> bool:
        if touches:
            self._ends[-1] = end
        elif not (tie.doubtful or (self.laid_notes and self.laid_notes[-1].doubtful & TIMING)):
            fix = rewrite(Span(tie.span.start, tie.span.start + 1), "r", sure=False)
            if self.laid_notes:
                message = "No note of this voice ends here, so this `-` is a rest."
                report.add("lost-tie", message, tie.span, fixes=[fix])
            else:
                message = "A `-` holds the note before it, and there is none."
                report.add("nothing-to-hold", message, tie.span, fixes=[fix])
        return touches

    def notes(self, language: str, defaults: NoteOptions, report: Report) -> list[Note]:
        spelled = Speller(self.laid_notes, self._after_gap, language, report)
        notes = []
        for laid, onset, end, pitch, early, lyric, sung_in in zip(
            self.laid_notes,
            self._onsets,
            self._ends,
            self._pitches,
            self._until_downbeat,
            spelled.lyrics,
            spelled.languages,
            strict=True,
        ):
            options = laid.options.over(defaults)
            if sung_in != language:
                options = options._replace(language=sung_in)
            # What stood in for an unreadable item has no length.
            if (duration := minus(end, onset)).numerator > 0:
                places = laid.span, laid.syllable_span, laid.replaces
                notes.append(Note(onset, duration, pitch, lyric, options, *places, early))
        return notes
