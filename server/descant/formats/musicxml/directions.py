"""Reads what a bar says of tempo and form: its bar lines, directions and sounds."""

import re
from xml.etree.ElementTree import Element

from descant.formats.musicxml.document import number_of, text_of
from descant.formats.musicxml.printed import PrintedBar
from descant.score.time import Fraction, Meter

NOTE_VALUES = {
    name: Fraction(8, 2**index)
    for index, name in enumerate(
        "breve whole half quarter eighth 16th 32nd 64th 128th 256th 512th 1024th".split()  # noqa: SIM905
    )
}
_SIGNS = ("segno", "coda", "dacapo", "dalsegno", "tocoda", "fine")
# Many programs write these as words alone, with nothing to say how they are played.
_SIGN_WORDS = {
    "dacapo": re.compile(r"(?:d\. ?c\b|dc\b|da capo)"),
    "dalsegno": re.compile(r"(?:d\. ?s\b|ds\b|dal segno)"),
    "tocoda": re.compile(r"(?:to|al|alla|zur) coda\b"),
    "fine": re.compile(r"\(?fine\W*$"),
    "coda": re.compile(r"\W*coda\W*$"),
}
_SECTION_WORDS = re.compile(
    r"\W?(intro|verse|(?:pre-? ?)?chorus|refrain|bridge|interlude|outro)(?: \d)?\W?", re.IGNORECASE
)
_TEMPO_WORDS = re.compile(r"(?:[♩𝅘𝅥\ueca5\ue1d5]|\bq)\s*(\.?)\s*=\s*(?:ca?\.?\s*)?(\d{2,3})\b")
_MOST_PASSES = 100


def meter_of(time: Element) -> Meter | None:
    """Read a time signature as one meter: 3+2/8 is 5/8, and 2/4+3/8 is 7/8."""
    pairs = []
    for beats, kind in zip(time.findall("beats")[:8], time.iterfind("beat-type"), strict=False):
        counts = re.findall("[0-9]{1,3}", (beats.text or "")[:40])
        denominator = number_of(kind.text)
        if denominator is None or not 1 <= denominator <= 1024:
            return None
        pairs.append((sum(map(int, counts)), int(denominator)))
    finest = max((denominator for _, denominator in pairs), default=1)
    numerator = sum(beats * finest // denominator for beats, denominator in pairs)
    return Meter(numerator, finest) if numerator else None


def read_barline(barline: Element, bar: PrintedBar, following: PrintedBar | None) -> None:
    for repeat in barline.iterfind("repeat"):
        if repeat.get("direction") == "backward":
            bar.repeat_ends = True
            if (times := number_of(repeat.get("times"))) is not None:
                bar.times = max(int(times), 1)
        elif barline.get("location") == "right" and following:
            following.repeat_starts = True
        else:
            bar.repeat_starts = True
    for ending in barline.iterfind("ending"):
        if ending.get("type") == "start":
            numbered, shown = _passes(ending.get("number", "")), _passes(ending.text or "")
            bar.ending = shown if shown > numbered else numbered
        else:
            bar.ending_stops = True
    _read_symbols(barline, bar)


def _passes(text: str) -> frozenset[int]:
    """Read the passes of an ending from text such as `1, 2` or `1.-3.`"""
    ranges = re.findall(r"([0-9]{1,3})\.?(?: ?[-–] ?([0-9]{1,3}))?", text[:200])
    return frozenset(
        turn
        for first, last in ranges
        for turn in range(max(int(first), 1), min(int(last or first), _MOST_PASSES) + 1)
    )


def read_direction(direction: Element, bar: PrintedBar, place: Fraction) -> None:
    sound = direction.find("sound")
    is_played = sound is not None and any(name in sound.attrib for name in _SIGNS)
    words = " ".join("".join(each.text or "" for each in direction.iter("words")).split())[:200]
    signs = [name for name, pattern in _SIGN_WORDS.items() if pattern.match(words.lower())]
    if not is_played:
        for name in signs:
            bar.signs.setdefault(name, "")
        if not signs:
            for kind in direction.iterfind("direction-type"):
                _read_symbols(kind, bar)
    if mark := text_of(direction, "direction-type/rehearsal"):
        bar.rehearsal = mark
    elif _SECTION_WORDS.fullmatch(words):
        bar.rehearsal = bar.rehearsal or words.strip(":.()[]").title()
    bar.is_swung |= words.lower().startswith(("swing", "shuffle", "medium swing"))
    if bpm := _marked_tempo(direction, words):
        bar.tempos.setdefault(place, bpm)
    if sound is not None:
        read_sound(sound, bar, place)


def _read_symbols(parent: Element, bar: PrintedBar) -> None:
    for name in ("segno", "coda"):
        if parent.find(name) is not None:
            bar.signs.setdefault(name, parent.get(name, ""))


def _marked_tempo(direction: Element, words: str) -> float | None:
    if (mark := direction.find("direction-type/metronome")) is not None:
        unit = NOTE_VALUES.get(text_of(mark, "beat-unit"))
        pace = re.search(r"[0-9]{1,4}(?:\.[0-9]{1,6})?", text_of(mark, "per-minute"))
        if unit and pace:
            return float(pace[0]) * float(unit) * (2 - 0.5 ** len(mark.findall("beat-unit-dot")))
    if typed := _TEMPO_WORDS.search(words):
        return float(typed[2]) * (1.5 if typed[1] else 1)
    return None


def read_sound(sound: Element, bar: PrintedBar, place: Fraction) -> None:
    if (bpm := number_of(sound.get("tempo"))) and bpm > 0:
        bar.tempos[place] = round(float(bpm), 2) or 1.0
    for name in _SIGNS:
        if sound.get(name, "no") != "no":
            bar.signs[name] = sound.get(name, "")
    bar.repeat_starts |= sound.get("forward-repeat") == "yes"
    bar.is_swung |= sound.find("swing/first") is not None
