"""A score as it stands on the page. Times are beats from the start of their bar."""

from dataclasses import dataclass, field
from typing import NamedTuple

from descant.formats.musicxml.lyrics import PrintedLyric
from descant.score.chords import Chord
from descant.score.pitch import Pitch
from descant.score.time import ZERO, Fraction, Meter


@dataclass(slots=True)
class PrintedNote:
    """A note or a chord."""

    bar: int
    onset: Fraction
    end: Fraction
    # As they sound, the highest first.
    pitches: list[Pitch]
    # By their line.
    syllables: dict[int, PrintedLyric]
    tie_starts: bool = False
    tie_stops: bool = False
    # A slur reaches it from the note before.
    is_slurred: bool = False
    is_spoken: bool = False
    # Where verses differ in rhythm: the only ones that sing it, and those that do not.
    only_in: frozenset[int] = frozenset()
    not_in: frozenset[int] = frozenset()


class PrintedVoice(NamedTuple):
    staff: str
    notes: list[PrintedNote]
    # What is not among its notes, such as grace notes: the bar, and what to say of it.
    omissions: list[tuple[int, str]]

    @property
    def has_words(self) -> bool:
        return any(note.syllables for note in self.notes)


class PrintedPart(NamedTuple):
    name: str
    is_vocal: bool
    voices: list[PrintedVoice]
    # How far each bar's notes and rests reach.
    lengths: list[Fraction]
    # The sharps and the mode of each key signature, as it sounds, by its bar.
    keys: dict[int, tuple[int, str]]

    @property
    def has_words(self) -> bool:
        return any(voice.has_words for voice in self.voices)


@dataclass(slots=True)
class PrintedBar:
    """What a bar says for every part."""

    name: str
    meter: Meter | None = None
    # The length of a rest that is meant to fill the bar, which is often given wrongly.
    filler: Fraction = ZERO
    tempos: dict[Fraction, float] = field(default_factory=dict)
    chords: dict[Fraction, Chord | None] = field(default_factory=dict)
    has_unknown_chord: bool = False
    rehearsal: str = ""
    is_swung: bool = False
    repeat_starts: bool = False
    repeat_ends: bool = False
    # How often the repeat that ends here is played, if the score says.
    times: int | None = None
    # The passes of the ending that starts here, which may be none that can be read.
    ending: frozenset[int] | None = None
    ending_stops: bool = False
    # Each by its name in `<sound>`, such as `dalsegno`, with the label that pairs it with another.
    signs: dict[str, str] = field(default_factory=dict)
