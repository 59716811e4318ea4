"""Reads the fields of a page's request. One that is wrong raises DescantError."""

from collections.abc import Mapping
from math import isfinite

from descant.score.time import Fraction
from descant.source import limits
from descant.source.diagnostics import DescantError

Params = Mapping[str, object]

_NARROWEST, _USUAL_WIDTH, _WIDEST = 320, 800, 4_000
_LEAST_ZOOM, _MOST_ZOOM = 0.25, 8.0


def fields_of(sent: object) -> Params:
    if sent is None:
        return {}
    if not isinstance(sent, Mapping):
        raise DescantError("a request's params must be an object")
    return sent


def width_in(params: Params) -> int:
    """The nearest width that can be drawn, or the usual one if none is given."""
    return int(_within(params.get("width"), _NARROWEST, _USUAL_WIDTH, _WIDEST))


def zoom_in(params: Params) -> float:
    return _within(params.get("zoom"), _LEAST_ZOOM, 1, _MOST_ZOOM)


def _within(sent: object, least: float, usual: float, most: float) -> float:
    if type(sent) is int or (type(sent) is float and isfinite(sent)):
        return min(max(sent, least), most)
    return usual


def beat_in(params: Params, name: str) -> Fraction | None:
    if (beat := params.get(name)) is None:
        return None
    if (type(beat) is int or type(beat) is float) and 0 <= beat <= 64 * limits.MAX_BARS:
        return Fraction(beat).limit_denominator(10_000)
    raise DescantError("a beat is a number, counted from 0")


def texts_in(params: Params, name: str) -> list[str]:
    if (texts := params.get(name)) is None:
        return []
    if not isinstance(texts, list) or not all(isinstance(each, str) for each in texts):
        raise DescantError(f"`{name}` must be a list of texts")
    return texts


def flag_in(params: Params, name: str) -> bool:
    if not isinstance(flag := params.get(name), bool | None):
        raise DescantError(f"`{name}` must be true or false")
    return bool(flag)
