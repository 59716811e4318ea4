"""A spoken line with the time of each sound in it, and its form on a pipe or in the cache."""

import json
import unicodedata
from collections.abc import Sequence
from typing import NamedTuple

SPEECH_RATE = 22_050

_VOWELS = frozenset("aeiouyæøœɐɑɒɔəɘɚɛɜɝɞɤɨɪɯɵɶʉʊʌʏᵻ")
_SYLLABIC = "\u0329"
_STRESS = "ˈˌ"


class Phone(NamedTuple):
    # In the International Phonetic Alphabet, or near it.
    symbol: str
    # In seconds.
    start: float
    end: float
    # The index of its word in the line.
    word: int


class Speech(NamedTuple):
    phones: Sequence[Phone]
    # Mono, 16 bits, at SPEECH_RATE.
    pcm: bytes

    def packed(self) -> bytes:
        return json.dumps([len(self.pcm), self.phones]).encode("ascii") + b"\n" + self.pcm

    @staticmethod
    def unpacked(data: bytes) -> "Speech | None":
        """The speech that `packed` made these bytes of, or None if they are damaged."""
        head, _, pcm = data.partition(b"\n")
        try:
            size, rows = json.loads(head)
            phones = [Phone(str(name), float(a), float(b), int(word)) for name, a, b, word in rows]
        except (ValueError, TypeError, RecursionError):
            return None
        return Speech(phones, pcm) if size == len(pcm) and size % 2 == 0 else None


def bare(symbol: str) -> str:
    """A sound's symbol without its stress and its tone."""
    return symbol.strip(_STRESS + "0123456789")


def vowels_in(symbol: str) -> int:
    return sum(letter in _VOWELS for letter in unicodedata.normalize("NFD", symbol))


def is_vowel(symbol: str) -> bool:
    """Whether a sound is a vowel, or a consonant that makes a syllable, as in "button"."""
    return vowels_in(symbol) > 0 or _SYLLABIC in symbol


def is_stressed(symbol: str) -> bool:
    return any(mark in symbol for mark in _STRESS)


def owners_of(line: Sequence[str], words: Sequence[Sequence[str]]) -> list[int]:
    """The index of the word that each of a line's sounds belongs to.

    Engines run words together, and do not say. So the line's sounds are lined up with those of its
    words spoken alone, by the fewest edits.
    """
    alone = [bare(symbol) for word in words for symbol in word]
    word_of = [index for index, word in enumerate(words) for _ in word]
    spoken = [bare(symbol) for symbol in line]
    vowels = set(filter(is_vowel, {*alone, *spoken}))

    def swap(row: int, column: int) -> int:
        one, other = spoken[row - 1], alone[column - 1]
        if one == other:
            return 0
        return 1 if (one in vowels) == (other in vowels) else 5

    costs = [[2 * column for column in range(len(alone) + 1)]]
    for row in range(1, len(spoken) + 1):
        above, here = costs[-1], [2 * row]
        for column in range(1, len(alone) + 1):
            here.append(min(above[column - 1] + swap(row, column), above[column] + 2, here[-1] + 2))
        costs.append(here)

    owners = [0] * len(spoken)
    row, column = len(spoken), len(alone)
    while row and column:
        # A sound that only the line has, such as a linking r, stays with the word before it.
        owners[row - 1] = word_of[column - 1]
        if costs[row][column] == costs[row - 1][column - 1] + swap(row, column):
            row, column = row - 1, column - 1
        elif costs[row][column] == costs[row - 1][column] + 2:
            row -= 1
        else:
            column -= 1
    return owners
