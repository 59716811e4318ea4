"""A plain reading of what a MusicXML file prints: each part's notes, and each bar's signs."""

import io
import re
import unicodedata
import zipfile
from collections import Counter
from dataclasses import dataclass, field
from fractions import Fraction
from typing import NamedTuple
from xml.etree import ElementTree
from xml.etree.ElementTree import Element

_SEMITONES = dict(zip("CDEFGAB", (0, 2, 4, 5, 7, 9, 11), strict=True))
_SHAPES = ("half", "quarter", "eighth", "16th", "32nd", "64th")
_JUMP_WORDS = {
    "dacapo": r"(d\.? ?c\b|da capo)",
    "dalsegno": r"(d\.? ?s\b|dal segno|dal \W)",
    "tocoda": r"to coda",
    "fine": r"\W*fine\W*$",
    "coda": r"\W*coda\W*$",
}


class PageLyric(NamedTuple):
    text: str
    # As the file has it: single, begin, middle or end.
    syllabic: str
    # It ends with a mark that ends a clause.
    is_stopped: bool
    # The verse number that is printed before it, or 0.
    label: int = 0


@dataclass(eq=False)
class PageNote:
    voice: str
    staff: str
    onset: Fraction
    end: Fraction
    # The highest first.
    pitches: list[int]
    # By their line.
    lyrics: dict[int, PageLyric]
    # The pitches that a tie starts from, and those that one ends on.
    ties: set[int]
    tied: set[int]
    graces: list[int]
    is_small: bool
    small_pitches: list[int] = field(default_factory=list)
    # The one verse that its voice is written for, or 0.
    only_in: int = 0


class PagePart(NamedTuple):
    name: str
    # For each bar: its notes, how far its notes and rests reach, and its meter's length.
    bars: list[list[PageNote]]
    reaches: list[Fraction]
    meters: list[Fraction]


@dataclass
class PageBar:
    number: str
    opens: bool = False
    # How often the passage that it closes is played, if it closes one.
    times: int = 0
    ending: set[int] = field(default_factory=set)
    ends_ending: bool = False
    signs: set[str] = field(default_factory=set)
    is_swung: bool = False


def page_of(data: bytes) -> tuple[list[PageBar], list[PagePart]] | None:
    if data.startswith(b"PK"):
        archive = zipfile.ZipFile(io.BytesIO(data))
        names = [name for name in archive.namelist() if not name.startswith(("META-INF", "__"))]
        data = archive.read(next(name for name in names if name.endswith("xml")))
    root = ElementTree.fromstring(data)
    if root.tag != "score-partwise":
        return None
    names = {
        part.get("id"): _spaced(part.findtext("part-name")) for part in root.iter("score-part")
    }
    longest = max(root.findall("part"), key=len)
    bars = [PageBar(measure.get("number", "")) for measure in longest.findall("measure")]
    meters = [_meters(part, len(bars)) for part in root.findall("part")]
    return bars, [
        _part(part, names.get(part.get("id"), ""), bars, own, meters)
        for part, own in zip(root.findall("part"), meters, strict=True)
    ]


def _meters(part: Element, bars: int) -> list[Fraction]:
    meters = [Fraction(4)]
    for measure in part.findall("measure"):
        meters.append(meters[-1])
        if (beats := measure.findtext("attributes/time/beats")) is not None:
            kind = int(measure.findtext("attributes/time/beat-type"))
            meters[-1] = Fraction(4 * sum(map(int, beats.split("+"))), kind)
    return (meters[1:] + meters[-1:] * bars)[:bars]


def _drawn_length(rest: Element) -> Fraction | None:
    if rest.findtext("type") not in _SHAPES:
        return None
    length = Fraction(2, 2 ** _SHAPES.index(rest.findtext("type")))
    length *= 2 - Fraction(1, 2 ** len(rest.findall("dot")))
    tuplet = [int(rest.findtext(f"time-modification/{n}-notes") or 1) for n in ("normal", "actual")]
    return length * Fraction(*tuplet)


def _spaced(text: str | None) -> str:
    return " ".join((text or "").split())


def _part(
    element: Element,
    name: str,
    bars: list[PageBar],
    meters: list[Fraction],
    every_meter: list[list[Fraction]],
) -> PagePart:
    part = PagePart(name, [[] for _ in bars], [Fraction(0)] * len(bars), meters)
    divisions, shift = Fraction(1), 0
    graces: dict[str, list[Element]] = {}
    for index, measure in enumerate(element.findall("measure")):
        now = onset = Fraction(0)
        meter = meters[index]
        is_polymetric = any(other[index] != meter for other in every_meter)
        for child in measure:
            length = Fraction(child.findtext("duration") or 0) / divisions
            if is_polymetric and child.find("rest") is not None:
                length = _drawn_length(child) or length
            if child.tag == "attributes":
                divisions = Fraction(child.findtext("divisions") or divisions)
                if child.find("transpose") is not None:
                    octaves = int(child.findtext("transpose/octave-change") or 0)
                    shift = int(child.findtext("transpose/chromatic") or 0) + 12 * octaves
            elif child.tag in ("backup", "forward"):
                now = now + length if child.tag == "forward" else max(now - length, Fraction(0))
            elif child.tag != "note":
                _read_signs(child, bars, index)
            elif child.find("grace") is not None:
                if child.find("chord") is None and child.find("pitch") is not None:
                    graces.setdefault(child.findtext("voice") or "1", []).append(child)
            else:
                if child.find("chord") is None:
                    onset, now = now, now + length
                if child.find("rest") is None:
                    _add(part.bars[index], child, onset, onset + length, shift, graces)
                elif not onset and child.findtext("type") in (None, "whole") and length >= meter:
                    # A whole rest fills a bar of any length.
                    continue
            if child.tag in ("note", "forward"):
                part.reaches[index] = max(part.reaches[index], now)
    return part


def _pitch(note: Element, shift: int) -> int:
    if note.find("pitch") is None:
        return 60
    natural = _SEMITONES[note.findtext("pitch/step")] + 12 * int(note.findtext("pitch/octave"))
    return natural + 12 + round(float(note.findtext("pitch/alter") or 0)) + shift


def _add(
    notes: list[PageNote],
    element: Element,
    onset: Fraction,
    end: Fraction,
    shift: int,
    waiting: dict[str, list[Element]],
) -> None:
    voice, pitch = element.findtext("voice") or "1", _pitch(element, shift)
    if element.find("chord") is None or not notes or notes[-1].onset != onset:
        graces = waiting.pop(voice, [])
        is_small = (
            element.find("cue") is not None
            or element.get("print-object") == "no"
            or element.findtext("notehead") == "slash"
        )
        leading = [_pitch(grace, shift) for grace in graces]
        staff = element.findtext("staff") or "1"
        notes.append(PageNote(voice, staff, onset, end, [], {}, set(), set(), leading, is_small))
    elif element.find("cue") is not None and not notes[-1].is_small:
        # A small notehead in a chord is an alternative.
        notes[-1].small_pitches.append(pitch)
        return
    else:
        graces = []
    note = notes[-1]
    note.pitches = sorted({*note.pitches, pitch}, reverse=True)
    for each in (*graces, element):
        for line, lyric in _lyrics(each).items():
            if (before := note.lyrics.get(line)) and graces:
                lyric = lyric._replace(text=f"{before.text} {lyric.text}")
            elif before:
                continue
            note.lyrics[line] = lyric
    for tie in (*element.iter("tie"), *element.iter("tied")):
        (note.tied if tie.get("type") == "stop" else note.ties).add(pitch)


def _lyrics(note: Element) -> dict[int, PageLyric]:
    lyrics: dict[int, PageLyric] = {}
    seen: Counter[int] = Counter()
    for lyric in note.findall("lyric"):
        typed = " ".join(text.text or "" for text in lyric.findall("text"))
        typed = re.sub(r"^\([A-Z][a-z]+\)\s+(?=\W?[A-Z])", "", typed)
        if typed in ("pp", "mp", "mf", "ff", "cresc.") and lyric.findtext("syllabic") == "single":
            continue
        label = re.match(r"\W*(\d+)\.", typed)
        typed = re.sub(
            r"^\W*\d+(?:\W+\d+)*(?:[.)]+|\s(?=\w))", "", unicodedata.normalize("NFC", typed)
        ).strip()
        typed = re.sub(
            r"[\s‿\u035c\u0361_~\ue550-\ue552]+|(?<=\w)[.,;!?](?=\w)", " ", typed
        ).strip()
        line = int((re.findall(r"\d+", lyric.get("number", "")) or [1])[-1]) or 1
        if re.search(r"[^\W\d_ー]|&", typed) or (typed and lyric.findtext("syllabic") == "begin"):
            syllabic = [kind.text for kind in lyric.findall("syllabic")][-1:] or ["single"]
            if re.match(r"[-–‒]\s*[a-zà-ÿ]", typed):
                syllabic = ["middle" if syllabic[0] in ("begin", "middle") else "end"]
            if typed.endswith("-") and syllabic[0] != "middle":
                syllabic = ["middle" if syllabic[0] == "end" else "begin"]
            is_stopped = bool(re.search(r"[.!?,;:]\W*$", typed))
            lyrics[line + seen[line]] = PageLyric(
                typed, syllabic[0], is_stopped, int(label[1]) if label else 0
            )
            seen[line] += 1
    return lyrics


def _passes(text: str) -> set[int]:
    spans = re.findall(r"(\d+)\.?(?: ?[-–] ?(\d+))?", text)
    return {turn for first, last in spans for turn in range(int(first), int(last or first) + 1)}


def _read_signs(element: Element, bars: list[PageBar], index: int) -> None:
    bar = bars[index]
    for repeat in element.iter("repeat"):
        if repeat.get("direction") == "backward":
            bar.times = int(repeat.get("times", 2))
        elif element.get("location") != "right":
            bar.opens = True
        elif index + 1 < len(bars):
            bars[index + 1].opens = True
    for ending in element.iter("ending"):
        if ending.get("type") == "start":
            numbered, shown = _passes(ending.get("number", "")), _passes(ending.text or "")
            bar.ending = shown if shown > numbered else numbered or shown
            # A bracket that follows a first ending is the second, whatever it is called.
            if bar.ending == {1} and bars[index - 1].times and bars[index - 1].ends_ending:
                bar.ending = {2}
        else:
            bar.ends_ending = True
    played = {name for sound in element.iter("sound") for name in sound.attrib}
    words = "".join(each.text or "" for each in element.iter("words")).strip().lower()
    said = {name for name, pattern in _JUMP_WORDS.items() if re.match(pattern, words)}
    drawn = {name for name in ("segno", "coda") if next(element.iter(name), None) is not None}
    bar.signs |= played & {*_JUMP_WORDS, "segno"} or said or drawn
    bar.is_swung |= bool(re.search("swing|shuffle", words)) or any(element.iter("swing"))
