"""A voice's notes with the changes made, as they must sound."""

from collections.abc import Sequence
from typing import NamedTuple

from descant.notate.bars import SHORTEST
from descant.pull.changes import NoteChange, refusal
from descant.score.model import Note, Score, Voice
from descant.score.time import Fraction
from descant.source import limits

# In beats. The text does not show a neighbour's nudge, so a note may seem to run into it.
_LARGEST_NUDGE = Fraction(1, 4)


class Target(NamedTuple):
    onset: Fraction
    end: Fraction
    pitch: int
    lyric: str
    # The text's note that it comes from, and its number in the voice.
    old: Note | None
    number: int | None
    changed: bool

    @property
    def keeps_onset(self) -> bool:
        return self.old is not None and self.onset == self.old.onset

    @property
    def keeps_end(self) -> bool:
        return self.old is not None and self.end == self.old.end


def targets_of(score: Score, voice: Voice, changes: Sequence[NoteChange]) -> list[Target]:
    last_bar_line = score.bars().start(limits.MAX_BARS)
    for _, wanted in changes:
        if wanted and wanted.end > last_bar_line:
            why = f"a song has at most {limits.MAX_BARS:,} bars"
            raise refusal(score, voice.name, max(wanted.onset, last_bar_line), why)
    replaced = {change.index for change in changes}
    targets = [
        Target(note.onset, note.end, note.pitch, note.lyric, note, number, False)
        for number, note in enumerate(voice.notes)
        if number not in replaced
    ]
    for number, wanted in changes:
        if wanted is None:
            continue
        if wanted.onset < -_LARGEST_NUDGE or wanted.end <= 0:
            raise refusal(score, voice.name, wanted.onset, "a note starts before the song does")
        if not 0 <= wanted.pitch <= 127:
            raise refusal(score, voice.name, wanted.onset, "a note lies outside MIDI's pitches")
        if wanted.end - wanted.onset < 2 * SHORTEST:
            raise refusal(score, voice.name, wanted.onset, "a note has no length")
        old = None if number is None else voice.notes[number]
        targets.append(Target(max(wanted.onset, Fraction(0)), *wanted[1:], old, number, True))
    # By their middles, so that a nudge can't swap two notes.
    targets.sort(key=lambda target: target.onset + target.end)

    for place in range(1, len(targets)):
        first, second = targets[place - 1 : place + 1]
        if first.end <= second.onset:
            continue
        overlap = first.end - second.onset
        first_yields = first.changed and (second.keeps_onset or not first.keeps_end)
        if first_yields and (second.onset > first.onset or not second.changed):
            first = first._replace(end=second.onset)
        else:
            second = second._replace(onset=first.end)
        if overlap > _LARGEST_NUDGE or first.end <= first.onset or second.end <= second.onset:
            why = "two notes overlap, and a voice sings one at a time"
            raise refusal(score, voice.name, second.onset, why)
        targets[place - 1 : place + 1] = first, second
    return targets
