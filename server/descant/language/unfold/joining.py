"""Joins one voice's parts end to end, and makes the score's notes and lyrics of them."""

from collections.abc import Sequence
from typing import NamedTuple

from descant.language.notes import EXISTENCE, TIMING, LaidNote, NextSound, Pause
from descant.language.outline import LyricRules
from descant.language.parse.syntax import Line, Syllable
from descant.language.unfold.expression.ornaments import pauses_of
from descant.language.unfold.parts import report_overlap
from descant.language.unfold.scope import Scope
from descant.language.unfold.words.cutting import with_extras_cut
from descant.language.unfold.words.spelling import LyricSpeller
from descant.lyrics.languages import Script
from descant.lyrics.scripts import (
    script_of,
)
from descant.score.model import Note
from descant.score.options import NO_OPTIONS, NoteOptions
from descant.score.sums import minus, plus
from descant.score.swing import STRAIGHT, swung
from descant.score.time import ZERO, Fraction
from descant.source.diagnostics import Report, rewrite
from descant.source.text import Span


class PlayedPart(NamedTuple):
    """What a voice sings in one playing of a section."""

    scope: Scope
    laid_notes: Sequence[LaidNote]
    start: Fraction
    transposition: int
    # What its section's `language:` states.
    language: str | None = None


class Voicing(NamedTuple):
    """What the song states for all the notes of a voice."""

    language: str
    defaults: NoteOptions
    # The `say` lines, each with the said_key of its word.
    sayings: tuple[tuple[str, Line], ...]
    rules: LyricRules


class JoinedParts:
    """A voice's parts end to end: transposed, swung, and with their ties joined."""

    def __init__(self, played: Sequence[PlayedPart], report: Report) -> None:
        self.laid_notes: list[LaidNote] = []
        self._onsets: list[Fraction] = []
        self._ends: list[Fraction] = []
        self._pitches: list[int] = []
        self._after_gap: list[bool] = []
        self._until_downbeat: list[Fraction] = []
        self._section_languages: list[str | None] = []
        # Where the last note ends as written. Overlaps and ties are judged before swing.
        self._written_end: Fraction | None = None
        for part in played:
            self._add(part, report)
            self._section_languages += [part.language] * (
                len(self._ends) - len(self._section_languages)
            )
        self._has_marks = any(note.syllable and note.syllable.marks for note in self.laid_notes)
        if self._has_marks:
            from descant.language.unfold.pronunciation.marked_words import with_word_options

            self.laid_notes = with_word_options(self.laid_notes, report)

    @property
    def extent(self) -> tuple[Fraction, Fraction]:
        """Where the first note starts and the last ends, as swung."""
        return self._onsets[0], self._ends[-1]

    def scripts(self) -> set[Script]:
        """The scripts of the syllables that leave their language to the voice."""
        sung = [
            note.syllable
            for note, stated in zip(self.laid_notes, self._section_languages, strict=True)
            if not (
                stated or note.options.language or (note.sources and note.sources.lost_language)
            )
        ]
        return set(map(script_of, {syllable.text for syllable in sung if syllable}))

    def japanese_words(self, language: str) -> dict[Line, frozenset[Syllable]]:
        """The syllables that a voice of some language sings in Japanese, by their line."""
        words: dict[Line, list[Syllable]] = {}
        for note, stated in zip(self.laid_notes, self._section_languages, strict=True):
            is_japanese = (note.options.language or stated or language) == "japanese"
            if is_japanese and note.words and note.syllable and not _is_excused_kanji(note):
                words.setdefault(note.words, []).append(note.syllable)
        return {line: frozenset(syllables) for line, syllables in words.items()}

    def _add(self, part: PlayedPart, report: Report) -> None:
        """Append one playing of a part, swung and transposed. Report the notes that overlap."""
        scope, laid_notes, start, transposition, _ = part
        laid_notes = with_extras_cut(laid_notes)
        if any(note.sources for note in laid_notes):
            from descant.language.unfold.pronunciation.own_words import without_lapsed_options

            laid_notes = without_lapsed_options(laid_notes)
        edges = [edge for laid in laid_notes for edge in (laid.onset, laid.end)]
        if scope.reading.swing != STRAIGHT:
            edges = swung(edges, scope.reading.swing, scope.bars)
        written_end = None if self._written_end is None else self._written_end - start
        last_edge = overlapped = None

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
                    if overlapped is not self.laid_notes[-1]:
                        overlapped = self.laid_notes[-1]
                        report_overlap(scope, overlapped, laid, report)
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
        """Lengthen the last note if a `-` touches it, or else report the `-`. Returns `touches`."""
        if touches:
            self._ends[-1] = end
            last = self.laid_notes[-1]
            if tie.options is not NO_OPTIONS or last.options.fermata_beats:
                self.laid_notes[-1] = last.tied_to(tie, last.end)
        elif not (tie.doubtful or (self.laid_notes and self.laid_notes[-1].doubtful & TIMING)):
            fix = rewrite(Span(tie.span.start, tie.span.start + 1), "r", sure=False)
            if self.laid_notes:
                message = "No note of this voice ends here, so this `-` is a rest."
                report.add("lost-tie", message, tie.span, fixes=[fix])
            else:
                message = "A `-` holds the note before it, and there is none."
                report.add("nothing-to-hold", message, tie.span, fixes=[fix])
        return touches

    def notes(self, voicing: Voicing, report: Report) -> list[Note]:
        """Make the score's notes."""
        language, defaults, sayings, rules = voicing
        languages = [stated or language for stated in self._section_languages]
        if self._has_marks or sayings:
            from descant.language.unfold.pronunciation.pronouncing import with_english_by_phonemes

            languages = with_english_by_phonemes(self.laid_notes, languages, dict(sayings))
        latin = (
            [None if at else rules.latin for at in self._section_languages] if rules.latin else ()
        )
        spelled = LyricSpeller(
            self.laid_notes, self._after_gap, languages, report, latin, rules.is_verbatim
        )
        phonemes: list[str] = [""] * len(languages)
        if self._has_marks or sayings or spelled.has_fragments:
            from descant.language.unfold.pronunciation.pronouncing import Pronouncer

            phonemes = Pronouncer(
                self.laid_notes, spelled.languages, dict(sayings), report
            ).phonemes
        if spelled.numbers or "french" in spelled.languages or "portuguese" in spelled.languages:
            from descant.language.unfold.pronunciation import misread_words

            misread_words.warn_of_numbers(
                self.laid_notes, spelled.numbers, languages, phonemes, report
            )
            misread_words.warn_of_lost_hyphens(self.laid_notes, spelled.languages, phonemes, report)
        notes = []
        for laid, onset, end, pitch, early, lyric, sung_in, said in zip(
            self.laid_notes,
            self._onsets,
            self._ends,
            self._pitches,
            self._until_downbeat,
            spelled.lyrics,
            spelled.languages,
            phonemes,
            strict=True,
        ):
            options = laid.options.over(defaults)
            if sung_in != language:
                options = options._replace(language=sung_in)
            if said:
                options = options._replace(phonemes=said)
            # What stood in for an unreadable item has no length.
            if (duration := minus(end, onset)).numerator > 0:
                source = laid.span, laid.syllable_span, laid.replaces, early, laid.origin
                notes.append(Note(onset, duration, pitch, lyric, options, *source))
        return notes

    def pauses(self, notes: Sequence[Note]) -> list[Pause]:
        """The beats under the fermatas of what `notes` gave."""
        return pauses_of(notes)

    def with_breaths(
        self, notes: Sequence[Note], after: NextSound, report: Report
    ) -> Sequence[Note]:
        """What `notes` gave, with a `br` note for each `{breath}`."""
        if not any(note.options.breath for note in notes):
            return notes
        from descant.language.unfold.expression.breaths import with_breaths

        edges = zip(self.laid_notes, self._onsets, self._ends, strict=True)
        sung = [laid for laid, onset, end in edges if onset < end]
        return list(with_breaths(notes, sung, after, report))


def _is_excused_kanji(note: LaidNote) -> bool:
    """Whether a note has bare kanji for a word in another language, where they need no reading."""
    lost_language = note.sources is not None and note.sources.lost_language
    return lost_language and note.syllable is not None and script_of(note.syllable.text) == "han"
