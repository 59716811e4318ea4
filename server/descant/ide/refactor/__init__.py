"""Refactorings: cheap to list for a selection, and proved when their edits are asked for.

Each of `new_parts`, `split`, `attach`, `bar_lines`, `degrees`, `transpose` and `phrase` yields
its offers, as `offer` defines them. `own_words` and `respelling` serve more than one of them, and
`moved_marks` serves `attach`. `keys` has a list of its own, which an editor can ask for alone.
"""

from descant.ide.refactor import attach, bar_lines, degrees, new_parts, phrase, split, transpose
from descant.ide.refactor.offer import Refactoring, Selection
from descant.language.analysis import Analysis
from descant.language.parse import syntax
from descant.source.text import Span

_OFFERS = (
    new_parts.melody_offers,
    split.offers,
    attach.offers,
    bar_lines.offers,
    degrees.offers,
    transpose.offers,
    new_parts.harmony_offers,
    phrase.offers,
)


def refactorings(analysis: Analysis, span: Span) -> list[Refactoring]:
    """What can be done at a cursor or to a selection."""
    selection = Selection(analysis, span)
    if not selection.lines:
        return []
    return [offer for offers in _OFFERS for offer in offers(selection)]


def has_only_settings(analysis: Analysis, span: Span) -> bool:
    """Whether a selection holds no music, so that what is offered there is about the whole song."""
    statements = [line.statement for line in analysis.lines_in(span) if line.statement]
    return all(isinstance(statement, syntax.Setting) for statement in statements)
