"""Tidies a song's file."""

from pathlib import Path

from descant.actions.check import Source
from descant.actions.requests import Listener
from descant.host.locks import locked
from descant.language.analysis import Analysis, analyse
from descant.language.formatter import formatted
from descant.source.diagnostics import DescantError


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
        source.tell_encoding(listener)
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
