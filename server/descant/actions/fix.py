"""Mends a song's text where there is one right answer: its sure fixes, and its spacing."""

from pathlib import Path
from typing import NamedTuple

from descant.actions.check import Checked, Source, check, check_file
from descant.actions.config import Config
from descant.actions.requests import Listener
from descant.edit.fixes import sure_fixes
from descant.host.locks import locked
from descant.language.analysis import Analysis, analyse
from descant.language.formatter import formatted
from descant.source.diagnostics import DescantError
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
        mended, applied = fix_all(check_file(path, config, encoding, hints=True), config)
        if applied:
            mended.source.save()
    return mended, applied


class NotWellFormed(DescantError):
    """The song has a line that can't be read. It carries the diagnostics."""

    def __init__(self, message: str, analysis: Analysis) -> None:
        super().__init__(message)
        self.analysis = analysis


def format_file(
    path: Path, encoding: str | None, listener: Listener, *, dry_run: bool = False
) -> bool:
    """Tidy a song's file, and return whether it changed, or would."""
    with locked(path):
        source = Source.of_file(path, encoding)
        listener.notices(source.notices())
        analysis = analyse(source.decoded.text)
        try:
            text = formatted(analysis)
        except DescantError as problem:
            if analysis.well_formed:
                raise
            raise NotWellFormed(str(problem), analysis) from None
        changed = text != source.decoded.text
        if changed and not dry_run:
            source.with_text(text).save()
    return changed
