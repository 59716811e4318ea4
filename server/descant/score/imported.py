"""Music as some file holds it, before it is written as text. Times are beats from its start."""

from collections.abc import Mapping, Sequence
from heapq import heappop, heappush
from itertools import pairwise
from types import MappingProxyType
from typing import Any, NamedTuple

from descant.score.alternatives import Alternatives
from descant.score.chords import Chord
from descant.score.model import NO_WORDS
from descant.score.options import NO_OPTIONS, NoteOptions
from descant.score.pitch import Key, Pitch
from descant.score.time import COMMON_TIME, DEFAULT_BPM, ZERO, Fraction, Meter, Tempo


class PlayedNote(NamedTuple):
    onset: Fraction
    end: Fraction
    pitch: int
    # As Synthesizer V holds it: `river`, then `+`; `-` for a vowel that goes on.
    lyric: str = NO_WORDS
    options: NoteOptions = NO_OPTIONS
    spelling: Pitch | None = None
    # Whatever lets the file's reader find this note again.
    origin: Any = None
    # This note's share of its word, if the file cuts its words: `riv`, then `er`.
    syllable: str = ""
    # The file says that a line of the lyric starts here.
    starts_line: bool = False
    # The file slurs it to the note before.
    is_slurred: bool = False


# Where a file shows that a hairpin stops.
HAIRPIN_END = "!"


class DynamicMark(NamedTuple):
    """A level from `pp` to `ff`, a `<` or `>`, or HAIRPIN_END. A hairpin need not reach a level."""

    beat: Fraction
    mark: str


class SwingMark(NamedTuple):
    """From here on, notes that are given straight are swung."""

    beat: Fraction
    # The share of a beat that its first half takes. A half ends the swing.
    share: Fraction


class ImportedTrack(NamedTuple):
    track: str
    # In any order. Notes that overlap are written as further voices.
    notes: Sequence[PlayedNote] = ()
    singer: str | None = None
    # Without one, the lyrics decide.
    language: str = ""
    gain: float = 0.0
    pan: float = 0.0
    mute: bool = False
    modes: Mapping[str, float] = MappingProxyType({})
    origin: Any = None
    # There is no project for the tuning of its notes to stay in, so the text always shows it.
    shows_tuning: bool = False
    # Its rhythm is from a score, so it is never rounded.
    is_notated: bool = False
    # The track's constants, by their parameters' names.
    levels: Mapping[str, float] = MappingProxyType({})
    # In order.
    dynamics: Sequence[DynamicMark] = ()
    # In beats: how far a readable rhythm may move an onset, where it must keep to a recording.
    most_shift: float = 1.0


class AudioTrack(NamedTuple):
    path: str
    start: Fraction = ZERO
    gain: float = 0.0
    pan: float = 0.0
    mute: bool = False
    origin: Any = None


class ChordMark(NamedTuple):
    """A chord, which holds until the next. None is silence."""

    beat: Fraction
    chord: Chord | None


class SectionMark(NamedTuple):
    name: str
    # Counted from 0.
    bar: int
    # The name of an earlier mark. The section is written as its copy where the notes agree.
    repeats: str | None = None
    # Its key signature, if the file has one.
    key: Key | None = None


class LooseWords(NamedTuple):
    """A lyric that a file gives beside a tune that has none under its notes."""

    text: str
    # Those of the file's remarks that no longer hold once it is fitted to the notes.
    outdated: Sequence[str]


class ImportedMusic(NamedTuple):
    """What a reader returns, and `notate` writes as text."""

    title: str
    parts: Sequence[ImportedTrack] = ()
    tempos: Sequence[Tempo] = (Tempo(ZERO, DEFAULT_BPM),)
    # Each change with the number of its bar, from 0.
    meters: Sequence[tuple[int, Meter]] = ((0, COMMON_TIME),)
    key: Key | None = None
    chords: Sequence[ChordMark] = ()
    sections: Sequence[SectionMark] = ()
    # Where the file's own groups of notes start: likely places for a section.
    boundaries: Sequence[Fraction] = ()
    audio: Sequence[AudioTrack] = ()
    # Sentences on what the file holds and this does not.
    remarks: Sequence[str] = ()
    # In order.
    swing: Sequence[SwingMark] = ()
    # The start and end of each fermata over a rest. One over a note is among the note's options.
    rest_fermatas: Sequence[tuple[Fraction, Fraction]] = ()
    loose_words: LooseWords | None = None
    alternatives: Alternatives = Alternatives()


def without_overlaps(notes: Sequence[PlayedNote]) -> list[list[PlayedNote]]:
    """Sort notes into lines in which none overlap. Each goes to the first line that is free."""
    if all(one.onset <= one.end <= other.onset for one, other in pairwise(notes)):
        return [list(notes)]
    lines: list[list[PlayedNote]] = [[]]
    free = [0]
    busy: list[tuple[Fraction, int]] = []
    for note in sorted(notes, key=lambda note: note.onset):
        while busy and busy[0][0] <= note.onset:
            heappush(free, heappop(busy)[1])
        if not free:
            free.append(len(lines))
            lines.append([])
        line = heappop(free)
        lines[line].append(note)
        heappush(busy, (note.end, line))
    return lines
