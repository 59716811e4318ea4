"""Beats and pitches as people and programs send them in JSON."""

import re

from descant.score.pitch import Pitch
from descant.score.time import Fraction

# Each grid, and how far off it a decimal of three places or more may be. 0.999 is three 0.333s.
_GRIDS = ((12, 0.0025), (48, 0.0007), (7, 0.0007), (9, 0.0007))
_PITCH = re.compile(r"([A-Ga-g](?:##?|bb?)?)(-1|[0-9])")


def beats_meant(value: float) -> Fraction:
    """The exact beats that a decimal stands for.

    0.333 and 0.33 are a third; 0.35 and 0.125 are themselves.
    """
    written = Fraction(repr(float(value)))
    if 10 % written.denominator == 0 or 1024 % written.denominator == 0:
        return written
    for steps, tolerance in ((6, 0.007),) if 100 % written.denominator == 0 else _GRIDS:
        nearest = Fraction(round(written * steps), steps)
        if nearest and abs(nearest - written) <= tolerance:
            return nearest
    return written


def midi_named(name: str) -> int | None:
    """The MIDI number of a name such as `F#4`, or None if it is no pitch."""
    found = _PITCH.fullmatch(name.strip().replace("♯", "#").replace("♭", "b"))
    return Pitch.spelled(found[1], int(found[2])).midi if found else None
