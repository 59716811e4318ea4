"""What is asked for, and the refusal if the text can't say it."""

from collections.abc import Sequence
from typing import NamedTuple

from descant.score.model import Score
from descant.score.time import Fraction
from descant.source.diagnostics import DescantError
from descant.source.wording import quoted

# How far, in beats, a written edge may lie from the wanted one.
TOLERANCE = Fraction(1, 10)


class Wanted(NamedTuple):
    """In project beats, at its sounding pitch, and with the lyric as Synthesizer V holds it."""

    onset: Fraction
    end: Fraction
    pitch: int
    lyric: str


class NoteChange(NamedTuple):
    # Into the notes of the score's voice; None adds a note.
    index: int | None  # type: ignore[assignment]  # hides tuple.index
    # None deletes the note.
    wanted: Wanted | None


class NewVoice(NamedTuple):
    """A track that was added in the program."""

    track: str
    singer: str | None
    language: str | None
    notes: Sequence[Wanted]


def refusal(score: Score, voice: str | None, beat: Fraction, why: str) -> DescantError:
    """Bars are numbered as the project shows them."""
    whose = f" of {quoted(voice)}" if voice else ""
    bar = max(score.bars().at(beat), 0) + 1
    return DescantError(f"bar {bar}{whose} can't be written into the song: {why}")
