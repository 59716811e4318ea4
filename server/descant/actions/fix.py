"""Applies every fix that is the one right answer."""

from pathlib import Path
from typing import NamedTuple

from descant.actions.check import Checked, check, check_file
from descant.actions.config import Config
from descant.edit.fixes import sure_fixes
from descant.host.locks import locked
from descant.source.text import apply_edits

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
