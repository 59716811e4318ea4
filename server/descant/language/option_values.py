"""Reads the value of one option, as its rule in `score.options` describes it."""

from typing import Any

from descant.language.parse.parser import terminal
from descant.lyrics.languages import LANGUAGES
from descant.score.options import OptionRule
from descant.score.pitch import Pitch
from descant.score.time import Fraction
from descant.source.wording import closest, listed

_OTHER_NAMES = {other: name for name, each in LANGUAGES.items() for other in each.other_names}
_SWITCHES = {None: True, "true": True, "on": True, "false": False, "off": False}


class BadValue(Exception):
    """Its text says what the option would take instead, and `meant` is the likely value."""

    def __init__(self, wanted: str, meant: str | None = None) -> None:
        super().__init__(wanted)
        self.meant = meant


def read_value(rule: OptionRule, text: str | None) -> Any:
    """The value of the text after `=`, which is None if there is no `=`. Raises `BadValue`."""
    if text is None:
        text = rule.bare
    match rule.kind:
        case "number":
            return float(_exact(rule, text))
        case "whole":
            return _whole(rule, text)
        case "beats":
            return _exact(rule, text)
        case "switch":
            return _switch(text)
        case "text":
            return _text(text)
        case "language":
            return read_language(text)
        case "range":
            return _range(text)


def _exact(rule: OptionRule, text: str | None) -> Fraction:
    unsigned = (text or "").removeprefix("-").removeprefix("+")
    if terminal("BEATS").fullmatch(unsigned) or terminal("SIGNED").fullmatch(text or ""):
        value = Fraction(unsigned) * (-1 if text and text[0] == "-" else 1)
        if rule.low <= value <= rule.high:
            return value
    raise BadValue(f"a number from {rule.low:g} to {rule.high:g} {rule.unit}".rstrip())


def _whole(rule: OptionRule, text: str | None) -> int:
    value = _exact(rule, text)
    if value.denominator != 1:
        raise BadValue(f"a whole number of {rule.unit}" if rule.unit else "a whole number")
    return int(value)


def _switch(text: str | None) -> bool:
    value = _SWITCHES.get(text and text.lower())
    if value is None:
        raise BadValue("no value, or `on` or `off`")
    return value


def _text(text: str | None) -> str:
    if text is None:
        raise BadValue("text in quotes")
    return text


def read_language(text: str | None) -> str:
    name = (text or "").lower()
    if name not in LANGUAGES:
        meant = _OTHER_NAMES.get(name) or closest(name, LANGUAGES)
        raise BadValue(listed(list(LANGUAGES), "or"), meant)
    return name


def _is_pitch(text: str) -> bool:
    return terminal("TONIC").fullmatch(text[:-1]) is not None and "0" <= text[-1] <= "9"


def _range(text: str | None) -> tuple[int, int]:
    ends = (text or "").split("-")
    if len(ends) == 2 and all(_is_pitch(end) for end in ends):
        low, high = (Pitch.spelled(end[:-1], int(end[-1])).midi for end in ends)
        if low < high:
            return low, high
    raise BadValue("the lowest and highest notes, such as `A3-E5`")
