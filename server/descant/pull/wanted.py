"""The notes that a pull is asked to write, and the refusal if the text can't say them."""

from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from descant.notate.bars import SHORTEST
from descant.score.model import Note, Score, Voice
from descant.score.options import AT_THE_END, AT_THE_START, NO_OPTIONS, NoteOptions
from descant.score.time import ZERO, Fraction
from descant.source import limits
from descant.source.diagnostics import DescantError
from descant.source.wording import quoted

# How far, in beats, a written edge may lie from the wanted one.
TOLERANCE = Fraction(1, 10)
# In beats. The text does not show a neighbour's nudge, so a note may seem to run into it.
_LARGEST_NUDGE = Fraction(1, 4)


class WantedNote(NamedTuple):
    """A note in project beats, at its sounding pitch, with its lyric as Synthesizer V holds it."""

    onset: Fraction
    end: Fraction
    pitch: int
    lyric: str
    # The rest is for an added note whose file says more than a project's note does.
    options: NoteOptions = NO_OPTIONS
    # Its share of its word: `riv`, then `er`.
    syllable: str = ""
    # Its rhythm is to be written as it is, and not as the plainest one near it.
    is_exact: bool = False
    # It is in the pickup of the next section.
    leads_in: bool = False


class NoteChange(NamedTuple):
    # Into the notes of the score's voice; None adds a note.
    index: int | None  # type: ignore[assignment]  # hides tuple.index
    # None deletes the note.
    wanted: WantedNote | None


class NewVoice(NamedTuple):
    """A track that was added in Synthesizer V."""

    track: str
    singer: str | None
    language: str | None
    notes: Sequence[WantedNote]


def refusal(score: Score, voice: str | None, beat: Fraction, why: str) -> DescantError:
    """The error for what can't be written at a beat, with its bar as the project numbers it."""
    whose = f" of {quoted(voice)}" if voice else ""
    bar = max(score.bars().at(beat), 0) + 1
    return DescantError(f"bar {bar}{whose} can't be written into the song: {why}")


class Heritage(NamedTuple):
    """The numbers of the text's notes whose marks a note has."""

    # Those whose ornaments open it, and those whose ornaments end it.
    starts: tuple[int, ...] = ()
    ends: tuple[int, ...] = ()
    # The note that it is split from, which gives it its levels and its fermata.
    piece_of: int | None = None

    def among(self, numbers: Mapping[int, int]) -> "Heritage":
        """The same notes under other numbers, less those that have none."""
        starts, ends = (tuple(numbers[at] for at in edge if at in numbers) for edge in self[:2])
        return Heritage(starts, ends, None if self.piece_of is None else numbers.get(self.piece_of))


class TargetNote(NamedTuple):
    """A note as the new text must sing it, whether it was changed or not."""

    onset: Fraction
    end: Fraction
    pitch: int
    lyric: str
    # The text's note that it comes from, and its number in the voice.
    old: Note | None
    number: int | None
    changed: bool
    heritage: Heritage = Heritage()
    # The `br` note of its `{breath}` is gone.
    loses_breath: bool = False
    # For each piece of a split note whose fermata stands on a `-`: where that `-` starts.
    fermata_from: Fraction | None = None
    # Which of its old note's `phonemes` and `language` it has in the project, whatever its word.
    still_has: Collection[str] = ()
    # For a note that is added: what was asked for.
    added: WantedNote | None = None

    def options_among(self, options: Sequence[NoteOptions]) -> NoteOptions:
        """The options that it is to have, given those of each of the text's notes."""
        starts, ends, piece_of = self.heritage
        if self.added and self.added.options != NO_OPTIONS:
            return self.added.options
        found = NO_OPTIONS if self.number is None else options[self.number]
        if starts == ends == (self.number,) and not self.loses_breath and self.fermata_from is None:
            return found
        for numbers, names in ((starts, AT_THE_START), (ends, AT_THE_END)):
            if self.number not in numbers:
                found = found.without([name for name in names if name != "fermata"])
            for number in numbers:
                found = found if number == self.number else found.over(options[number].only(names))
        if piece_of is not None:
            whole = options[piece_of]
            found = found.over(NoteOptions(fermata=whole.fermata, levels=whole.levels))
        if self.fermata_from is not None and self.end <= self.fermata_from + TOLERANCE:
            found = found.without(["fermata", "fermata_beats"])
        return found.without(["breath"]) if self.loses_breath else found

    @property
    def is_retimed(self) -> bool:
        return self.changed and not (self.old and self.keeps_onset and self.keeps_end)

    @property
    def is_reworded(self) -> bool:
        return self.old is not None and self.lyric != self.old.lyric

    @property
    def is_exact(self) -> bool:
        return self.added is not None and self.added.is_exact

    @property
    def keeps_onset(self) -> bool:
        return self.is_exact or (self.old is not None and self.onset == self.old.onset)

    @property
    def keeps_end(self) -> bool:
        return self.is_exact or (self.old is not None and self.end == self.old.end)


def _own_marks(number: int) -> Heritage:
    return Heritage((number,), (number,))


def targets_of(score: Score, voice: Voice, changes: Sequence[NoteChange]) -> list[TargetNote]:
    """A voice's notes with the changes made, in order and with no overlap. Raises DescantError."""
    last_bar_line = score.bars().start(limits.MAX_BARS)
    for _, wanted in changes:
        if wanted and wanted.end > last_bar_line:
            why = f"a song has at most {limits.MAX_BARS:,} bars"
            raise refusal(score, voice.name, max(wanted.onset, last_bar_line), why)
    replaced = {change.index for change in changes}
    targets = [
        TargetNote(note.onset, note.end, note.pitch, note.lyric, note, number, False)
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
        onset = max(wanted.onset, ZERO)
        target = TargetNote(onset, wanted.end, wanted.pitch, wanted.lyric, old, number, True)
        targets.append(target if old else target._replace(added=wanted))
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
    return [
        each if each.number is None else each._replace(heritage=_own_marks(each.number))
        for each in targets
    ]
