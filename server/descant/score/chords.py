"""Chords, the vocabulary of their qualities, and what a symbol means in a key."""

import re
from functools import lru_cache
from typing import NamedTuple

from descant.score.pitch import MAJOR, NOTE_NAME, Key, Pitch, alteration

_QUALITY = re.compile(
    r"""(?P<triad>min|Min|mi|m(?!aj|a\d)|-|dim|°|o(?!mit)|ø|Ø|aug|\+)?
        \(?(?P<major>maj|Maj|MAJ|ma|M|Δ|△|\^)?
        (?P<extent>6/?9|13|11|9|7|6|5|4|2)?""",
    re.VERBOSE,
)
_MODIFIER = re.compile(
    r"[(),]|(?P<how>sus|add[#b]?|no|omit|alt|aug|maj|M|[#b+-]|(?<=[(,]))(?P<degree>13|11|[2-79])?"
)
_SEMITONES = {2: 2, 3: 4, 4: 5, 5: 7, 6: 9, 7: 10, 9: 14, 11: 17, 13: 21}
_SHIFTS = {"#": 1, "+": 1, "b": -1, "-": -1}
_TRIADS = {
    **dict.fromkeys(("min", "Min", "mi", "m", "-"), (3, 7)),
    **dict.fromkeys(("dim", "°", "o", "ø", "Ø"), (3, 6)),
    **dict.fromkeys(("aug", "+"), (4, 8)),
}
COMMON_QUALITIES = ("m", "7", "m7", "maj7", "dim", "dim7", "aug", "sus2", "sus4", "add9", "m7b5")
_NUMERALS = ("i", "ii", "iii", "iv", "v", "vi", "vii")
_NUMERAL = r"(?P<sign>[#b]?)(?P<numeral>VII|VI|V|IV|III|II|I|vii|vi|v|iv|iii|ii|i)"
_LETTER = f"(?P<letter>{NOTE_NAME})"
_ROOT = re.compile(f"{_NUMERAL}|{_LETTER}")
_BASS = re.compile(rf"{_NUMERAL}|{_LETTER}|(?P<degree_sign>[#b]?)(?P<degree>[1-7])")
_HAS_THIRD = re.compile(r"m(?!aj)|-|dim|°|o|ø|Ø|aug|\+")


class Chord(NamedTuple):
    # Pitch classes: C is 0.
    root: int
    quality: str
    intervals: tuple[int, ...]
    bass: int

    @property
    def tones(self) -> frozenset[int]:
        return frozenset((self.root + interval) % 12 for interval in self.intervals)

    def transposed(self, semitones: int) -> "Chord":
        if not semitones:
            return self
        return self._replace(root=(self.root + semitones) % 12, bass=(self.bass + semitones) % 12)

    def __str__(self) -> str:
        bass = "" if self.bass == self.root else f"/{Pitch.usual(self.bass).name}"
        return f"{Pitch.usual(self.root).name}{self.quality}{bass}"


@lru_cache(maxsize=512)
def intervals_of(quality: str) -> tuple[int, ...] | None:
    """The semitones above the root for a suffix such as `m7b5`, or None if it is unknown."""
    head = _QUALITY.match(quality)
    if head is None or quality.count("(") != quality.count(")") or quality.endswith(","):
        return None
    tones = _stacked(head["triad"], head["major"], head["extent"])
    position = head.end()
    while position < len(quality):
        found = _MODIFIER.match(quality, position)
        if found is None or found.end() == position:
            return None
        degree = int(found["degree"]) if found["degree"] else None
        if found["how"] is not None and not _modify(tones, found["how"], degree):
            return None
        position = found.end()
    return tuple(sorted(set(tones.values())))


def _stacked(triad: str | None, major: str | None, extent: str | None) -> dict[int, int]:
    """The semitones above the root of each degree, before any modifier."""
    third, fifth = _TRIADS.get(triad or "", (4, 7))
    tones = {1: 0, 3: third, 5: fifth}
    if extent is None and (triad in ("ø", "Ø") or major in ("Δ", "△", "^")):
        extent = "7"
    if extent == "5":
        if triad is None:
            del tones[3]
    elif extent in ("2", "4", "6"):
        tones[int(extent)] = _SEMITONES[int(extent)]
        if extent == "4":
            del tones[3]
    elif extent in ("69", "6/9"):
        tones |= {6: 9, 9: 14}
    elif extent:
        tones[7] = 11 if major else 9 if triad in ("dim", "°", "o") else 10
        # A thirteenth chord leaves out its eleventh.
        tones |= {n: _SEMITONES[n] for n in (9, int(extent)) if 7 < n <= int(extent)}
    return tones


def _modify(tones: dict[int, int], how: str, degree: int | None) -> bool:
    """Apply one modifier, such as `sus4` or `b9`. Returns whether it makes sense."""
    if how == "sus" and degree in (None, 2, 4):
        tones.pop(3, None)
        tones[degree or 4] = _SEMITONES[degree or 4]
    elif how == "alt" and degree is None:
        tones |= {5: 8, 7: 10, 9: 13}
    elif how in ("aug", "+") and degree is None:
        tones[5] = 8
    elif degree is None or how in ("sus", "alt", "aug"):
        return False
    elif how in ("no", "omit"):
        tones.pop(degree, None)
    elif how in ("maj", "M"):
        tones |= {degree: _SEMITONES[degree], 7: 11}
    else:
        tones[degree] = _SEMITONES[degree] + _SHIFTS.get(how[-1:], 0)
    return True


def split_root(symbol: str) -> tuple[str, str]:
    root = _ROOT.match(symbol)
    return (root.group(), symbol[root.end() :]) if root else ("", symbol)


def is_numeral(symbol: str) -> bool:
    """Whether a chord symbol starts with a Roman numeral."""
    return symbol.lstrip("b#").startswith(("I", "V", "i", "v"))


@lru_cache(maxsize=1024)
def chord_of(symbol: str, key: Key) -> Chord | None:
    """The chord that a symbol names in a key, or None if it names none."""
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
