"""What a request's mood was taken to mean, and what came of it."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from descant.actions.new_song.fields import known_moods
from descant.compose.mood_words import MoodReading
from descant.score.model import Score
from descant.source.wording import listed, quoted


class MoodUse(NamedTuple):
    words: str
    reading: MoodReading
    # The settings that nobody stated, and that it chose.
    chose: Mapping[str, str | int]
    # Of `chords` and `melody`, those that came out otherwise for it.
    shaped: Sequence[str] = ()

    def warnings(self) -> list[str]:
        if not (unknown := self.reading.not_understood):
            return []
        words = listed([quoted(word) for word in unknown])
        return [f"mood: Not understood, and left out: {words}. {known_moods()}"]


def differing_parts(one: Score, other: Score) -> list[str]:
    """Which of `chords` and `melody` are not the same in two drafts of a song."""

    def parts(score: Score) -> dict[str, object]:
        notes = (note for voice in score.voices for note in voice.notes)
        return {
            "chords": [(change.onset, change.chord) for change in score.chords],
            "melody": [(note.onset, note.end, note.pitch) for note in notes],
        }

    theirs = parts(other)
    return [name for name, part in parts(one).items() if part != theirs[name]]
