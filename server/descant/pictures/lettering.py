"""Makes users' text safe to draw, and measures it without a font so that all formats agree."""

import re
import unicodedata
from functools import lru_cache

from descant.source.display import printable

_NOT_IN_XML = re.compile("[\ufffe\uffff]")
_LONGEST = 200
# In ems, near to Helvetica's.
_WIDTHS = {
    **dict.fromkeys("ijl'|", 0.23),
    **dict.fromkeys("ftI.,:;!/ ·[]", 0.28),
    **dict.fromkeys("r-()", 0.34),
    **dict.fromkeys("cksvxyzJ", 0.5),
    **dict.fromkeys("wCDGHNOQRU", 0.74),
    **dict.fromkeys("mM%", 0.84),
    **dict.fromkeys("W@…", 0.98),
}
_BOLDER = 1.07


@lru_cache(maxsize=8192)
def drawable(text: str) -> str:
    return _NOT_IN_XML.sub("\ufffd", printable(text[:_LONGEST]))


def text_width(text: str, size: float, bold: bool = False) -> float:
    return _ems(text) * size * (_BOLDER if bold else 1)


def shortened(text: str, room: float, size: float, bold: bool = False) -> str:
    """Cut a text to as much as fits in `room` pixels, which may be nothing."""
    text = drawable(text)
    if text_width(text, size, bold) <= room:
        return text
    room -= text_width("…", size, bold)
    for kept, char in enumerate(text):
        room -= text_width(char, size, bold)
        if room < 0:
            return f"{text[:kept].rstrip()}…" if kept else ""
    return text


@lru_cache(maxsize=8192)
def _ems(text: str) -> float:
    return sum(_WIDTHS.get(char) or _ems_by_kind(char) for char in text)


def _ems_by_kind(char: str) -> float:
    if unicodedata.combining(char):
        return 0
    if unicodedata.east_asian_width(char) in "WF":
        return 1
    return 0.68 if char.isupper() else 0.56
