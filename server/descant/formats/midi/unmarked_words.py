"""Finds English words among syllables that nothing joins or parts."""

import re
from collections.abc import Sequence
from itertools import accumulate, pairwise

from descant.lyrics import english
from descant.lyrics.stress import Stress

_MOST_PIECES = 5
_NEARLY_ALL = 0.93
_TELLTALES = frozenset(("the", "and", "of", "with", "what", "my", "you"))
# Small words that also start longer ones.
_PREFIXES = frozenset(("an", "be", "for", "in", "some", "with", "your", "up", "can", "no", "on"))
# The dictionary makes a name of most other pairs with a small word, such as `a day` and `in a`.
_OF_SMALL_WORDS = frozenset(
    """about above across adore afar afraid again ago agree ahead alike alive alone along aloud
    amen among
    apart arise around aside asleep awake away awhile baby into maybe myself somehow somewhere
    today tonight unto upon within""".split()  # noqa: SIM905
)


def word_sizes(texts: Sequence[str], parted: Sequence[bool], *, is_wary: bool) -> list[int]:
    """Return how many pieces each word has. `parted` marks those that surely start one.

    If `is_wary`, the pieces may well be words already, and are joined only where one is not.
    """
    # For the pieces from each place on: the fewest faults, and the size of the first word then.
    best = [(0.0, 0)] * (len(texts) + 1)
    for first in reversed(range(len(texts))):
        alone = 1 if english.stress_patterns(texts[first]) else 3
        best[first] = (best[first + 1][0] + alone, 1)
        for stop in range(first + 2, min(first + _MOST_PIECES, len(texts)) + 1):
            if parted[stop - 1] or texts[stop - 1].istitle():
                break
            if _is_word(texts[first:stop], is_wary):
                best[first] = min(best[first], (best[stop][0] + 1, stop - first))
    sizes, first = [], 0
    while first < len(texts):
        sizes.append(best[first][1])
        first += sizes[-1]
    return sizes


def is_english(texts: Sequence[str], sizes: Sequence[int]) -> bool:
    """Tell whether pieces are English, once they are joined into words of these sizes."""
    words = ["".join(texts[first:stop]) for first, stop in pairwise([0, *accumulate(sizes)])]
    if len(_TELLTALES.intersection(map(str.lower, words))) > (len(words) > 40):
        return True
    # The dictionary has a name or an abbreviation for most short syllables of any language.
    long = [word for word in words if len(word) > 3]
    known = sum(bool(english.stress_patterns(word)) for word in long)
    return 2 * len(long) > len(words) and known >= _NEARLY_ALL * len(long)


def _is_word(pieces: Sequence[str], is_wary: bool) -> bool:
    whole = "".join(pieces).lower()
    # Verse writes `ev'ry` and `wand'ring`.
    spellings = whole, re.sub("(?<=[a-z])'(?=[rn][a-z])", "e", whole)
    if all(len(pieces) != len(way) for each in spellings for way in english.stress_patterns(each)):
        return False
    if not all(map(english.stress_patterns, pieces)):
        return True
    first, last = pieces[0].lower(), pieces[-1].lower()
    if is_wary or first == last:
        return False
    if len(pieces) > 2 or whole in _OF_SMALL_WORDS:
        return True
    return not _is_small(last) and (first in _PREFIXES or not _is_small(first))


def _is_small(word: str) -> bool:
    """Tell whether a word is an article, a pronoun or the like, which is seldom part of another."""
    return english.stress(word, 1)[0] in (Stress.WEAK, Stress.FREE)
