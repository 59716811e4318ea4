"""Writes notes that are already in the terms of the text, so that nothing has to be snapped."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from descant.language.notes import LaidNote
from descant.pull.except_lines import Changes, exception_edits, unsound_lines
from descant.pull.goals import changes_to, housed, reunited
from descant.pull.layout import NoteLayout, WorkingNote, WorkingNotes, WorkingPlaying
from descant.pull.pronunciation import lapsed_pronunciations, with_pronunciation_of_lines
from descant.pull.revisions import wishes_of
from descant.pull.rewriting import doubtful_flats_respelled, once_each, with_lines_revised
from descant.pull.voices_and_bars import lengthened, stretched
from descant.score.spelling import on_fifths
from descant.score.time import ZERO, Fraction
from descant.source.text import apply_edits

# By each voice's name_key.
Voices = Mapping[str, WorkingNotes]
_FLAT_DEGREE = re.compile(r"(?<![A-Ga-g])[b♭][1-7]")


class Redrawn(NamedTuple):
    text: str
    changes_exceptions: bool


def redrawn(layout: NoteLayout, written: Voices, sung: Voices) -> Iterator[Redrawn]:
    """Yield texts that are to sing some notes, the plainest first. The caller proves them.

    `written` is what the lines should give, and `sung` the same after the exceptions. Both keep
    the numbers of the layout's notes. A note that `follows` takes the pitch that its rule gives.
    """
    old = {key: layout.notes.get(key, []) for key in sung}
    end = max(
        (notes[-1].end for notes in sung.values() if notes and notes[-1].changed), default=ZERO
    )
    left_unsound = unsound_lines(layout)
    layout = layout.edited(lengthened(layout, end))
    goals = {key: housed(notes, layout) for key, notes in sung.items()}

    def finished(layout: NoteLayout, lines: Voices) -> Redrawn:
        layout = layout.edited(stretched(layout, end))
        lapsed = (lapsed_pronunciations(layout, key, old[key], lines[key], {}) for key in lines)
        layout = layout.edited(once_each(edit for edits in lapsed for edit in edits))
        given = {key: _as_given(goal, lines[key], layout, key) for key, goal in goals.items()}
        changes = {key: changes_to(goal, lines[key], layout, key) for key, goal in given.items()}
        for key, pitches in _pitches_under_exceptions(layout, changes).items():
            given[key] = [
                at._replace(pitch=pitches.get(at.onset, at.pitch))
                if at.follows and at.changed
                else at
                for at in given[key]
            ]
        for key, goal in given.items():
            if any(note.changed for note in goal):
                changes[key] = changes_to(reunited(goal, lines[key]), lines[key], layout, key)
        edits = exception_edits(layout, changes, left_unsound)
        text = apply_edits(layout.analysis.index.text, edits)
        # Reading the text again is a third of the work, and only a flat degree needs it.
        if _FLAT_DEGREE.search(text):
            layout = layout.edited(edits)
            text = apply_edits(text, doubtful_flats_respelled(layout))
        return Redrawn(text, bool(edits))

    wishes = {}
    for key, notes in old.items():
        following = {note.number for note in written[key] if note.follows}
        notes = [at._replace(follows=True) if at.number in following else at for at in notes]
        wishes[key] = wishes_of(key, notes, notes, housed(written[key], layout))
    if found := with_lines_revised(layout, wishes):
        yield finished(*found)
    yield finished(layout, old)


def _pitches_under_exceptions(
    layout: NoteLayout, changes: Mapping[str, Changes]
) -> dict[str, dict[Fraction, int]]:
    """By voice and onset, what followers would sing if they took their model's new exceptions."""
    found: dict[str, dict[Fraction, int]] = {}
    for voice, pairs in changes.items():
        homes = {
            sung.home
            for written, sung in pairs
            if sung and not sung.follows and (written is None or written.pitch != sung.pitch)
        }
        for playing in map(layout.playing_at, homes):
            parts = playing.section.parts
            followers = [key for key, part in parts.items() if part.windows and key != voice]
            if not followers or voice not in parts or parts[voice].windows:
                continue
            own = [sung for _, sung in pairs if sung and sung.home == playing.start]
            notes = [_laid(note, playing, voice) for note in sorted(own, key=lambda at: at.onset)]
            followed = playing.section.following(voice, notes, playing.time)
            for key in followers:
                found.setdefault(key, {}).update(
                    (playing.start + note.onset, note.pitch.midi + playing.section.transposition)
                    for note in followed[key]
                    if note.pitch
                )
    return found


def _laid(note: WorkingNote, playing: WorkingPlaying, voice: str) -> LaidNote:
    section = playing.section
    midi, line = note.pitch - section.transposition, section.parts[voice].last_line
    laid = note.laid.clone() if note.laid else None
    laid = laid or LaidNote(ZERO, ZERO, None, note.options, line.body_span, line)
    laid.onset, laid.end, laid.extras = note.onset - playing.start, note.end - playing.start, ()
    if laid.pitch is None or laid.pitch.midi != midi:
        laid.pitch = on_fifths(midi, section.reading.key)
    return laid


def _as_given(
    goal: WorkingNotes, lines: WorkingNotes, layout: NoteLayout, voice: str
) -> list[WorkingNote]:
    """A goal with the pitches and the pronunciation that the edited lines decide."""
    now = layout.notes.get(voice, [])
    pitches = {note.number: laid.pitch for note, laid in zip(lines, now, strict=True)}
    return [
        note.at_pitch(pitches.get(note.number, note.pitch)) if note.follows else note
        for note in with_pronunciation_of_lines(goal, [note.lost for note in goal], lines, now)
    ]
