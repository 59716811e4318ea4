"""Divides a word in Latin letters into syllables, for hints and fixes, and joins them again."""

from collections.abc import Sequence

from descant.lyrics import english
from descant.lyrics.languages import language_named
from descant.lyrics.romanisation import SIGNS, is_romanised
from descant.score.model import NEXT_SYLLABLE

_LONGEST_WORD = 40


def counts(word: str, language: str) -> tuple[int, ...]:
    """How many syllables a word can have, the usual number first."""
    if word in SIGNS or len(word) > _LONGEST_WORD or not word.replace("'", "").isalpha():
        return (1,)
    fixed = _split_by_rule(word, language)
    return (len(fixed),) if fixed else english.syllable_counts(word)


def split(word: str, language: str, count: int) -> list[str] | None:
    """The word in so many parts, which is one of its `counts`."""
    return _split_by_rule(word, language) or english.split(word, count)


def _split_by_rule(word: str, language: str) -> list[str] | None:
    """The syllables by the language's own rules, or None if it is to be cut as English."""
    record = language_named(language)
    if record.spelling:
        return record.spelling.split(word)
    if record.romanisation and is_romanised([word], language):
        return split_romanised(word, language)
    return None


def split_romanised(text: str, language: str) -> list[str]:
    """The notes' shares of romanised text: romaji's morae, or else the text itself."""
    rules = language_named(language).romanisation
    parts = rules.split(text) if rules and rules.split else None
    return parts or [text]


def joined(syllables: Sequence[str]) -> list[str]:
    """Give a lyric for each syllable of one word: `win` and `dow` give `window` and `+`.

    They stay apart in a word with an elision, where each `+` would come a syllable late.
    """
    whole = "".join(syllable for syllable in syllables if syllable != NEXT_SYLLABLE)
    return list(syllables) if " " in whole else [whole, *[NEXT_SYLLABLE] * (len(syllables) - 1)]
