"""Chord symbols and key signatures, to and from MusicXML's terms."""

from xml.etree.ElementTree import Element

from descant.formats.musicxml.document import text_of, whole_of
from descant.score.chords import Chord, intervals_of
from descant.score.pitch import LETTERS, MAJOR, Key, name_in_fifths, place_in_fifths

KINDS = {
    "major": "",
    "minor": "m",
    "augmented": "aug",
    "diminished": "dim",
    "dominant": "7",
    "major-seventh": "maj7",
    "minor-seventh": "m7",
    "diminished-seventh": "dim7",
    "augmented-seventh": "aug7",
    "half-diminished": "m7b5",
    "major-minor": "mM7",
    "major-sixth": "6",
    "minor-sixth": "m6",
    "dominant-ninth": "9",
    "major-ninth": "maj9",
    "minor-ninth": "m9",
    "dominant-11th": "11",
    "major-11th": "maj11",
    "minor-11th": "m11",
    "dominant-13th": "13",
    "major-13th": "maj13",
    "minor-13th": "m13",
    "suspended-second": "sus2",
    "suspended-fourth": "sus4",
    "power": "5",
}
# Not in the standard, but in files.
_OTHER_KINDS = {
    "dominant-seventh": "7",
    "half-diminished-seventh": "m7b5",
    "minor-major": "mM7",
    "min": "m",
    "maj": "",
    "augmented-ninth": "aug9",
    "suspended-fourth-seventh": "7sus4",
}
_USUAL_NAMES = {"sus4add7": "7sus4", "sus2add7": "7sus2", "sus4add7add9": "9sus4", "6add9": "69"}
# How many fifths each mode's tonic lies above that of the major key with its signature.
_MODE_FIFTHS = {
    "lydian": -1,
    "major": 0,
    "ionian": 0,
    "mixolydian": 1,
    "dorian": 2,
    "minor": 3,
    "aeolian": 3,
    "phrygian": 4,
    "locrian": 5,
}


class UnknownChord(Exception):
    pass


def chord_of(harmony: Element, semitones: int) -> Chord | None:
    """Read a chord symbol, transposed. Return None for N.C., or raise `UnknownChord`."""
    kind = text_of(harmony, "kind")
    if kind == "none":
        return None
    root = _pitch_class(harmony, "root")
    written = harmony.find("kind")
    shown = "" if written is None else written.get("text", "")
    quality = (KINDS | _OTHER_KINDS).get(kind, shown or kind)
    if len(quality) <= 20:
        quality += "".join(_degree(degree) for degree in harmony.findall("degree")[:8])
    # `C` and `b5` would read as a chord on C flat.
    quality = f"({quality})" if quality.startswith(("b", "#")) else quality
    quality = _USUAL_NAMES.get(quality, quality)
    intervals = intervals_of(quality) if len(quality) <= 40 else None
    if root is None or intervals is None:
        raise UnknownChord
    bass = _pitch_class(harmony, "bass")
    return Chord(root, quality, intervals, root if bass is None else bass).transposed(semitones)


def _pitch_class(harmony: Element, tag: str) -> int | None:
    step = text_of(harmony, f"{tag}/{tag}-step").upper()
    if len(step) != 1 or step not in LETTERS:
        return None
    return (MAJOR[LETTERS.index(step)] + whole_of(harmony, f"{tag}/{tag}-alter")) % 12


def _degree(degree: Element) -> str:
    value, alter = whole_of(degree, "degree-value"), whole_of(degree, "degree-alter")
    how = text_of(degree, "degree-type")
    if how == "subtract":
        return f"no{value}"
    if value == 7:
        # An added seventh is a minor one, which some programs call flat.
        return "M7" if alter > 0 else "add7"
    if alter:
        return f"{'#' if alter > 0 else 'b'}{value}"
    return f"add{value}"


def key_of(fifths: int, mode: str) -> Key:
    mode = mode if mode in _MODE_FIFTHS else "major"
    place = (fifths if abs(fifths) <= 7 else (fifths + 6) % 12 - 6) + _MODE_FIFTHS[mode] + 1
    return Key.of(name_in_fifths(place), mode)


def signature_of(key: Key) -> tuple[int, str]:
    """Return a key's sharps, or flats below 0, and its mode. They may be more than seven."""
    mode = key.mode if key.mode in _MODE_FIFTHS else "minor"
    return place_in_fifths(key.tonic.name) - 1 - _MODE_FIFTHS[mode], mode
