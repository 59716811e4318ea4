"""Saves a preview without losing anyone's work."""

from pathlib import Path
from typing import NamedTuple

from descant.actions.build import WouldOverwrite
from descant.actions.preview.excerpt import Preview
from descant.host import paths
from descant.host.locks import locked
from descant.host.outputs import Output
from descant.merge.state import BAND_ENDING
from descant.source.diagnostics import DescantError

SOUND_SUFFIXES = (".wav", ".flac", ".ogg", ".mp3")


class Saved(NamedTuple):
    path: Path
    changed: bool
    backup: Path | None


class Destination:
    """Make one before the work, so that a refusal comes at once. It suits any kind of preview."""

    def __init__(self, preview: Preview, path: Path, *, force: bool = False) -> None:
        # A recording that is missing now would be this preview the next time.
        if any(paths.are_one_file(path, found.path) for found in preview.recordings):
            raise DescantError(f"{path} is a recording that the song uses. Choose another name")
        if paths.are_one_file(path, preview.path):
            raise DescantError(f"{path} is the song itself. Choose another name")
        if path.name.casefold().endswith(BAND_ENDING):
            raise DescantError(f"a name that ends in {BAND_ENDING} is for a project's band")
        self._output = Output(path)
        if self._output.is_foreign and not force:
            raise WouldOverwrite(self._output.why_foreign)

    def save(self, data: bytes) -> Saved:
        output = self._output
        with locked(output.path):
            backup = output.back_up() if output.is_in_the_way_of(data) else None
            return Saved(output.path, output.save(data), backup)
