"""Reads numbers, texts and lists from a file's fields, which may hold anything instead."""

import math
from collections.abc import Mapping
from typing import Any

from descant.score.time import Fraction
from descant.source.diagnostics import DescantError
from descant.source.wording import quoted

Fields = Mapping[str, Any]

TICKS_A_BEAT = 480
_LARGEST = 2**40


def number_in(value: object) -> float | None:
    """Read a number, if it is one. UTAU writes a decimal comma where Windows is set to one."""
    if isinstance(value, bool) or not isinstance(value, str | int | float):
        return None
    try:
        found = float(value.replace(",", ".") if isinstance(value, str) else value)
    except (ValueError, OverflowError):
        return None
    return found if math.isfinite(found) and abs(found) < _LARGEST else None


def whole(record: Fields, key: str, default: int | None = None) -> int:
    """Read a whole number.

    Without a default a missing one is an error, since a guess would move or lose a note.
    """
    value = record.get(key)
    if value in (None, "") and default is not None:
        return default
    if (found := number_in(value)) is None:
        raise DescantError(f"the file is damaged: a {quoted(key)} is missing or is not a number")
    return round(found)


def beats_in(record: Fields, key: str, default: int | None = None) -> Fraction:
    """Read a number of ticks as beats."""
    return Fraction(whole(record, key, default), TICKS_A_BEAT)


def text_in(record: Fields, key: str) -> str:
    value = record.get(key)
    return value.encode(errors="replace").decode().strip() if isinstance(value, str) else ""


def is_on(record: Fields, key: str) -> bool:
    value = record.get(key)
    return isinstance(value, str | int) and str(value).lower() in ("true", "1")


def record_in(record: Fields, key: str) -> Fields:
    value = record.get(key)
    return value if isinstance(value, dict) else {}


def records_in(record: Fields, key: str) -> list[Fields]:
    value = record.get(key)
    if value in (None, "", "null", "~"):
        return []
    if not isinstance(value, list) or not all(isinstance(each, dict) for each in value):
        raise DescantError(f"the file is damaged: its {quoted(key)} are not a list")
    return value
