"""Joins one voice's parts, section after section, into its notes in the song."""

from collections.abc import Sequence
from typing import NamedTuple

from descant.language.parse.syntax import Line, Syllable
from descant.language.unfold.draft import EXISTENCE, TIMING, Draft
from descant.language.unfold.parts import report_overlap
from descant.language.unfold.scope import Scope
from descant.language.unfold.sums import minus, plus
from descant.language.unfold.words import Speller
from descant.lyrics.languages import Script
from descant.lyrics.scripts import script_of
from descant.score.model import Note
from descant.score.options import NoteOptions
from descant.score.swing import STRAIGHT, swung
from descant.score.time import Fraction
from descant.source.diagnostics import Report, rewrite
from descant.source.text import Span


class Turn(NamedTuple):
    """What a voice sings in one playing of a section."""

    scope: Scope
    drafts: Sequence[Draft]
    start: Fraction
    transposition: int


class Track:
    def __init__(self, turns: Sequence[Turn], report: Report) -> None:
        self.drafts: list[Draft] = []
        self._onsets: list[Fraction] = []
        self._ends: list[Fraction] = []
        self._pitches: list[int] = []
        self._after_gap: list[bool] = []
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
        sung = [note.syllable for note in self.drafts if not note.options.language]
        return set(map(script_of, {syllable.text for syllable in sung if syllable}))

    def japanese_words(self, language: str) -> dict[Line, frozenset[Syllable]]:
        words: dict[Line, list[Syllable]] = {}
        for note in self.drafts:
            if (note.options.language or language) == "japanese" and note.words and note.syllable:
                words.setdefault(note.words, []).append(note.syllable)
        return {line: frozenset(syllables) for line, syllables in words.items()}

    def _add(self, turn: Turn, report: Report) -> None:
        scope, drafts, start, transposition = turn
        edges = [edge for draft in drafts for edge in (draft.onset, draft.end)]
        if scope.reading.swing != STRAIGHT:
            edges = swung(edges, scope.reading.swing, scope.bars)
        written_end = None if self._written_end is None else self._written_end - start
        last_edge = None

        for draft, first_edge, edge in zip(drafts, edges[::2], edges[1::2], strict=True):
            end = plus(start, edge)
            if draft.pitch is None:
                if self._tie(draft, end, written_end == draft.onset, report):
                    written_end, last_edge = draft.end, edge
                continue
            # Most notes start on the very fraction that the last one ended on.
            runs_on = draft.onset is written_end and first_edge is last_edge
            onset = self._ends[-1] if runs_on else plus(start, first_edge)
            if (
                not runs_on
                and written_end is not None
                and (draft.onset < written_end or onset < self._ends[-1])
            ):
                if draft.onset < written_end or onset <= self._onsets[-1]:
                    report_overlap(scope, self.drafts[-1], draft, report)
                    continue
                # A swung note before a straight pickup gives way.
                self._ends[-1] = onset
            pitch = draft.pitch.midi + transposition
            if not 0 <= pitch <= 127 and not draft.doubtful & EXISTENCE:
                message = "This note lies outside MIDI's pitches, which run from C-1 to G9."
                report.add("bad-pitch", message, draft.span)
            self.drafts.append(draft)
            self._onsets.append(onset)
            self._ends.append(end)
            self._pitches.append(pitch)
            self._after_gap.append(not runs_on and draft.onset != written_end)
            written_end, last_edge = draft.end, edge
        self._written_end = None if written_end is None else written_end + start

    def _tie(self, tie: Draft, end: Fraction, touches: bool, report: Report) -> bool:
        if touches:
            self._ends[-1] = end
        elif not (tie.doubtful or (self.drafts and self.drafts[-1].doubtful & TIMING)):
            fix = rewrite(Span(tie.span.start, tie.span.start + 1), "r", sure=False)
            if self.drafts:
                message = "No note of this voice ends here, so this `-` is a rest."
                report.add("lost-tie", message, tie.span, fixes=[fix])
            else:
                message = "A `-` holds the note before it, and there is none."
                report.add("nothing-to-hold", message, tie.span, fixes=[fix])
        return touches

    def notes(self, language: str, defaults: NoteOptions, report: Report) -> list[Note]:
        spelled = Speller(self.drafts, self._after_gap, language, report)
        notes = []
        for draft, onset, end, pitch, lyric, sung_in in zip(
            self.drafts,
            self._onsets,
            self._ends,
            self._pitches,
            spelled.lyrics,
            spelled.languages,
            strict=True,
        ):
            options = draft.options.over(defaults)
            if sung_in != language:
                options = options._replace(language=sung_in)
            # What stood in for an unreadable item has no length.
            if (duration := minus(end, onset)).numerator > 0:
                places = draft.span, draft.syllable_span, draft.replaces
                notes.append(Note(onset, duration, pitch, lyric, options, *places))
        return notes
