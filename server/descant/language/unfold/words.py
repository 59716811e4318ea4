"""Turns one voice's syllables into the lyrics that Synthesizer V reads."""

from collections.abc import Sequence

from descant.language.notes import EXISTENCE, WORDS, LaidNote
from descant.language.parse.parser import terminal
from descant.language.parse.syntax import Line, Syllable, SyllableKind
from descant.lyrics import syllables
from descant.lyrics.romanisation import ROMANISED_LANGUAGES, language_of_latin
from descant.lyrics.scripts import language_in_voice, script_of
from descant.score.model import HOLD_VOWEL, NEXT_SYLLABLE, NO_WORDS
from descant.source.diagnostics import Report
from descant.source.wording import count, quoted


class Speller:
    """Fills `lyrics` and `languages`, one of each for every note."""

    def __init__(
        self, notes: Sequence[LaidNote], after_gap: Sequence[bool], language: str, report: Report
    ) -> None:
        self.lyrics = [NO_WORDS] * len(notes)
        self.languages = [note.options.language or language for note in notes]
        self._notes = notes
        self._report = report
        # The word in hand: each syllable's text by its note's index.
        self._word: dict[int, str] = {}
        self._open = False

        carried: list[int] = []
        for index, note in enumerate(notes):
            syllable = note.syllable
            if syllable is None:
                self._finish_word()
            elif syllable.kind is SyllableKind.WORD:
                if self._word and not (self._open or syllable.joins_previous):
                    self._finish_word()
                self._word[index], self._open = syllable.text, syllable.joins_next
            elif (
                syllable.kind is SyllableKind.VOWEL_ON
                or syllable.kind is SyllableKind.NEXT_SYLLABLE
            ):
                self._carry_on(index, syllable, after_gap[index])
                carried.append(index)
            else:
                self._finish_word()
                self._spell_alone(index, syllable)
        self._finish_word()
        for index in carried:
            if index and not notes[index].options.language:
                self.languages[index] = self.languages[index - 1]

    def _carry_on(self, index: int, syllable: Syllable, after_gap: bool) -> None:
        is_vowel = syllable.kind is SyllableKind.VOWEL_ON
        self.lyrics[index] = HOLD_VOWEL if is_vowel else NEXT_SYLLABLE
        self._open = is_vowel and (self._open or syllable.joins_next)
        note = self._notes[index]
        doubtful = note.doubtful or (index and self._notes[index - 1].doubtful)
        if (index == 0 or after_gap) and not doubtful and (span := note.syllable_span):
            why = "a rest comes before it" if index else "no note comes before it"
            message = f"`{syllable.text}` has nothing to go on from: {why}."
            self._report.add("nothing-to-continue", message, span)

    def _spell_alone(self, index: int, syllable: Syllable) -> None:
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
        word = self._word
        if not word:
            return
        if len(word) == 1 and not self._open:
            [(index, text)] = word.items()
            if self.languages[index] not in ROMANISED_LANGUAGES:
                self.lyrics[index], self._word = text, {}
                return
        indexes, parts = list(word), list(word.values())
        first = self._notes[indexes[0]]
        language = self.languages[indexes[0]]
        if not first.options.language:
            language = language_of_latin(" ".join(parts).split(), language)
        whole = "".join(parts)
        if language not in ROMANISED_LANGUAGES:
            parts = syllables.joined(parts)
        for index, part in zip(indexes, parts, strict=True):
            self.lyrics[index] = part
            self.languages[index] = self._notes[index].options.language or language

        last = self._notes[indexes[-1]]
        if (
            self._open
            and language not in ROMANISED_LANGUAGES
            and not last.doubtful
            and last.syllable_span
        ):
            message = f"The word {quoted(whole + '-')} is never finished."
            self._report.add("broken-word", message, last.syllable_span)
        self._word, self._open = {}, False


def warn_of_wordless_notes(notes: Sequence[LaidNote], voice: str, report: Report) -> None:
    wordless: dict[Line, dict[object, LaidNote]] = {}
    for note in notes:
        if note.syllable is None and not note.doubtful & (WORDS | EXISTENCE):
            wordless.setdefault(note.line, {})[note.span, note.onset] = note
    if not wordless or not any(note.syllable for note in notes):
        return
    for line, found in wordless.items():
        spans = [note.span for note in found.values()]
        span, body = spans[0].through(spans[-1]), line.body_span
        inside = body.start <= span.start and span.end <= body.end
        message = (
            f"{count(len(spans), 'note')} here will sing `la`, though {voice} has words elsewhere."
        )
        report.add("no-words", message, span if inside else body)
