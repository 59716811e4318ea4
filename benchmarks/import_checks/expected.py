"""What an independent reader says that a file sings, and a way in which an import differs."""

from collections.abc import Sequence
from typing import NamedTuple


class ExpectedNote(NamedTuple):
    # In quarter notes from the start of the project, unless the reading is in seconds.
    onset: float
    end: float
    pitch: int
    # As the file spells it, without hyphens. Empty on a note that holds a vowel or has no words.
    syllable: str = ""
    # The word goes on in the voice's next syllable.
    joins_next: bool = False
    # As the import's report would name it. Without one, the project's bar is meant.
    bar: str = ""
    # The file leaves open whether it is sung, or what it sings.
    is_optional: bool = False
    # Other ends that are as right.
    other_ends: Sequence[float] = ()
    # The pitches of the grace notes that lead to it, which take time from it or the one before.
    graces: Sequence[int] = ()
    # It must be sung, but may take its syllable from another voice.
    may_borrow: bool = False


class ExpectedVoice(NamedTuple):
    """One singer. With no syllables at all, it may sing `la` or any word that another sings."""

    name: str
    # In order of time.
    notes: Sequence[ExpectedNote]


class Reading(NamedTuple):
    # Each needs a track of its own.
    voices: Sequence[ExpectedVoice]
    # An ISO 639 code, such as `de`. Empty if the words are too few to tell.
    language: str = ""
    # Notes that any track may sing or leave out, such as an ossia or a chord's lower notes.
    spare_notes: Sequence[ExpectedNote] = ()
    # How far an onset and an end may be off.
    tolerance: float = 0.02
    end_tolerance: float = 0.02
    in_seconds: bool = False

    @property
    def has_words(self) -> bool:
        return any(note.syllable for voice in self.voices for note in voice.notes)


class Fault(NamedTuple):
    cause: str
    # Empty for a fault of the whole file.
    bar: str
    detail: str
