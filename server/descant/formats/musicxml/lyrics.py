"""What a note's `<lyric>` elements say, line by line."""

import re
import unicodedata
from typing import NamedTuple
from xml.etree.ElementTree import Element

from descant.formats.musicxml.document import text_of

# The key of a line that every verse shares. Verses count from 1, and translations from -1 down.
CHORUS = 0

_MOST_LINES = 200
_VERSE_NUMBER = re.compile(r"\(?\d{1,2}(?:\.?\s?[-–,+&/]\s?\d{1,2}){0,9}[.):、]+(?!\d)\s*")
_ELISION = re.compile(r"[\s‿⁀~_\u035c\u0361\ue550-\ue552]+|(?<=\w)[.,;!?](?=\w)")
_HYPHENS = "-‐‑–"
_HOLDS = frozenset("-‐‑–—―_ー〜~")
_APOSTROPHES = str.maketrans("’‘ʼ`´", "'''''")


class PrintedLyric(NamedTuple):
    # Without punctuation. Spaces part the syllables of an elision, and "" holds a vowel.
    text: str
    joins_next: bool = False
    # An extender line follows it.
    extends: bool = False


def syllables_of(note: Element) -> dict[int, PrintedLyric]:
    found: dict[int, PrintedLyric] = {}
    for lyric in note.findall("lyric")[:_MOST_LINES]:
        if (syllable := _syllable(lyric)) is None:
            continue
        line = _line(lyric)
        # Some programs give every verse the same number.
        while line in found:
            line += -1 if line < 0 else 1
        found[line] = syllable
    return found


def line_name(line: int) -> str:
    return "the chorus" if line == CHORUS else f"verse {line}"


def _line(lyric: Element) -> int:
    """Read a lyric's line from a number such as `2`, `part1verse2`, `2translation` or `chorus`."""
    number, name = lyric.get("number", "").lower(), lyric.get("name", "").lower()
    digits = re.findall("[0-9]{1,3}", number) or re.findall("[0-9]{1,3}", name)
    verse = max(int(digits[-1]), 1) if digits else 1
    if "translation" in number + name:
        return -verse
    return CHORUS if verse == 1 and re.search("chorus|refrain", number + name) else verse


def _syllable(lyric: Element) -> PrintedLyric | None:
    typed = "".join(
        (child.text or "") if child.tag == "text" else " "
        for child in lyric
        if child.tag in ("text", "elision", "syllabic")
    )
    typed = unicodedata.normalize("NFKC", typed.translate(_APOSTROPHES)).strip()
    if lyric.find("humming") is not None:
        typed = typed or "mm"
    if label := _VERSE_NUMBER.match(typed):
        typed = typed[label.end() :]
    extend = lyric.find("extend")
    extends = extend is not None and extend.get("type") != "stop"
    if _HOLDS.issuperset(typed):
        return PrintedLyric("", extends=True) if typed or extend is not None else None
    text = " ".join(filter(None, map(_bare, _ELISION.split(typed))))
    if not text:
        return None
    kinds = [text_of(kind, ".") for kind in lyric.iterfind("syllabic")]
    joins = typed[-1] in _HYPHENS or kinds[-1:] in (["begin"], ["middle"])
    return PrintedLyric(text, joins and typed[-1] not in ".!?", extends or typed[-1] in "_ー")


def _bare(word: str) -> str:
    if word == "+":
        return word
    letters = "".join(
        char
        for char in word.replace("&", "and")
        if char == "'" or unicodedata.category(char)[0] in "LMN"
    )
    # `あー` is one long vowel.
    letters = letters.rstrip("ー") or letters
    return letters if letters.strip("'") else ""
