"""Divides words in Latin letters into syllables, and puts them back together from their notes."""

from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from functools import lru_cache
from typing import NamedTuple

from descant.lyrics import english, french, portuguese
from descant.lyrics.languages import language_named
from descant.lyrics.scripts import SIGNS, is_romanised
from descant.lyrics.spelling import hyphens_among
from descant.lyrics.stress import Stress
from descant.score.columns import lyric_span_of
from descant.score.model import BREATH, HOLD_VOWEL, NEXT_SYLLABLE, Note

_LONGEST_WORD = 40
_HYPHENATED = {"french": french.HYPHENATED, "portuguese": portuguese.HYPHENATED}


class Gap(IntEnum):
    """What stands between two syllables, from the least to the most like the end of a phrase."""

    NOTHING = 0
    SPACE = 1
    PUNCTUATION = 2
    BAR_OR_LINE = 3


def is_spelled(word: str) -> bool:
    """Whether a word is of letters alone, and short enough to be worth dividing."""
    return len(word) <= _LONGEST_WORD and word.replace("'", "").isalpha()


def counts(word: str, language: str) -> tuple[int, ...]:
    """How many syllables a word can have, the usual number first."""
    if word in SIGNS or not is_spelled(word):
        return (1,)
    return tuple(_splits_by_rule(word, language)) or english.syllable_counts(word)


def split(word: str, language: str, count: int) -> list[str] | None:
    """The word in so many parts, which is one of its `counts`."""
    if splits := _splits_by_rule(word, language):
        return splits.get(count) or next(iter(splits.values()))
    return english.split(word, count)


def _splits_by_rule(word: str, language: str) -> dict[int, list[str]]:
    """The ways to cut a word by its language's own rules, unless it is to be cut as English."""
    record = language_named(language)
    if record.spelling:
        return record.spelling.splits(word)
    if record.romanisation and is_romanised([word], language):
        parts = split_romanised(word, language)
        return {len(parts): parts}
    return {}


def split_romanised(text: str, language: str) -> list[str]:
    """The notes' shares of romanised text: romaji's morae, or else the text itself."""
    rules = language_named(language).romanisation
    parts = rules.split(text) if rules and rules.split else None
    return parts or [text]


def with_hyphens(parts: Sequence[str]) -> list[str]:
    """A word's parts as they stand on their notes: `win` and `dow` give `win-` and `dow`."""
    return [*(f"{part}-" for part in parts[:-1]), *parts[-1:]]


def joined(syllables: Sequence[str]) -> list[str]:
    """Give a lyric for each syllable of one word: `win` and `dow` give `window` and `+`.

    They stay apart in a word with an elision, where each `+` would come a syllable late.
    """
    whole = "".join(syllable for syllable in syllables if syllable != NEXT_SYLLABLE)
    return list(syllables) if " " in whole else [whole, *[NEXT_SYLLABLE] * (len(syllables) - 1)]


def own_hyphens(syllables: Sequence[str], language: str) -> list[int]:
    """The indexes of the syllables that follow a hyphen of the spelling, as in `dors-tu`."""
    patterns = _HYPHENATED.get(language)
    return hyphens_among(syllables, patterns) if patterns else []


class SungWord(NamedTuple):
    text: str
    # The index of the note that starts each syllable.
    notes: list[int]


def sung_words(notes: Sequence[Note]) -> Iterator[SungWord]:
    return words_among(note.lyric for note in notes)


def words_among(lyrics: Iterable[str], first: int = 0) -> Iterator[SungWord]:
    """The words of some notes, given only their lyrics and the index of the first."""
    word = None
    for index, lyric in enumerate(lyrics, first):
        if lyric == NEXT_SYLLABLE and word:
            word.notes.append(index)
        elif lyric not in (HOLD_VOWEL, NEXT_SYLLABLE):
            if word:
                yield word
            word = None if lyric == BREATH else SungWord(lyric, [index])
    if word:
        yield word


@lru_cache(maxsize=4096)
def hyphenated(word: str, language: str, count: int) -> tuple[str, ...]:
    """A word's text for each of so many notes, such as `win-` and `dow`.

    Where the word can't be cut so often, it is itself and then `+` signs.
    """
    can_cut = count > 1 and is_spelled(word)
    parts = split(word, language, count) if can_cut else None
    if parts is None or len(parts) != count or NEXT_SYLLABLE in parts:
        return (word, *[NEXT_SYLLABLE] * (count - 1))
    return tuple(with_hyphens(parts))


def parts_or_signs(word: str, language: str, count: int) -> list[str]:
    """A word's part for each of so many notes, each with a letter in it.

    A word that its spelling gives no such places to cut takes `+` signs, which sing the same.
    """
    parts = [part.rstrip("-") for part in hyphenated(word, language, count)]
    is_cut = all(any(map(str.isalpha, part)) for part in parts)
    return parts if is_cut else [word, *[NEXT_SYLLABLE] * (count - 1)]


def as_typed(word: SungWord, notes: Sequence[Note], text: str) -> tuple[str, ...] | None:
    """A word's text for each of its notes, cut as the song's text cuts it.

    None if the text does not cut it.
    """
    spans = (lyric_span_of(notes, index) for index in word.notes)
    parts = [text[span.start : span.end].strip("-－‐ ") if span else "" for span in spans]
    if not all(parts) or "".join(parts) != word.text:
        return None
    return tuple(with_hyphens(parts))


def stresses(parts: Sequence[str], language: str) -> list[Stress]:
    """The stress of each syllable of one word in Latin letters."""
    spelling = language_named(language).spelling
    return spelling.stress(parts) if spelling else english.stress("".join(parts), len(parts))
