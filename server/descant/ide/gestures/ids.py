"""How the roll names a note, and where it has it on the grid."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from operator import attrgetter

from descant.language.analysis import Analysis
from descant.language.notes import VoiceNote
from descant.score.model import Note, Origin, Voice
from descant.score.swing import unswung
from descant.score.time import Fraction
from descant.source.diagnostics import DescantError

_ID = re.compile(r"([0-9]{1,40}(?:/[1-9][0-9]{0,40})?) (.+)")


def note_id(voice: Voice, note: Note) -> str:
    """A name for a note that lasts through edits elsewhere, such as `33/2 lead`."""
    return f"{note.onset} {voice.name}"


def notes_named(analysis: Analysis, ids: Sequence[str]) -> list[VoiceNote]:
    """The notes with some ids, less the breaths that a `{breath}` makes. Raises DescantError."""
    voices = {voice.name: voice for voice in analysis.score.voices}
    found = []
    for each in ids:
        match = _ID.fullmatch(each)
        voice = voices.get(match[2]) if match else None
        note = voice and match and _note_at(voice, Fraction(match[1]))
        if not (voice and note):
            raise DescantError("that note is no longer in the song. Select it again")
        if note.origin is not Origin.BREATH:
            found.append(VoiceNote(voice, note))
    if not found:
        raise DescantError(
            "this breath comes from the `{breath}` of the note before it. Change that note, or "
            "take the `{breath}` out in the text"
        )
    return found


def place_of(voice: Voice, beat: Fraction) -> int:
    """The index of a voice's first note that starts on a beat or after it."""
    return bisect_left(voice.notes, beat, key=attrgetter("onset"))


def _note_at(voice: Voice, onset: Fraction) -> Note | None:
    place = place_of(voice, onset)
    return next((note for note in voice.notes[place : place + 1] if note.onset == onset), None)


def written_beats(analysis: Analysis, note: Note) -> tuple[Fraction, Fraction]:
    """A note's onset and end without swing."""
    return straight(analysis, note, note.onset), straight(analysis, note, note.end)


def straight(analysis: Analysis, note: Note, edge: Fraction) -> Fraction:
    """Where an edge of a note is written. A pickup has the swing of its own section."""
    score = analysis.score
    if not score.sections:
        return edge
    playing = score.sections[score.section_number_at(max(note.beat_in_section, edge))]
    return unswung(edge, playing.swing, analysis.bars)
