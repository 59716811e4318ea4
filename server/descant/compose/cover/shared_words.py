"""Finds where a voice sang some of the lead's old words, at whatever time and in any rhythm."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from descant.compose.cover.melody import is_wordless
from descant.edit.rewording.places import WordPlace
from descant.edit.word_pieces import words_of_pieces
from descant.score.time import Fraction
from descant.source.grouping import grouped, rows_while

# In beats: a rest that parts two phrases, and the longest wait for an echo.
_PHRASE_REST = Fraction(1, 2)
_ECHO = 8
# So many words in a row are the lead's, however far from them they are sung.
_A_QUOTATION = 3
# So many words of its own may stand in a phrase that is otherwise the lead's.
_MOST_STRAY_WORDS = 2
# Of the places where the lead has a word, so many on either side are compared.
_NEAREST = 12
_LONGEST_COMPARED = 24


class _OldWord(NamedTuple):
    letters: str
    # With the notes that hold it.
    places: Sequence[WordPlace]

    @property
    def onset(self) -> Fraction:
        return self.places[0].onset


class SharedWords(NamedTuple):
    """Some places of a voice, and where in one row the lead had the same words."""

    places: Sequence[WordPlace]
    row: int
    first: WordPlace
    last: WordPlace


class LeadsWords:
    """The old words under each row of the new ones."""

    def __init__(self, rows: Sequence[Sequence[WordPlace]]) -> None:
        self._row_of = {place: number for number, row in enumerate(rows) for place in row}
        self._words = _old_words(list(self._row_of))
        self._by_letters = grouped(range(len(self._words)), lambda at: self._words[at].letters)

    def shared_by(self, places: Sequence[WordPlace]) -> Iterator[SharedWords]:
        """The stretches of a voice that have these words."""
        words = _old_words(places)
        phrases = rows_while(range(len(words)), lambda row, at: _runs_on(words[row[-1]], words[at]))
        found = self._matches(words, {(phrase[0], len(phrase)) for phrase in phrases})
        for phrase in phrases:
            known = [at for at in phrase if at in found]
            if len(phrase) - len(known) <= min(_MOST_STRAY_WORDS, len(known) // 2):
                for at in phrase:
                    found.setdefault(at, found[min(known, key=lambda each: abs(each - at))])

        # The new words break their lines where they will, even inside an old word.
        pairs = [
            (at, place, theirs[min(number, len(theirs) - 1)])
            for at in sorted(found)
            for theirs in [self._words[found[at]].places]
            for number, place in enumerate(words[at].places)
        ]

        def goes_on(before: tuple[int, WordPlace, WordPlace], at: int, theirs: WordPlace) -> bool:
            step = found[at] - found[before[0]]
            # A word that comes again after a rest is an echo of itself.
            is_again = not step and at != before[0] and not _runs_on(words[at - 1], words[at])
            is_next = at - before[0] <= 1 and 0 <= step <= 1 + _MOST_STRAY_WORDS
            return is_next and not is_again and self._row_of[theirs] == self._row_of[before[2]]

        for run in rows_while(pairs, lambda row, pair: goes_on(row[-1], pair[0], pair[2])):
            (_, _, first), (last, _, _) = run[0], run[-1]
            row = self._row_of[first]
            end = [at for at in self._words[found[last]].places if self._row_of[at] == row][-1]
            yield SharedWords([place for _, place, _ in run], row, first, end)

    def _matches(self, words: Sequence[_OldWord], phrases: set[tuple[int, int]]) -> dict[int, int]:
        """For each of a voice's words that is the lead's, the index of that."""
        found: dict[int, int] = {}
        at = 0
        while at < len(words):
            choices = []
            for theirs in self._nearest(words[at]):
                length = self._length_alike(words, at, theirs)
                distance = abs(self._words[theirs].onset - words[at].onset)
                is_together = distance < 1
                is_whole = (at, length) in phrases
                is_echo = distance <= _ECHO and (length > 1 or is_whole)
                if is_together or is_echo or length + is_whole >= _A_QUOTATION:
                    choices.append((is_together and length > 1, is_echo, length, -distance, theirs))
            *_, length, _, theirs = max(choices, default=(0, 0, 0))
            if length and not is_wordless([each.places[0] for each in words[at : at + length]]):
                found |= {at + step: theirs + step for step in range(length)}
            at += length or 1
        return found

    def _nearest(self, word: _OldWord) -> Sequence[int]:
        alike = self._by_letters.get(word.letters, []) if word.letters else []
        middle = bisect_left(alike, word.onset, key=lambda at: self._words[at].onset)
        return alike[max(middle - _NEAREST, 0) : middle + _NEAREST]

    def _length_alike(self, words: Sequence[_OldWord], ours: int, theirs: int) -> int:
        most = min(_LONGEST_COMPARED, len(words) - ours, len(self._words) - theirs)
        unlike = (
            at for at in range(most) if words[ours + at].letters != self._words[theirs + at].letters
        )
        return next(unlike, most)


def _old_words(places: Sequence[WordPlace]) -> list[_OldWord]:
    pieces = [place.piece if place.is_sung else None for place in places]
    words = (places[word.start : word.stop] for word in words_of_pieces(pieces) if word)
    return [_OldWord("".join(place.letters for place in own), own) for own in words]


def _runs_on(word: _OldWord, following: _OldWord) -> bool:
    return following.onset - word.places[-1].end < _PHRASE_REST
