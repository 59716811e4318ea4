"""Fits words that were written for their tune a phrase at a time, and checks what comes of it."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import accumulate, chain, groupby, pairwise
from typing import NamedTuple

from descant.fitting.phrases import PairedPhrase, paired_phrases, phrases_from
from descant.fitting.scores import TooMuchToFit
from descant.fitting.stranded import Heard, Stranded, stranded_words
from descant.fitting.syllables import Sharing, Sort
from descant.fitting.tune import FitNote, Slur, Tune
from descant.fitting.verdict import FarFromFitting
from descant.language.underlay import LyricRow, Underlay, fit_words, words_of
from descant.language.underlay_words import WordToFit
from descant.lyrics.syllables import Gap
from descant.source.text import Span

# By how many syllables a phrase may miss its notes, if it is to be fitted unasked.
_ANY_PHRASE_MAY_MISS, _SHARE_MISSED, _MOST_MISSED = 4, 0.45, 6
# The notes that even one syllable may be held over.
_A_SHORT_RUN = 3
# In beats.
_BETWEEN_PHRASES = 1
_MOST_RETRIES = 3

# The index of each phrase's first note, by that of its first word.
_Starts = Mapping[int, int]


class PhrasedFit(NamedTuple):
    underlay: Underlay
    # It is surely the words that are wrong, and by little. Otherwise a line may be missing.
    is_close: bool
    stranded: Sequence[Stranded]

    @property
    def is_clear(self) -> bool:
        """Whether it may be applied unasked."""
        return self.is_close and all(each.gap is not Gap.BAR_OR_LINE for each in self.stranded)


class PhrasedWords:
    """Some rows of words, paired with the phrases of their tune."""

    def __init__(self, rows: Sequence[LyricRow], tune: Tune, *, is_part: bool = False) -> None:
        """With `is_part`, the verse has other lines than these."""
        self._rows, self._tune = rows, tune
        self._words = words = list(chain.from_iterable(words_of(rows)))
        self._spans = [word.line.span(word.typed[0]) for word in words]
        self._word_at = {span: at for at, span in enumerate(self._spans)}
        self._free = [0, *accumulate(note.slur is not Slur.WRITTEN for note in tune.notes)]
        # A writer who splits words has counted them, and may have meant one whole on a note.
        self._is_counted = any(len(word.typed) > 1 or word.goes_on for word in words)
        self._is_counted |= sum(len(word.typed) for word in words) == self._free[-1]
        paired = self._paired()
        # A verse on one line has only its commas to show its phrases, so they outweigh its count.
        has_lines = is_part or len(rows) > 1
        self._settled = set(self._rows_that_come_out_even(paired) if has_lines else ())
        self._starts: _Starts = {
            at: note
            for at, note in paired.items()
            if not at or not self._is_settled(at) or words[at].syllables[0].opens_row
        }

    @property
    def starts(self) -> dict[Span, int]:
        """The first note of each phrase, by where its first syllable is written."""
        return {self._spans[word]: note for word, note in self._starts.items() if self._words}

    def strands_a_line(self) -> bool:
        """Whether those starts leave the edge of a line on the wrong side of a rest."""
        with suppress(FarFromFitting, TooMuchToFit):
            return any(each.gap is Gap.BAR_OR_LINE for each in self._fit(self._starts).stranded)
        return False

    def _paired(self) -> _Starts:
        words = list(map(_open_to_splitting, self._words)) if self._is_counted else self._words
        syllables = [each for word in words for each in word.syllables]
        if not (syllables and self._tune.notes):
            return {0: 0}
        word_of = [at for at, word in enumerate(words) for _ in word.syllables]
        phrases = paired_phrases(syllables, self._tune)
        return {word_of[each.syllables.start]: each.notes.start for each in phrases}

    def _rows_that_come_out_even(self, starts: _Starts) -> Iterator[int]:
        """The rows that are right as written on the phrases that they are paired with."""
        bounds = {**starts, len(self._words): len(self._tune.notes)}
        first = 0
        for row, group in groupby(self._words, lambda word: word.syllables[0].row):
            words = list(group)
            stop = first + len(words)
            if first in bounds and stop in bounds:
                notes = self._tune.notes[bounds[first] : bounds[stop]]
                if _comes_out_even(words, notes, self._is_counted):
                    yield row
            first = stop

    def _is_settled(self, word: int) -> bool:
        return self._words[word].syllables[0].row in self._settled

    def fitted(self) -> PhrasedFit:
        """Fit them, and again while that brings stranded words home. Raises FarFromFitting."""
        starts = self._starts
        best = self._fit(starts)
        for _ in range(_MOST_RETRIES):
            if not best.stranded:
                break
            starts, last = self._without_stranding(starts, best), best
            with suppress(FarFromFitting):
                again = self._fit(starts)
                if len(again.stranded) < len(best.stranded) and again.is_close:
                    best = again
            if best is last:
                break
        return best

    def _without_stranding(self, starts: _Starts, found: PhrasedFit) -> _Starts:
        laid = [each for row in found.underlay.rows for each in row.syllables if each.text != "_"]
        for each in found.stranded:
            word, note = self._word_at[laid[each.opener].word], laid[each.after_rest].notes.start
            if word:
                starts = {
                    **{at: first for at, first in starts.items() if at < word and first < note},
                    word: note,
                    **{at: first for at, first in starts.items() if at > word and first > note},
                }
        return starts

    def _fit(self, starts: _Starts) -> PhrasedFit:
        tune, words = self._tune, list[WordToFit]()
        ends = len(self._words), len(tune.notes)
        for (first, note), (stop, stop_note) in pairwise([*starts.items(), ends]):
            phrase = self._words[first:stop]
            spare = self._free[stop_note] - self._free[note] - sum(len(at.typed) for at in phrase)
            is_full = spare <= 0 or (bool(phrase) and self._is_settled(first))
            words += map(_as_typed, phrase) if self._is_counted and is_full else phrase
        syllables = [each for word in words for each in word.syllables]
        before = [0, *accumulate(len(word.syllables) for word in words)]
        bounds = [(before[word], note) for word, note in starts.items()]
        phrases = phrases_from(bounds, syllables, tune) if syllables and tune.notes else []
        by_row: list[list[WordToFit]] = [[] for _ in self._rows]
        for word in words:
            by_row[word.syllables[0].row].append(word)
        underlay = fit_words(self._rows, by_row, tune, phrases=phrases)
        stranded = list(stranded_words(self._heard(underlay)))
        return PhrasedFit(underlay, _is_close(underlay, phrases, tune), stranded)

    def _heard(self, underlay: Underlay) -> list[Heard]:
        heard: list[Heard] = []
        word = None
        for each in chain.from_iterable(row.syllables for row in underlay.rows):
            first, last = self._tune.notes[each.notes[0]], self._tune.notes[each.notes[-1]]
            if each.text != "_":
                head = self._words[self._word_at[each.word]].syllables[0]
                is_bar_line = head.gap is Gap.BAR_OR_LINE and not head.opens_row
                gap = Gap.NOTHING if each.word == word else Gap.SPACE if is_bar_line else head.gap
                cues = first.is_first_written, first.goes_on, first.opens_words
                sung = Heard(each.text, gap, first.onset, last.end, head.stress, *cues)
                heard.append(sung._replace(is_counted=head.row in self._settled))
            elif heard:
                heard[-1] = heard[-1]._replace(end=last.end)
            word = each.word
        return heard


def _comes_out_even(words: Sequence[WordToFit], notes: Sequence[FitNote], is_counted: bool) -> bool:
    """Whether words have a syllable for each note, with or without those that older words held.

    They have not if a rest would then divide a word, where it divided none of the older words.
    """
    written = map(_as_typed, words) if is_counted else words
    syllables = [each for word in written for each in word.syllables]
    taken = [at for at, note in enumerate(notes) if note.slur is not Slur.WRITTEN]
    if len(taken) != len(syllables):
        # A word that is left whole has more need of a spare note than a held vowel has.
        if sum(not each.is_faint for word in words for each in word.syllables) > len(syllables):
            return False
        taken = [at for at in taken if notes[at].slur is Slur.NONE]
    if len(taken) != len(syllables) or any(each.is_faint for each in syllables):
        return False
    return not any(
        each.gap is Gap.NOTHING and notes[at].onset > notes[at - 1].end and not notes[at].goes_on
        for each, at in zip(syllables[1:], taken[1:], strict=True)
    )


def _as_typed(word: WordToFit) -> WordToFit:
    """A word that can't be given more syllables than it is typed with."""
    count = len(word.typed)
    if len(word.syllables) <= count:
        return word
    head, *later = word.syllables
    # A word that is typed in pieces has just one more, which is optional.
    kept = [each for each in later if each.sharing is not Sharing.SWALLOWED][: count - 1]
    return word._replace(syllables=[head, *kept])


def _open_to_splitting(word: WordToFit) -> WordToFit:
    """A word that counts as it is typed, and may be given the rest of its syllables."""
    if len(word.typed) > 1 or word.syllables[0].sort is Sort.SIGN:
        return word
    head, *later = word.syllables
    optional = (each._replace(sharing=Sharing.SWALLOWED) for each in later)
    return word._replace(syllables=[head, *optional])


def _is_close(underlay: Underlay, phrases: Sequence[PairedPhrase], tune: Tune) -> bool:
    notes = tune.notes
    held = (at for row in underlay.rows for each in row.syllables for at in each.notes[1:])
    if any(notes[at].onset - notes[at - 1].end >= _BETWEEN_PHRASES for at in held):
        return False
    if any(each.miscount > max(len(each.syllables), _A_SHORT_RUN) for each in phrases):
        return False
    return all(
        each.miscount
        <= min(max(_ANY_PHRASE_MAY_MISS, _SHARE_MISSED * len(each.notes)), _MOST_MISSED)
        for each in phrases
    )
