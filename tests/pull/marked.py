"""Edits for `rewritten`, and a check of its text. In a song, `«old→new»` marks what changes."""

import re
from fractions import Fraction

from descant.language.analysis import analyse
from descant.pull import NoteChange, WantedNote, rewritten

_MARK = re.compile("«(.*?)→(.*?)»", re.DOTALL)


def change(index, **fields):
    fields |= {edge: Fraction(fields[edge]) for edge in ("onset", "end") if edge in fields}

    def of(notes):
        note = notes[index]
        return NoteChange(index, WantedNote(note.onset, note.end, *note[2:4])._replace(**fields))

    return of


def delete(index):
    return lambda _: NoteChange(index, None)


def add(onset, end, pitch, lyric="la"):
    return lambda _: NoteChange(None, WantedNote(Fraction(onset), Fraction(end), pitch, lyric))


def pulled(text, lead=(), new_voices=(), **others):
    analysis = analyse(text)
    assert analysis.ok, analysis.diagnostics
    notes = {voice.name: voice.notes for voice in analysis.score.voices}
    edits = {name: each for name, each in {"lead": lead, **others}.items() if each}
    changes = {name: [edit(notes[name]) for edit in each] for name, each in edits.items()}
    return rewritten(analysis, changes, new_voices)


def check(marked, *lead, **others):
    before, after = sides_of(marked)
    found = pulled(before, lead, **others)
    assert found == after, found


def sides_of(marked):
    return _MARK.sub(r"\1", marked), _MARK.sub(r"\2", marked)
