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
