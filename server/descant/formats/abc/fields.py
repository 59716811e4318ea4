"""What the values of ABC's fields mean. Lengths are in beats."""

import re
from collections.abc import Mapping
from typing import NamedTuple

from descant.formats.musicxml.harmony import signature_of
from descant.score.pitch import FIFTHS, MODES, Key
from descant.score.time import Fraction, Meter
from descant.source import limits
from descant.source.diagnostics import DescantError

ACCIDENTALS = {"^^": 2, "^": 1, "=": 0, "_": -1, "__": -2}
_TONIC = re.compile(r"([A-G]|[a-g](?![a-z]{3}|[a-z]*=))([#b♯♭]?)(?:\s*([A-Za-z]+)\b(?!\s*=))?")
_GERMAN_TONIC = re.compile(r"^(?:H(?![Pp])|[AE]s|[CDG]es|[ACDFG]is)")
_MODES = {name[:3]: name for name in MODES if " " not in name} | {"m": "minor", "mi": "minor"}
_CLEF = re.compile(r"(?i)(?:clef\s*=\s*[CFG]|\b(treble|alto|tenor|bass|baritone|perc))\d?([+-]8)?")
_PROPERTY = re.compile(r'([a-z]+)\s*=\s*(?:"([^"]*)"|(\S*))')
# How many octaves `middle=` has moved the notes up from the clef's usual place.
_RAISED = {"bass": {"d": 2, "D": 1}, "alto": {"c": 1}, "tenor": {"a": 2, "A": 1}}
_FRACTION = r"(\d{1,3})\s*/\s*([1-9]\d{0,2})"
_TEMPO_WORDS = {
    "grave": 40,
    "largo": 50,
    "lento": 55,
    "larghetto": 63,
    "adagio": 70,
    "slow": 70,
    "slowly": 70,
    "andante": 88,
    "andantino": 92,
    "moderato": 108,
    "moderate": 108,
    "moderately": 108,
    "allegretto": 116,
    "allegro": 132,
    "lively": 132,
    "fast": 140,
    "vivace": 160,
    "presto": 180,
    "prestissimo": 200,
}


class AbcSignature(NamedTuple):
    fifths: int
    mode: str
    # The semitones that each letter is altered by.
    alterations: Mapping[str, int]


NO_SIGNATURE = AbcSignature(0, "", {})


class Transposition(NamedTuple):
    """How a voice sounds, against how it is written."""

    clef_octaves: int = 0
    octaves: int = 0
    semitones: int = 0


def signature_in(text: str, before: AbcSignature) -> AbcSignature | None:
    """Read a `K:` field, which may hold only a clef. Return None if it can't be read."""
    text = _GERMAN_TONIC.sub(_in_english, text)
    # A natural, as in `Dmix=c` or `D mix =c`, is set apart so that it is taken for no property.
    text = re.sub(r"(^[A-G][#b]?[A-Za-z]*|\s)(=[A-Ga-g])", r"\1 ♮\2", text)
    plain = _CLEF.sub("", _PROPERTY.sub("", text)).strip()
    explicit = re.findall(r"(\^\^?|__?|=)([A-Ga-g])", plain)
    if plain.startswith(("HP", "Hp")):
        signature = AbcSignature(2, "mixolydian", {"F": 1, "C": 1})
    elif plain.lower().startswith("none"):
        signature = NO_SIGNATURE
    elif found := _TONIC.match(plain):
        word = (found[3] or "").lower()
        mode = _MODES.get(word[:3], "major") if found[3] != "M" else "major"
        # `Bn` may be anything, while a word after a space is a remark.
        if word and word[:3] not in (*_MODES, "exp") and found.start(3) == found.end(2):
            return None
        tonic = found[1].upper() + found[2].replace("♯", "#").replace("♭", "b")
        fifths, _ = signature_of(Key.of(tonic, mode))
        alterations = {letter: (fifths - at + 6) // 7 for at, letter in enumerate(FIFTHS)}
        signature = AbcSignature(fifths, mode, {} if "exp" in plain.lower() else alterations)
    elif plain and not explicit:
        return None
    else:
        signature = before
    changes = {letter.upper(): ACCIDENTALS[sign] for sign, letter in explicit}
    return signature._replace(alterations={**signature.alterations, **changes})


def _in_english(tonic: re.Match[str]) -> str:
    name = tonic[0]
    return "B" if name == "H" else name[0] + ("#" if name.endswith("is") else "b")


def properties_in(text: str) -> dict[str, str]:
    return {name: in_quotes or bare for name, in_quotes, bare in _PROPERTY.findall(text)}


def transposition_in(text: str, before: Transposition) -> Transposition:
    """Read the clef and the transposition in a `K:` or `V:` field. What it omits stays."""
    stated = properties_in(text)
    clef_octaves, octaves, semitones = before
    if clef := _CLEF.search(re.sub(r'"[^"]*"|\b(?:name|nm|sname|snm|subname)=\S*', "", text)):
        clef_octaves = int(clef[2] or 0) // 8
        if not {"transpose", "t", "octave"} & stated.keys():
            middle = stated.get("middle") or stated.get("m", "")
            clef_octaves -= _RAISED.get((clef[1] or "").lower(), {}).get(middle, 0)
    if ottava := re.search(r"\s([+-]8)(?:va)?\b", f" {text}"):
        clef_octaves = int(ottava[1]) // 8
    if re.fullmatch(r"[+-]?\d", stated.get("octave", "")):
        octaves = int(stated["octave"])
    if re.fullmatch(r"[+-]?\d\d?", shift := stated.get("transpose") or stated.get("t", "")):
        semitones = int(shift)
    return Transposition(clef_octaves, octaves, semitones)


def meter_in(text: str) -> Meter | None:
    """Read an `M:` field. None is free meter."""
    if found := re.match(r"\(?(\d{1,3}(?:\s*\+\s*\d{1,3}){0,8})\)?\s*/\s*([1-9]\d?)", text):
        numerator = sum(map(int, found[1].split("+")))
        return Meter(numerator, int(found[2])) if numerator else None
    return {"C": Meter(4, 4), "C|": Meter(2, 2)}.get(text.replace(" ", "").upper())


def unit_in(text: str) -> Fraction | None:
    found = re.match(rf"{_FRACTION}|1$", text)
    return (4 * Fraction(int(found[1] or 1), int(found[2] or 1)) or None) if found else None


def default_unit(meter: Meter | None) -> Fraction:
    return Fraction(1, 4) if meter and meter.length < 3 else Fraction(1, 2)


def tempo_in(text: str, unit: Fraction, meter: Meter | None) -> tuple[float | None, str]:
    """Read a `Q:` field as beats a minute, with how it was guessed if it was."""
    plain = re.sub(r'"[^"]*"', " ", text)
    pulse = meter.pulse if meter else Fraction(1)
    pace = r"(\d{1,4}(?:\.\d{1,3})?)"
    before, equals, after = plain.partition("=")
    if equals and (found := re.search(pace, after)):
        beat = sum(4 * Fraction(int(a), int(b)) for a, b in re.findall(_FRACTION, before))
        if units := re.fullmatch(r"\s*[CL](\d?)\s*", before):
            beat = unit * int(units[1] or 1)
        return float(found[1]) * float(beat or pulse), ""
    if found := re.fullmatch(rf"\s*{pace}\s*(?i:bpm)?\s*", plain):
        # The standard counts the unit. Where that would crawl, the writer meant the beat.
        beat = unit if float(found[1]) * unit >= 50 else max(pulse, unit)
        counted = f"notes of {beat / 4}"
        return float(found[1]) * float(beat), f"names no note, and is taken to count {counted}"
    for word in re.findall("[a-z]+", text.lower()):
        if bpm := _TEMPO_WORDS.get(word):
            return float(bpm), f"has no number, and is taken as {bpm}"
    return None, "can't be read, and is left out"


def order_in(text: str) -> str | None:
    """Spell out the order of parts in a header's `P:` field: `A(BC)2` is `ABCBC`."""
    if not re.fullmatch(r"[A-Z\d(). ]+", text):
        return None
    groups, last = [""], ""
    for token in re.findall(r"\d{1,6}|[A-Z()]", text):
        if token == "(":
            groups.append("")
            last = ""
        elif token == ")" and len(groups) > 1:
            last = groups.pop()
            groups[-1] += last
        elif token.isdigit():
            groups[-1] += last * min(int(token) - 1, limits.MAX_BARS // max(len(last), 1) + 1)
        elif token != ")":
            last = token
            groups[-1] += token
        if sum(map(len, groups)) > limits.MAX_BARS or len(groups) > limits.MAX_NESTING:
            raise DescantError(
                f"`P:` plays more than {limits.MAX_BARS:,} parts, or nests more than "
                f"{limits.MAX_NESTING} deep, the limit"
            )
    return "".join(groups) or None
