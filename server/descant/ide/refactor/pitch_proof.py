"""Checks that notes, chords and keys moved by the interval meant, and nothing else changed."""

from collections.abc import Callable
from typing import NamedTuple

from descant.edit.proof import same_score
from descant.language.analysis import Analysis
from descant.language.parse import syntax
from descant.language.parse.nodes import notes_of, voice_key
from descant.language.parse.plain_text import name_key
from descant.language.parse.syntax import SoundKind
from descant.score.model import ChordChange, Note, Score, Section, Voice


class Movement(NamedTuple):
    """The semitones by which each thing should move."""

    note: Callable[[Note], int]
    chord: Callable[[ChordChange], int]
    key: Callable[[Section], int]
    # Where the key stays, a voice that follows at a third moves by a step of it, or not at all.
    keeps_key: bool = False


def moved_as_meant(song: Analysis, meant: Movement, before: Score, after: Score) -> bool:
    if _shape(before) != _shape(after):
        return False
    lines = song.lines
    # `x` is written at the key's `1`, in whichever octave that is.
    raps = {line.span(note) for line in lines for note in notes_of(line, SoundKind.RAP)}
    free = _choosing_voices(song, meant.keeps_key)

    voices = []
    for old, new in zip(before.voices, after.voices, strict=True):
        notes = []
        for was, now in zip(old.notes, new.notes, strict=True):
            pitch = was.pitch + meant.note(was)
            if was.span in raps and (pitch - now.pitch) % 12 == 0:
                pitch = now.pitch
            if name_key(old.name) in free and not _wrote(song, old, was):
                pitch = now.pitch
            notes.append(was._replace(pitch=pitch))
        voices.append(old._replace(notes=notes))

    sections = []
    for section, again in zip(before.sections, after.sections, strict=True):
        key = section.key.transposed(meant.key(section))
        alike = (key.tonic.midi, key.mode) == (again.key.tonic.midi, again.key.mode)
        sections.append(section._replace(key=again.key if alike else key))

    wanted = before._replace(voices=voices, sections=sections, chords=())
    return same_score(wanted, after._replace(chords=())) and _chords_moved(meant, before, after)


def _shape(score: Score) -> list[int]:
    return [len(score.sections), len(score.chords), *(len(voice.notes) for voice in score.voices)]


def _chords_moved(meant: Movement, before: Score, after: Score) -> bool:
    def heard(change: ChordChange, semitones: int) -> object:
        chord = change.chord and change.chord.transposed(semitones)
        return change.onset, change.duration, chord and (chord.root, chord.intervals, chord.bass)

    pairs = zip(before.chords, after.chords, strict=True)
    return all(heard(was, meant.chord(was)) == heard(now, 0) for was, now in pairs)


def _choosing_voices(song: Analysis, keeps_key: bool) -> set[str]:
    """Voices whose pitches are chosen afresh: a harmony keeps to its singer's range."""
    follows = [line.statement for line in song.lines if type(line.statement) is syntax.Follow]
    choosing = {name_key(each.voice.text) for each in follows if keeps_key or not each.interval}
    while more := {
        name_key(each.voice.text) for each in follows if name_key(each.model.text) in choosing
    }.difference(choosing):
        choosing |= more
    return choosing


def _wrote(song: Analysis, voice: Voice, note: Note) -> bool:
    """Whether a note stands on one of a voice's own lines."""
    line = song.line_at(note.span.start)
    return line is not None and voice_key(line) == name_key(voice.name)
