"""Exact sums for the loops that meet every note. A song asks for the same few again and again."""

from collections.abc import Sequence
from functools import lru_cache

from descant.score.time import Bars, Fraction, Meter

_fraction = lru_cache(maxsize=4096)(Fraction)


def plus(first: Fraction, second: Fraction) -> Fraction:
    (a, b), (c, d) = first.as_integer_ratio(), second.as_integer_ratio()
    return _fraction(a * d + c * b, b * d)


def minus(first: Fraction, second: Fraction) -> Fraction:
    (a, b), (c, d) = first.as_integer_ratio(), second.as_integer_ratio()
    return _fraction(a * d - c * b, b * d)


def times(first: Fraction, second: Fraction) -> Fraction:
    (a, b), (c, d) = first.as_integer_ratio(), second.as_integer_ratio()
    return _fraction(a * c, b * d)


def divided(first: Fraction, second: Fraction) -> Fraction:
    (a, b), (c, d) = first.as_integer_ratio(), second.as_integer_ratio()
    return _fraction(a * d, b * c)


class _EvenBars(Bars):
    """Bars of one meter, which need no search."""

    def __init__(self, meter: Meter) -> None:
        super().__init__([(0, meter)])
        self._over, self._under = meter.length.as_integer_ratio()

    def meter(self, bar: int) -> Meter:
        return self.changes[0][1]

    def length(self, bar: int) -> Fraction:
        return self._lengths[0]

    def start(self, bar: int) -> Fraction:
        return _fraction(bar * self._over, self._under)

    def at(self, beat: Fraction) -> int:
        over, under = beat.as_integer_ratio()
        return over * self._under // (under * self._over)

    def needed(self, beat: Fraction) -> int:
        over, under = beat.as_integer_ratio()
        return -(-over * self._under // (under * self._over))


_even_bars = lru_cache(maxsize=64)(_EvenBars)


def bars_with(changes: Sequence[tuple[int, Meter]]) -> Bars:
    """Each meter from the bar of its number."""
    is_even = len(changes) == 1 and changes[0][0] == 0
    return _even_bars(changes[0][1]) if is_even else Bars(changes)


def bars_of(meters: tuple[Meter, ...]) -> Bars:
    """One meter a bar, and the last stays."""
    return _even_bars(meters[0]) if len(meters) == 1 else Bars(list(enumerate(meters)))
