"""Finds the lyric that each note has in a project, and the language that it is sung in."""

from collections.abc import Sequence

from descant.language.notes import EXISTENCE, TIMING, WORDS, LaidNote, extent_of
from descant.language.parse.parser import terminal
from descant.language.parse.syntax import Line, Syllable, SyllableKind
from descant.lyrics import syllables
from descant.lyrics.scripts import (
    ROMANISED_LANGUAGES,
    language_in_voice,
    language_of_latin,
    script_of,
)
from descant.score.model import HOLD_VOWEL, NEXT_SYLLABLE, NO_WORDS
from descant.source.diagnostics import Report
from descant.source.text import Span
from descant.source.wording import count, quoted


class LyricSpeller:
    """Finds the lyric and the language of each note, and keeps them in `lyrics` and `languages`."""

    def __init__(
        self,
        notes: Sequence[LaidNote],
        after_gap: Sequence[bool],
        languages: Sequence[str],
        report: Report,
        latin: Sequence[str | None],
        is_verbatim: bool,
    ) -> None:
        """Take the notes, each with the language of its section or else of its voice.

        `latin` is empty, or has for each note the language that is stated for Latin letters.
        """
        self.lyrics = [NO_WORDS] * len(notes)
        self.languages = [
            note.options.language or language
            for note, language in zip(notes, languages, strict=True)
        ]
        # Some word is left in pieces by a `~`.
        self.has_fragments = False
        # The notes with a number that is sung in English, though their language is another.
        self.numbers: list[int] = []
        self._notes = notes
        self._after_gap = after_gap
        self._report = report
        self._latin = latin
        # The word in hand: each syllable's text by its note's index.
        self._word: dict[int, str] = {}
        # Its last syllable ends in a hyphen.
        self._open = False

        carried: list[int] = []
        for index, note in enumerate(notes):
            syllable = note.syllable
            if syllable is None and note.is_slur:
                self._slur(index)
                carried.append(index)
            elif syllable is None:
                self._finish_word()
            elif syllable.kind is SyllableKind.WORD:
                text = syllable.text
                if is_verbatim and syllable.joins_previous and not self._open:
                    self._finish_word()
                    text = f"-{text}"
                elif self._word and not (self._open or syllable.joins_previous):
                    self._finish_word()
                self._word[index], self._open = text, syllable.joins_next
            elif (
                syllable.kind is SyllableKind.VOWEL_ON
                or syllable.kind is SyllableKind.NEXT_SYLLABLE
            ):
                self._carry_on(index, syllable)
                carried.append(index)
            else:
                self._finish_word()
                self._spell_alone(index, syllable)
        self._finish_word()
        for index in carried:
            if index and not notes[index].options.language:
                self.languages[index] = self.languages[index - 1]

    def _carry_on(self, index: int, syllable: Syllable) -> None:
        """Spell a `_` or `+`, which goes on from the note before."""
        is_vowel = syllable.kind is SyllableKind.VOWEL_ON
        self.lyrics[index] = HOLD_VOWEL if is_vowel else NEXT_SYLLABLE
        self._open = is_vowel and (self._open or syllable.joins_next)
        note = self._notes[index]
        is_cut_off = index == 0 or self._after_gap[index] or (is_vowel and note.is_lacked_pickup)
        if is_cut_off and (span := note.syllable_span):
            self._warn_of_gap(index, f"`{syllable.text}`", span)

    def _slur(self, index: int) -> None:
        self.lyrics[index] = HOLD_VOWEL
        if index == 0 or self._after_gap[index]:
            self._warn_of_gap(index, "This slur", self._notes[index].span)

    def _warn_of_gap(self, index: int, what: str, span: Span) -> None:
        # A slur is one whatever the words come to.
        doubts = TIMING | EXISTENCE | (0 if self._notes[index].syllable is None else WORDS)
        if not any(note.doubtful & doubts for note in self._notes[max(index - 1, 0) : index + 1]):
            why = "a rest comes before it" if index else "no note comes before it"
            advice = "Synthesizer V is reported to leave such a note silent."
            if index and not self._after_gap[index]:
                why = "it opens this verse"
                advice = "It would carry the last vowel of the section before into the pickup."
            message = f"{what} has nothing to go on from: {why}."
            self._report.add("nothing-to-continue", message, span, help=[advice])

    def _spell_alone(self, index: int, syllable: Syllable) -> None:
        """Spell a mora, a character or quoted text, which belongs to no longer word."""
        self.lyrics[index] = syllable.text
        note = self._notes[index]
        if syllable.kind is SyllableKind.QUOTED:
            return
        if not note.options.language:
            script = script_of(syllable.text)
            self.languages[index] = language_in_voice(script, self.languages[index])
        span = note.syllable_span
        if span and terminal("SMALL_KANA").match(syllable.text.lstrip("'")):
            message = (
                f"A small `{syllable.text}` is no syllable alone. It goes with the kana before it."
            )
            advice = "To hold a vowel, write `ー` or `_`."
            self._report.add("small-kana", message, span, help=[advice])

    def _finish_word(self) -> None:
        """Spell the word in hand, now that all its syllables are known."""
        word = self._word
        if not word:
            return
        if len(word) == 1 and not (self._open or self._latin):
            [(index, text)] = word.items()
            if self.languages[index] not in ROMANISED_LANGUAGES:
                self.lyrics[index], self._word = text, {}
                return
        indexes, parts = list(word), list(word.values())
        first = self._notes[indexes[0]]
        language = self.languages[indexes[0]]
        stated = self._latin[indexes[0]] if self._latin else None
        if not first.options.language:
            language = language_of_latin(" ".join(parts).split(), language, stated)
        whole = "".join(parts)
        if whole.isdecimal() and language != self.languages[indexes[0]] and not stated:
            self.numbers.append(indexes[0])
        if language not in ROMANISED_LANGUAGES:
            parts = syllables.joined(parts)
            self.has_fragments |= " " in whole
        for index, part in zip(indexes, parts, strict=True):
            self.lyrics[index] = part
            self.languages[index] = self._notes[index].options.language or language
            if part == NEXT_SYLLABLE and self._after_gap[index]:
                span = self._notes[index].syllable_span or self._notes[index].span
                self._warn_of_gap(index, f"{quoted(word[index])}, of {quoted(whole)},", span)

        last = self._notes[indexes[-1]]
        is_broken = self._open and language not in ROMANISED_LANGUAGES
        if is_broken and not last.doubtful and last.syllable_span:
            message = f"The word {quoted(whole + '-')} is never finished."
            self._report.add("broken-word", message, last.syllable_span)
        self._word, self._open = {}, False


def warn_of_wordless_notes(notes: Sequence[LaidNote], voice: str, report: Report) -> None:
    wordless: dict[Line, dict[object, LaidNote]] = {}
    for note in notes:
        if note.syllable is None and not note.is_slur and not note.doubtful & (WORDS | EXISTENCE):
            wordless.setdefault(note.line, {})[note.span, note.onset] = note
    if not wordless or not any(note.syllable for note in notes):
        return
    for found in wordless.values():
        how_many = count(len(found), "note")
        message = f"{how_many} here will sing `la`, though {voice} has words elsewhere."
        report.add("no-words", message, extent_of(list(found.values())))
