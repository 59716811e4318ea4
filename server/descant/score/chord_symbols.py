"""What a chord symbol means in a key."""

import re
from functools import lru_cache

from descant.score.chords import Chord, intervals_of
from descant.score.pitch import MAJOR, Key, Pitch, alteration

_NUMERALS = ("i", "ii", "iii", "iv", "v", "vi", "vii")
_NUMERAL = r"(?P<sign>[#b]?)(?P<numeral>VII|VI|V|IV|III|II|I|vii|vi|v|iv|iii|ii|i)"
_LETTER = r"(?P<letter>[A-Ga-g](?:##?|bb?)?)"
_ROOT = re.compile(f"{_NUMERAL}|{_LETTER}")
_BASS = re.compile(rf"{_NUMERAL}|{_LETTER}|(?P<degree_sign>[#b]?)(?P<degree>[1-7])")
_HAS_THIRD = re.compile(r"m(?!aj)|-|dim|°|o|ø|Ø|aug|\+")


def split_root(symbol: str) -> tuple[str, str]:
    root = _ROOT.match(symbol)
    return (root.group(), symbol[root.end() :]) if root else ("", symbol)


def is_numeral(symbol: str) -> bool:
    """Whether a chord symbol starts with a Roman numeral."""
    return symbol.lstrip("b#").startswith(("I", "V", "i", "v"))


@lru_cache(maxsize=1024)
def chord_of(symbol: str, key: Key) -> Chord | None:
    """None if the symbol is no chord."""
    root = _ROOT.match(symbol)
    if root is None:
        return None
    quality, slash, under = symbol[root.end() :].rpartition("/")
    if not slash or (quality.endswith("6") and under == "9"):
        quality, under = symbol[root.end() :], ""
    bass = _BASS.fullmatch(under)
    if slash and not bass and not quality.endswith("6/9"):
        return None

    if root["numeral"] and root["numeral"].islower() and not _HAS_THIRD.match(quality):
        quality = f"m{quality}"
    intervals = intervals_of(quality)
    if intervals is None:
        return None
    if bass and bass["numeral"] and root["numeral"]:
        # V/V is the dominant of the dominant.
        mode = "minor" if bass["numeral"].islower() else "major"
        key, bass = Key(Pitch.usual(60 + _pitch_class(bass, key, ())), mode), None
    tone = _pitch_class(root, key, intervals)
    return Chord(tone, quality, intervals, _pitch_class(bass, key, ()) if bass else tone)


def _pitch_class(found: re.Match[str], key: Key, intervals: tuple[int, ...]) -> int:
    if found["letter"]:
        return Pitch.spelled(found["letter"], 4).midi % 12
    if not found["numeral"]:
        return key.degree(int(found["degree"]) - 1, alteration(found["degree_sign"])).midi % 12
    degree = _NUMERALS.index(found["numeral"].lower())
    semitones = key.scale[degree] + alteration(found["sign"])
    # As charts have it: bVII in A minor is G, the same as VII, and vii° is on the leading note.
    if found["sign"] == "b":
        semitones = MAJOR[degree] - 1
    elif degree == 6 and not found["sign"] and {3, 6} <= set(intervals):
        semitones = 11
    return (key.tonic.midi + semitones) % 12
