"""Numbers, quoted text and options, written so that they read back the same."""

import json
import struct
import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import Any

from descant.language.parse.parser import terminal
from descant.language.parse.plain_text import plain
from descant.score.options import ON_A_NOTE, STORED_OPTIONS, NoteOptions
from descant.score.parameters import MODE_PREFIX
from descant.score.time import Fraction

_DECIMALS = 9
# These are always written, and mostly on the `voice` line.
_OF_THE_WORDS = ("language", "rap")
# A readable text may omit these.
TUNING_OPTIONS = [name for name in STORED_OPTIONS if name not in _OF_THE_WORDS]


def exact_number(value: Fraction) -> str:
    """Write a fraction exactly, in its plainest form: 2, 1.5, .5 or 1/3."""
    numerator, denominator = value.numerator, value.denominator
    if denominator == 1:
        return str(numerator)
    # 1/16 and its halves are plainer as fractions.
    if 10**_DECIMALS % denominator or denominator in (16, 32, 64, 128, 256, 512):
        return str(value)
    whole, rest = divmod(abs(numerator) * 10**_DECIMALS // denominator, 10**_DECIMALS)
    lead = f"-{whole}" if numerator < 0 else whole or ""
    return f"{lead}.{rest:0{_DECIMALS}}".rstrip("0")


def as_float(beat: Fraction) -> float:
    """A fraction as a float, several times quicker than `float` gives it."""
    numerator, denominator = beat.as_integer_ratio()
    return numerator / denominator


def same_float(first: float, second: float) -> bool:
    """Whether two numbers are equal as the 32-bit floats that Synthesizer V keeps."""
    return struct.pack("f", first) == struct.pack("f", second)


def short_float(value: float) -> str:
    """The fewest decimals that mean the same 32-bit float: 0.7, not 0.699999988079071."""
    for decimals in range(_DECIMALS):
        if same_float(round(value, decimals), value):
            break
    text = f"{round(value, decimals) + 0.0:.{decimals}f}"
    return text.rstrip("0").rstrip(".") if "." in text else text


@lru_cache(maxsize=4096)
def in_quotes(text: str) -> str:
    """Quote a text, with escapes for what can't be seen or would change on being read."""
    written = "".join(
        char if _is_safe(char) else json.dumps(char)[1:-1].replace("\x7f", "\\u007f")
        for char in text
    )
    written = f'"{written}"'
    return written if reads_as_typed(written) else json.dumps(text)


def free_text(text: str) -> str:
    """The value of a setting such as `title:`, in quotes only where it needs them."""
    is_bare = (
        text.isprintable()
        and not text.startswith('"')
        and reads_as_typed(text)
        and "\ufffd" not in text
        and terminal("TEXT").fullmatch(text)
    )
    return text if is_bare else in_quotes(text)


def reads_as_typed(text: str) -> bool:
    """Whether reading a song leaves a text as it is, with nothing composed or replaced."""
    return plain(text).text == text and unicodedata.is_normalized("NFC", text)


def _is_safe(char: str) -> bool:
    return char.isprintable() and char not in '"\\\ufffd' and not unicodedata.combining(char)


def braces(options: Iterable[str]) -> str:
    inside = " ".join(options)
    return inside and f"{{{inside}}}"


@lru_cache(maxsize=1024)
def options_text(options: NoteOptions) -> str:
    """Write a note's options, such as `{rap vibrato=1.5}`, with the tuning last. Empty if none."""
    return braces(each_option(options))


def each_option(options: NoteOptions) -> list[str]:
    """The options that `options_text` puts between braces."""
    stated = options.stated()
    names = sorted(stated, key=lambda name: name not in _OF_THE_WORDS)
    return [_option_text(name, stated[name]) for name in names]


def _option_text(name: str, value: Any) -> str:
    rule = ON_A_NOTE.get(name) or ON_A_NOTE[MODE_PREFIX]
    match rule.kind:
        case "switch":
            return name if value else f"{name}=off"
        case "number":
            written = short_float(value)
            return name if written == rule.bare else f"{name}={written}"
        case "text":
            return f"{name}={in_quotes(value)}"
        case _:
            return f"{name}={value}"
