"""Writes the words that a copy takes over as `lyrics:` lines of its own."""

from collections.abc import Collection, Iterator, Sequence
from itertools import groupby

from descant.edit.lines import insert_after
from descant.edit.proof import proved
from descant.edit.word_pieces import WordPiece, as_a_line, attached_piece, pieces_of
from descant.language.analysis import Analysis
from descant.language.notes import LaidNote
from descant.language.parse import syntax
from descant.language.parse.plain_text import name_key
from descant.language.parse.syntax import Line
from descant.language.sections import AnalysedSection
from descant.source.diagnostics import DescantError
from descant.source.text import Edit


def with_own_lyrics(
    analysis: Analysis, copy: AnalysedSection, voices: Collection[str]
) -> list[Edit]:
    """State what some voices sing in a copy. Raises DescantError unless the music is the same."""
    notes, heading = copy.sung_parts(1).notes, copy.written.heading
    names = {name_key(voice.name): voice.name for voice in analysis.score.voices}
    singing = [voice for voice, own in notes.items() if any(note.syllable for note in own)]
    rows = {voice: tuple(_rows(notes[voice])) for voice in singing}
    if set(singing) <= set(voices) and len(set(rows.values())) == 1:
        lines = [f"lyrics: {row}" for row in rows[singing[0]]]
    else:
        # A following voice has its model's words, now and after a change to them.
        led = [at for at in singing if not _only_follows(copy, at) and at in voices]
        stated = led or [at for at in singing if at in voices]
        lines = [f"{names[voice]} lyrics: {row}" for voice in stated for row in rows[voice]]
    if not (lines and heading and copy.source):
        raise DescantError("it has no copied words")
    # Below notes of the copy's own, the words would be for those.
    music = copy.written.lines[0].offset if copy.written.lines else copy.extent.end
    settings = [at.line for at in copy.written.settings.values() if at.line.offset < music]
    above = max([heading, *settings], key=lambda line: line.offset)
    return proved(analysis, [insert_after(analysis, above, *lines)], "its words would change")


def _only_follows(section: AnalysedSection, voice: str) -> bool:
    part = section.parts[voice]
    return not (part.notes or part.own_words or any(window.words for window in part.windows))


def _rows(notes: Sequence[LaidNote]) -> Iterator[str]:
    """A voice's words, divided as the lines that have them are."""
    for line, share in groupby((at for at in notes if at.syllable), lambda note: note.words):
        if line and (pieces := list(_pieces(line, list(share)))):
            yield as_a_line(pieces)


def _pieces(line: Line, notes: Sequence[LaidNote]) -> Iterator[WordPiece]:
    syllables = [note.syllable for note in notes if note.syllable]
    if not isinstance(line.statement, syntax.Lyrics):
        return (attached_piece(line, syllable) for syllable in syllables)
    # The piece of a note that `&` cuts has all its syllables.
    opened = {piece.syllables[0]: piece for piece in pieces_of(line)}
    return (opened[syllable] for syllable in syllables if syllable in opened)
