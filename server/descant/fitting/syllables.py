"""The syllables that are to be fitted, and where each comes to lie."""

from enum import Enum, auto
from typing import NamedTuple

from descant.lyrics.stress import Stress
from descant.lyrics.syllables import Gap


class Sort(Enum):
    """What a syllable is, which decides how it likes to be sung."""

    # Of a language with stressed words.
    STRESSED = auto()
    MORA = auto()
    # Chinese or Korean.
    CHARACTER = auto()
    # A `_` or `+` that the text has already.
    SIGN = auto()
    # No syllable, but a place between lines where phrases of the tune may go without words.
    SILENCE = auto()


class Sharing(Enum):
    """What becomes of a syllable that gets no note of its own."""

    # It must have one.
    NEVER = auto()
    # `&` cuts the note before.
    CUT = auto()
    # `~` sings it on the note before, as `っ` is, or a Spanish vowel after another.
    JOINED = auto()
    # Its word is sung with a syllable fewer, as `fire` and `every` may be.
    SWALLOWED = auto()
    # A sign is taken out, or a silence has no notes.
    ABSENT = auto()


class FitSyllable(NamedTuple):
    text: str
    sort: Sort
    sharing: Sharing
    # What stands before it.
    gap: Gap = Gap.SPACE
    stress: Stress = Stress.FREE
    # The index of its line.
    row: int = 0
    opens_row: bool = False
    opens_stanza: bool = False
    # It is a mora that starts a Japanese word, other than a particle or an ending.
    opens_word: bool = False
    # A `|` stands before it.
    starts_bar: bool = False
    # It starts with a vowel and the word before ends in one, in a language that joins those.
    vowels_meet: bool = False
    # Its word is usually said without it.
    is_faint: bool = False


class RowTime(NamedTuple):
    """When a line is sung, in seconds. Another recording's times will do."""

    start: float
    end: float | None = None


class SyllablePlace(NamedTuple):
    """Where a syllable lies. Notes are indexes into the tune."""

    note: int
    # After the last note that holds it.
    stop: int
    # It has no note of its own, and `note` is that of the syllable before.
    shares: bool
    # How likely it is to be on this note, from 0 to 1, if the words are for this tune at all.
    chance: float = 1.0
