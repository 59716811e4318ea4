"""Refactorings: cheap to list at a place in a song, and proved when their edits are asked for."""

from descant.ide.refactor import (
    attach,
    bar_lines,
    degrees,
    draft_melody,
    harmony,
    phrase,
    split,
    transpose,
)
from descant.ide.refactor.offer import Place, Refactoring
from descant.language.analysis import Analysis
from descant.language.parse import syntax
from descant.source.text import Span

__all__ = ["Refactoring", "has_only_settings", "refactorings"]

_FAMILIES = (draft_melody, split, attach, bar_lines, degrees, transpose, harmony, phrase)


def refactorings(analysis: Analysis, selection: Span) -> list[Refactoring]:
    """What can be done at a cursor or to a selection."""
    place = Place(analysis, selection)
    if not place.lines:
        return []
    return [offer for family in _FAMILIES for offer in family.offers(place)]


def has_only_settings(analysis: Analysis, selection: Span) -> bool:
    """Whether a selection holds no music, so that what is offered there is about the whole song."""
    statements = [line.statement for line in analysis.lines_in(selection) if line.statement]
    return all(isinstance(statement, syntax.Setting) for statement in statements)
