"""A tune, as words are fitted to it."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from descant.score.time import Bars, Clock, Fraction


class Slur(Enum):
    """How a note is joined to the one before."""

    NONE = auto()
    # A file slurs it, or older words held a vowel there. It needs a `_` like any other note.
    LIKELY = auto()
    # The text has `~A4`. It takes no `_`, and a syllable only after `&`.
    WRITTEN = auto()


class FitNote(NamedTuple):
    onset: Fraction
    end: Fraction
    pitch: int
    slur: Slur = Slur.NONE
    # A breath follows it.
    breath: bool = False
    # A line of notes or of older words starts here, so a line of the new words may well.
    opens_line: bool = False
    # Older words had a capital here, or punctuation before it.
    opens_clause: bool = False
    # Older words were in mid-phrase here, so that a rest before it was meant to break one.
    goes_on: bool = False
    # It is the first on its line of notes, even if its phrase started with a pickup before.
    is_first_written: bool = False
    # The writer started a line of words here, so a pickup before it may belong to the last line.
    opens_words: bool = False


class Tune(NamedTuple):
    # In order, and without overlaps.
    notes: Sequence[FitNote]
    bars: Bars
    clock: Clock
    # The beat of each section's first downbeat, where a stanza is likely to start.
    section_starts: Sequence[Fraction] = ()
