"""A voice as an ABC tune writes it. Times are beats from the tune's start."""

from dataclasses import dataclass, field
from typing import NamedTuple

from descant.formats.abc.fields import AbcSignature
from descant.score.pitch import Pitch
from descant.score.time import Fraction, Meter
from descant.source import limits
from descant.source.diagnostics import DescantError

_MOST_BARS_OF_ALL_VOICES = 50_000


def check_bars(longest: int, together: int = 0) -> None:
    """Refuse a tune by the bars of its longest voice, or of all its voices together."""
    if longest > limits.MAX_BARS:
        raise DescantError(f"the tune lasts more than {limits.MAX_BARS:,} bars, the limit")
    if together > _MOST_BARS_OF_ALL_VOICES:
        raise DescantError(
            f"the tune's voices have more than {_MOST_BARS_OF_ALL_VOICES:,} bars in all, the limit"
        )


class WrittenSyllable(NamedTuple):
    # Empty where the syllable before is held.
    text: str
    joins_next: bool = False


@dataclass(slots=True)
class AbcNote:
    """A note, a chord, or with no pitches a rest."""

    onset: Fraction
    length: Fraction
    pitches: list[Pitch]
    # How many bar lines come before it.
    bar_lines: int = 0
    # 0, or the number of its overlay.
    layer: int = 0
    graces: list[Pitch] = field(default_factory=list)
    # By their names in ABC, such as `fermata`.
    decorations: list[str] = field(default_factory=list)
    tie_starts: bool = False
    tie_stops: bool = False
    # A slur reaches it from the note before.
    is_slurred: bool = False
    # By verse, from 1.
    syllables: dict[int, WrittenSyllable] = field(default_factory=dict)

    @property
    def end(self) -> Fraction:
        return self.onset + self.length


@dataclass(slots=True)
class WrittenBarLine:
    """All the bar lines and repeat signs at one time."""

    time: Fraction
    is_double: bool = False
    repeat_starts: bool = False
    # How often the repeat that ends here is played, if one does.
    times: int = 0
    # The passes of the ending that starts here, such as `1,3`.
    ending: str = ""
    # It only parts a bar in which a part starts, and both pieces have that bar's number.
    is_unwritten: bool = False


class WrittenMark(NamedTuple):
    """Something that stands beside the notes."""

    time: Fraction
    # `chord`, `words`, `sign`, `part` or `remark` with a text; `tempo`, `meter` or `key` with its
    # value; `transpose` with semitones.
    kind: str
    value: str | float | Meter | AbcSignature
    # It is written after the last note of a bar, and not before the first of the next.
    closes_bar: bool = False


@dataclass
class WrittenVoice:
    name: str
    notes: list[AbcNote] = field(default_factory=list)
    # The first is at the start, whether it is written or not.
    bar_lines: list[WrittenBarLine] = field(default_factory=lambda: [WrittenBarLine(Fraction(0))])
    marks: list[WrittenMark] = field(default_factory=list)
