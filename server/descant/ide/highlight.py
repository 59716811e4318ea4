"""Joins a note and its syllable, and the places where a name is written."""

from descant.ide.hidden_tokens import kanji_at
from descant.ide.names import references
from descant.language.analysis import Analysis
from descant.language.parse import syntax
from descant.language.parse.nodes import node_at
from descant.source.text import Span


def highlights(song: Analysis, offset: int) -> list[Span]:
    """A note has a syllable in each verse, and a choir's syllable a note in each voice."""
    if names := references(song, offset):
        return [name.span for name in names]
    line = song.line_at(offset)
    if line and (kanji := kanji_at(line, offset)):
        sung = [each for kana in kanji[1] for each in song.notes_singing(line.span(kana))]
        return sorted({kanji[0], *(note.span for _, note in sung)}) if sung else []
    node = node_at(line, offset) if line else None
    if line is None or node is None:
        return []
    span = line.span(node)
    partners: set[Span] = set()
    if isinstance(node, syntax.NoteItem):
        partners = {note.lyric_span for _, note in song.notes_written_at(span) if note.lyric_span}
    elif isinstance(node, syntax.Syllable):
        partners = {note.span for _, note in song.notes_singing(span)}
    return sorted({span, *partners}) if partners else []
