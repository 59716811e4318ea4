"""Applies every fix that is the one right answer."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from descant.actions.check import Checked, check, check_file
from descant.actions.config import Config
from descant.host.locks import locked
from descant.source.diagnostics import Diagnostic, Fix
from descant.source.text import Edit, apply_edits

# One fix can uncover another: a kanji's reading, and then the count of its syllables.
_MOST_PASSES = 8


class Applied(NamedTuple):
    # From 1, in the text as it was when the fix was made.
    line: int
    code: str
    title: str


def fix_all(checked: Checked, config: Config) -> tuple[Checked, list[Applied]]:
    """Apply the sure fixes, and return the new song with what was done. Nothing is saved."""
    applied: list[Applied] = []
    for _ in range(_MOST_PASSES):
        index = checked.analysis.index
        chosen = sure_fixes(checked.analysis.diagnostics)
        text = apply_edits(index.text, [edit for _, fix in chosen for edit in fix.edits])
        if text == index.text:
            break
        applied += [
            Applied(index.locate(found.primary.span.start)[0] + 1, found.code, fix.title)
            for found, fix in chosen
        ]
        checked = check(checked.source.with_text(text), config, hints=True)
    return checked, sorted(applied, key=lambda each: each.line)


def fix_file(
    path: Path, config: Config, encoding: str | None = None
) -> tuple[Checked, list[Applied]]:
    """Apply the sure fixes to a song's file, and save it if there were any."""
    with locked(path):
        mended, applied = fix_all(check_file(path, config, encoding=encoding, hints=True), config)
        if applied:
            mended.source.save()
    return mended, applied


def sure_fixes(diagnostics: Iterable[Diagnostic]) -> list[tuple[Diagnostic, Fix]]:
    """The sure fixes that don't touch one another. The rest wait for the next pass."""
    chosen = []
    taken: set[int] = set()
    for found in diagnostics:
        fix = next((fix for fix in found.fixes if fix.sure), None)
        if fix is None:
            continue
        places = {place for edit in fix.edits for place in _places(edit)}
        if taken.isdisjoint(places):
            taken |= places
            chosen.append((found, fix))
    return chosen


def _places(edit: Edit) -> range:
    """The places that an edit takes up, in half characters so that an insertion has one too."""
    start, end = edit.span
    return range(2 * start, 2 * start + 1) if start == end else range(2 * start + 1, 2 * end)
