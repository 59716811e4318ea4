"""Chooses the fixes that can be applied together, unasked."""

from collections.abc import Iterable

from descant.source.diagnostics import Diagnostic, Fix
from descant.source.text import Edit

ChosenFix = tuple[Diagnostic, Fix]


def sure_fixes(diagnostics: Iterable[Diagnostic]) -> list[ChosenFix]:
    """Each diagnostic's sure fix or guess, unless it touches an earlier one and must wait."""
    firsts = ((at, next((fix for fix in at.fixes if fix.is_automatic), None)) for at in diagnostics)
    return apart((found, fix) for found, fix in firsts if fix)


def apart(fixes: Iterable[ChosenFix]) -> list[ChosenFix]:
    """The fixes that touch no earlier one."""
    chosen = []
    taken: set[int] = set()
    for found, fix in fixes:
        places = {place for edit in fix.edits for place in _places(edit)}
        if taken.isdisjoint(places):
            taken |= places
            chosen.append((found, fix))
    return chosen


def _places(edit: Edit) -> range:
    """What an edit touches, in half characters, so that an insertion has a place between two."""
    start, end = edit.span
    return range(2 * start + 1, 2 * end) if start < end else range(2 * start, 2 * start + 1)
