"""Finds the sections whose music an edit has changed, by comparing the two scores."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from descant.edit.written_words import matching_blocks
from descant.language.parse.plain_text import name_key
from descant.score.breath_timing import without_breaths
from descant.score.model import Score, Section, notes_of_section
from descant.score.time import Fraction
from descant.source.grouping import grouped


class Music(NamedTuple):
    """What one playing holds, with times from its downbeat."""

    name: str
    notes: tuple[tuple[Fraction, Fraction, int], ...]
    words: tuple[object, ...]
    chords: tuple[object, ...]


class ChangedSection(NamedTuple):
    """One playing that is there before an edit and after it."""

    before: Section
    # As the new song has it: `Chorus#2` if several have its name.
    label: str
    # Of `notes`, `words` and `chords`, or `pickup` for notes before its downbeat and no others.
    parts: list[str]


def changed_sections(before: Score, after: Score) -> list[ChangedSection]:
    old, new, labels = music_of(before), music_of(after), labels_of(after)
    found = []
    for had, has in _pairs(old, new):
        parts = zip(Music._fields[1:], old[had][1:], new[has][1:], strict=True)
        if changed := [name for name, one, other in parts if one != other]:
            # A harmony's pickup is fitted to the last chord of the section before it.
            if changed == ["notes"] and _from_downbeat(old[had]) == _from_downbeat(new[has]):
                changed = ["pickup"]
            found.append(ChangedSection(before.sections[had], labels[has], changed))
    return found


def _from_downbeat(music: Music) -> list[object]:
    return [note for note in music.notes if note[0] >= 0]


def labels_of(score: Score) -> list[str]:
    """The name that aims at each playing: `Chorus#2` if there are several of its name."""
    times = Counter(name_key(playing.name) for playing in score.sections)
    passed: Counter[str] = Counter()
    labels = []
    for playing in score.sections:
        key = name_key(playing.name)
        passed[key] += 1
        labels.append(f"{playing.name}#{passed[key]}" if times[key] > 1 else playing.name)
    return labels


def music_of(score: Score) -> list[Music]:
    chords = grouped(score.chords, lambda change: score.section_number_at(change.onset))
    voices = sorted(score.voices, key=lambda voice: name_key(voice.name))
    # A breath takes what room the next section leaves it, which is no change of the music.
    parts = [without_breaths(voice.notes) for voice in voices]
    found = []
    for number, playing in enumerate(score.sections):
        sung = [note for part in parts for note in notes_of_section(part, playing)]
        heard = (
            (at.onset - playing.start, at.chord.root, at.chord.intervals, at.chord.bass)
            for at in chords.get(number, ())
            if at.chord
        )
        notes = tuple((at.onset - playing.start, at.duration, at.pitch) for at in sung)
        words = tuple(note.lyric for note in sung)
        found.append(Music(name_key(playing.name), notes, words, tuple(heard)))
    return found


def _pairs(old: Sequence[Music], new: Sequence[Music]) -> Iterator[tuple[int, int]]:
    """The number that each playing had, and has. Those that came or went are left out."""
    if len(old) == len(new):
        yield from zip(range(len(old)), range(len(new)), strict=True)
        return
    for first, stop, new_first, new_stop in matching_blocks(old, new):
        namesakes = grouped(range(new_first, new_stop), lambda at: new[at].name)
        for name, numbers in grouped(range(first, stop), lambda at: old[at].name).items():
            # A section is changed by one before it, so the last of a name stand for each other.
            yield from [*zip(numbers[::-1], namesakes.get(name, [])[::-1], strict=False)][::-1]
