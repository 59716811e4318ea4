"""A note in the terms of the text, whether it is there already or still to be written."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from descant.language.notes import WORDS, LaidNote
from descant.language.parse.syntax import SoundKind, SyllableKind
from descant.notate.typed import Token, Typed
from descant.score.model import NO_WORDS
from descant.score.options import NoteOptions
from descant.score.time import Fraction

LA = Token(SyllableKind.WORD, NO_WORDS)


class Tone(NamedTuple):
    # In project beats, before swing.
    onset: Fraction
    end: Fraction
    # As it sounds.
    pitch: int
    # Those written on the note, without the voice's defaults.
    options: NoteOptions
    word: Typed | None
    # The downbeat of the section that it is written in, which for a pickup comes after it.
    home: Fraction
    # None for a note that is added.
    laid: LaidNote | None
    # Its manner: a letter or a degree, and whether the syllable stands after `=`.
    kind: SoundKind = SoundKind.PITCH
    attached: bool = False
    changed: bool = False
    # Which note of its voice it is, through every change. Added ones come after the written.
    number: int = 0
    # No line of the tune writes it, though an exception may.
    is_added: bool = False
    # In a goal: it takes whatever pitch the text gives it.
    follows: bool = False
    # Seen from a later section, into which it is held.
    held: bool = False

    @property
    def token(self) -> Token:
        return self.word.token if self.word else LA

    @property
    def music(self) -> tuple[object, ...]:
        """All but its word. Of a note that is held in, a section decides only the time."""
        if self.held:
            return self.onset, self.end
        return self.onset, self.end, self.pitch, self.options

    @property
    def is_miscounted(self) -> bool:
        return self.laid is not None and bool(self.laid.doubtful & WORDS)


def by_onset(tones: Iterable[Tone]) -> list[Tone]:
    return sorted(tones, key=lambda tone: tone.onset)


def grouped_by_home(voices: Mapping[str, Iterable[Tone]]) -> dict[tuple[str, Fraction], list[Tone]]:
    """By voice and the downbeat of their playing."""
    groups: dict[tuple[str, Fraction], list[Tone]] = {}
    for voice, tones in voices.items():
        for tone in tones:
            groups.setdefault((voice, tone.home), []).append(tone)
    return groups


def during(tones: Sequence[Tone], start: Fraction, end: Fraction) -> Sequence[Tone]:
    first = bisect_right(tones, start, key=lambda tone: tone.end)
    return tones[first : bisect_left(tones, end, key=lambda tone: tone.onset)]


def struck(tones: Sequence[Tone], start: Fraction, end: Fraction) -> list[Tone]:
    return [tone for tone in during(tones, start, end) if tone.onset >= start and not tone.held]


def rhythm(tones: Sequence[Tone], start: Fraction, end: Fraction) -> list[object]:
    """All about a stretch that takes more than a new pitch or syllable to change."""
    return [
        (
            max(tone.onset, start),
            min(tone.end, end),
            None if tone.held or tone.onset < start else tone.options,
        )
        for tone in during(tones, start, end)
    ]
