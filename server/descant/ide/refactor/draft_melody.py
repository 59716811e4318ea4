"""Drafts a tune for lyrics that have no notes."""

from collections.abc import Iterator
from functools import partial

from descant.edit.proof import proved
from descant.ide.refactor.offer import Place, Refactoring
from descant.language.analysis import Analysis
from descant.language.parse import syntax
from descant.language.parse.syntax import Line
from descant.language.sections import AnalysedSection
from descant.source.text import Edit, Span


def offers(place: Place) -> Iterator[Refactoring]:
    song = place.analysis
    words = [line for line in place.lines if isinstance(line.statement, syntax.Lyrics)]
    if not words:
        return
    section = song.section_at(words[0].offset)
    start, end = section.written.span.start, words[-1].end
    is_bare = any(
        found.code == "lyrics-without-notes" and start <= found.primary.span.start <= end
        for found in song.diagnostics
    )
    if is_bare and not any(map(_has_notes, song.sounded_in(section))):
        yield Refactoring("Draft a melody", "rewrite", partial(_edits, song, section))


def draft_within(analysis: Analysis, span: Span) -> list[Edit]:
    """No edits, unless the words there have no notes at all."""
    place = Place(analysis, span)
    return [edit for offer in offers(place) for edit in offer.edits()] if place.lines else []


def _has_notes(line: Line) -> bool:
    return isinstance(line.statement, syntax.Notes | syntax.Follow)


def _edits(song: Analysis, section: AnalysedSection) -> list[Edit]:
    from descant.compose.drafting import melody_edits, seed_of
    from descant.compose.idioms import idiom_of
    from descant.compose.sections import Taste

    # The text is the seed, so any change to the song brings another tune.
    taste = Taste(idiom_of(song.score.band.style), seed_of(song.index.text), {})
    return proved(song, melody_edits(song, section, taste), "", lambda _before, _after: True)
