"""Writes notes that are already in the terms of the text, so that nothing has to be snapped."""

from collections.abc import Iterator, Mapping

from descant.pull.except_lines import exception_edits, unsound_lines
from descant.pull.goals import changes_to, housed, reunited
from descant.pull.layout import NoteLayout, WorkingNote, WorkingNotes
from descant.pull.pronunciation import lapsed_pronunciations, with_pronunciation_of_lines
from descant.pull.revisions import wishes_of
from descant.pull.rewriting import doubtful_flats_respelled, once_each, with_lines_revised
from descant.pull.voices_and_bars import lengthened, stretched
from descant.score.time import ZERO

# By each voice's name_key.
Voices = Mapping[str, WorkingNotes]


def redrawn(layout: NoteLayout, written: Voices, sung: Voices) -> Iterator[NoteLayout]:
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
    goals = {key: housed(reunited(notes, old[key]), layout) for key, notes in sung.items()}

    def finished(layout: NoteLayout, lines: Voices) -> NoteLayout:
        layout = layout.edited(stretched(layout, end))
        lapsed = (lapsed_pronunciations(layout, key, old[key], lines[key], {}) for key in lines)
        layout = layout.edited(once_each(edit for edits in lapsed for edit in edits))
        changes = {
            key: changes_to(_as_given(goal, lines[key], layout, key), lines[key], layout, key)
            for key, goal in goals.items()
        }
        layout = layout.edited(exception_edits(layout, changes, left_unsound))
        return layout.edited(doubtful_flats_respelled(layout))

    wishes = {}
    for key, notes in old.items():
        following = {note.number for note in written[key] if note.follows}
        notes = [at._replace(follows=True) if at.number in following else at for at in notes]
        wishes[key] = wishes_of(key, notes, notes, housed(written[key], layout))
    if found := with_lines_revised(layout, wishes):
        yield finished(*found)
    yield finished(layout, old)


def _as_given(
    goal: WorkingNotes, lines: WorkingNotes, layout: NoteLayout, voice: str
) -> list[WorkingNote]:
    """A goal with the pitches and the pronunciation that the edited lines decide."""
    now = layout.notes.get(voice, [])
    pitches = {note.number: laid.pitch for note, laid in zip(lines, now, strict=True)}
    return [
        note._replace(pitch=pitches.get(note.number, note.pitch)) if note.follows else note
        for note in with_pronunciation_of_lines(goal, [note.lost for note in goal], lines, now)
    ]
