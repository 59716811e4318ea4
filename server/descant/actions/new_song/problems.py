"""Says what is wrong with a request, so that the next one can be right."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from descant.source.wording import closest, did_you_mean, listed, quoted

_LONGEST_VALUE = 200


class Problem(NamedTuple):
    # Such as `sections[1].chords`, or `line 4` of a song's text.
    place: str
    value: Any
    why: str
    allowed: str
    # What serves in its place, where the mode lets anything.
    instead: str = ""

    def _stated(self) -> str:
        if self.value is None:
            return f"{self.place}: {self.why}"
        return f"{self.place} is {quoted(_as_text(self.value))}: {self.why}"

    def as_error(self) -> str:
        return f"{self._stated()} Allowed: {self.allowed}."

    def as_warning(self) -> str:
        outcome = f"Used {self.instead} instead." if self.instead else "It was left out."
        stated = self._stated().partition(" Did you mean ")[0] if self.instead else self._stated()
        return f"{stated} {outcome}"

    def as_data(self) -> dict[str, Any]:
        text = _as_text(self.value)
        is_plain = len(text) <= _LONGEST_VALUE and not ("NaN" in text or "Infinity" in text)
        value = self.value if is_plain else text[:_LONGEST_VALUE]
        return {"place": self.place, "value": value, "message": self.why, "allowed": self.allowed}


class UnusableField(Exception):
    """A value can't be used. `meant` is the likeliest that can, if there is one."""

    def __init__(self, why: str, allowed: str, meant: Any = None) -> None:
        super().__init__(why)
        self.why, self.allowed, self.meant = why, allowed, meant

    def at(self, place: str, value: Any, instead: str = "") -> Problem:
        return Problem(place, value, self.why, self.allowed, instead)


def not_one_of(what: str, value: Any, known: Sequence[str]) -> UnusableField:
    meant = closest(value, known) if isinstance(value, str) else None
    return UnusableField(f"That is not {what}.{did_you_mean(meant)}", listed(known, "or"), meant)


def unknown_fields(place: str, given: dict[str, Any], known: Sequence[str]) -> list[Problem]:
    return [
        not_one_of("a field", name, known).at(place + " ".join(str(name).split())[:40], value)
        for name, value in given.items()
        if name not in known
    ]


def whole_number(value: Any, low: int, high: int) -> int:
    if isinstance(value, str) and value.isascii() and value.removeprefix("-")[:12].isdigit():
        value = int(value) if len(value) <= 12 else None
    if type(value) not in (int, float) or not low <= value <= high or value != int(value):
        raise UnusableField("That is out of range.", f"a whole number from {low} to {high:,}")
    return int(value)


def _as_text(value: Any) -> str:
    is_plain = isinstance(value, str) and value.isprintable() and value.strip()
    return value if is_plain else json.dumps(value, ensure_ascii=False, default=str)
