"""What keyboards and input methods produce, read as its plain form."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

_LOOKALIKES = {
    "“”„‟＂″〝〞〟": '"',
    "‘’‚‛′´ʼ": "'",
    "‐‑‒–−﹣": "-",
    "♯": "#",
    "♭": "b",
    "。｡": ".",
    "、､": ",",
    "【「『〔｢": "[",
    "】」』〕｣": "]",
    "│∣¦": "|",
    "〜": "~",
    "∶": ":",
    "⁄": "/",
}
_PLAIN = {char: plain for chars, plain in _LOOKALIKES.items() for char in chars} | {
    "…": "...",
    "⋯": "...",
    "𝄪": "##",
    "𝄫": "bb",
}
# Slow to compile, and a song in ASCII never needs them.
_QUOTED = r'"(?:[^"\\]|\\.)*"|[“”„＂](?:[^"“”＂\\]|\\.)*["“”＂]'
_STRAY_LONG_VOWEL = "(?<![ぁ-ー])ー"
_SYLLABLE_END = r"(?:[ぁ-ー]\)?|[\u3400-\u9fff가-힣])$"
_VOICING_MARKS = {"゛": "\u3099", "゜": "\u309a", "ﾞ": "\u3099", "ﾟ": "\u309a"}


class PlainText(NamedTuple):
    text: str
    # Where each character, and the end, was in the line as typed. None if nothing moved.
    columns: Sequence[int] | None = None

    def column(self, index: int) -> int:
        return index if self.columns is None else self.columns[index]

    def replaced(self, start: int, end: int, text: str) -> "PlainText":
        """With other text standing in for a part of the line."""
        old = range(len(self.text) + 1) if self.columns is None else self.columns
        columns = [*old[:start], *[old[start]] * len(text), *old[end:]]
        return PlainText(self.text[:start] + text + self.text[end:], columns)


def plain(line: str) -> PlainText:
    """Text between quotes is kept, but for composing its accents."""
    if line.isascii() and line.isprintable():
        return PlainText(line)
    unchanged = all(_plain_form(char) == char for char in set(line))
    if (
        unchanged
        and unicodedata.is_normalized("NFC", line)
        and not re.search(_STRAY_LONG_VOWEL, line)
    ):
        return PlainText(line)

    quoted = {
        at
        for found in re.finditer(_QUOTED, line)
        for at in range(found.start() + 1, found.end() - 1)
    }
    chars: list[str] = []
    columns: list[int] = []
    for column, char in enumerate(line):
        form = char if column in quoted else _plain_form(char)
        if chars and form >= "\u0300":
            composed = unicodedata.normalize("NFC", chars[-1] + form)
            if len(composed) == 1:
                chars[-1] = composed
                continue
        if form in ("ー", "~") and column not in quoted:
            form = _long_vowel_or_dash(
                char, form, "".join(chars[-2:]), line[column + 1 : column + 2]
            )
        for part in form:
            chars.append(part)
            columns.append(column)
    columns.append(len(line))
    unmoved = len(chars) == len(line) and columns == list(range(len(columns)))
    return PlainText("".join(chars), None if unmoved else columns)


def _long_vowel_or_dash(typed: str, form: str, before: str, after: str) -> str:
    """A Japanese keyboard gives `ー` for the hyphen, and lyrics use a wave for `ー`."""
    after_syllable = re.search(_SYLLABLE_END, before) is not None
    if form == "~":
        return "ー" if after_syllable and typed != "~" else "~"
    return "ー" if after_syllable or after == typed else "-"


@lru_cache(maxsize=8192)
def _plain_form(char: str) -> str:
    if char in _PLAIN:
        return _PLAIN[char]
    if char in _VOICING_MARKS:
        return _VOICING_MARKS[char]
    if char.isspace():
        return " "
    if unicodedata.category(char) in ("Cf", "Cc") or "VARIATION SELECTOR" in unicodedata.name(
        char, ""
    ):
        return ""
    # Full-width and half-width forms, ligatures, and Roman numerals set as one character.
    if "\uff00" <= char <= "\uffef" or "ﬀ" <= char <= "ﬆ" or "Ⅰ" <= char <= "ⅻ":
        return unicodedata.normalize("NFKC", char)
    return char


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """Names match whatever their letter case, width and spacing."""
    return " ".join(plain(name).text.casefold().split())
