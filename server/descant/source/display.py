"""Users' text as it will look in a terminal."""

import re
import sys
from unicodedata import category, east_asian_width

# Controls could drive the terminal, and direction marks could reorder what is shown.
_UNSAFE = re.compile("[\x00-\x08\x0a-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
# Latin, general punctuation, kana and the usual Chinese characters.
_COMMON_BLOCKS = ((0xA0, 0x24F), (0x2010, 0x2027), (0x3000, 0x30FF), (0x4E00, 0x9FFF))


def printable(text: str) -> str:
    """Replace what is unsafe in a terminal, character for character so that columns hold."""
    return _UNSAFE.sub("\ufffd", text).replace("\t", " ")


def width(text: str) -> int:
    """Count terminal cells: two for most CJK characters, and none for a combining mark."""
    if text.isascii():
        return len(text)
    # Most text has only characters that stand alone, and the full tables are slow to load.
    if all(char.isascii() or _stands_alone(char) for char in text):
        return len(text) + sum(east_asian_width(char) in ("W", "F") for char in text)
    from wcwidth import wcswidth

    cells: int = wcswidth(printable(text))
    return cells if cells >= 0 else len(text)


def _stands_alone(char: str) -> bool:
    is_common = any(first <= ord(char) <= last for first, last in _COMMON_BLOCKS)
    return is_common and category(char)[0] in "LPZ"


def padded(text: str, cells: int) -> str:
    return text + " " * (cells - width(text))


def command_line(*words: object) -> str:
    """Quote a command for the user to paste. Windows' own shell does not know single quotes."""
    if sys.platform == "win32":
        from subprocess import list2cmdline as join  # noqa: TID251  # It only quotes.
    else:
        from shlex import join
    return join([str(word) for word in words])
