"""How the roll names a note, and where it has it on the grid."""

from descant.language.analysis import Analysis
from descant.score.model import Note, Voice
from descant.score.swing import unswung
from descant.score.time import Fraction


def note_id(voice: Voice, note: Note) -> str:
    """A name for a note that lasts through edits elsewhere, such as `33/2 lead`."""
    return f"{note.onset} {voice.name}"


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
