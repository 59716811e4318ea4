"""Sung music as text. The names here are the public API; every submodule is private."""

from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from descant.source.diagnostics import DescantError

if TYPE_CHECKING:
    from descant.actions.check import Checked

__all__ = ["DescantError", "build_file", "check_text", "compile_text", "format_text"]

# Each function imports what it needs, since every command starts by importing this module.


def check_text(text: str) -> list[dict[str, Any]]:
    """A song's diagnostics, in the form that `descant check --json` gives them."""
    from descant.source.render import as_data

    analysis = _checked(text, hints=True).analysis
    return [as_data(found, analysis.index) for found in analysis.diagnostics]


def compile_text(text: str) -> bytes:
    """The bytes of a song's `.svp`. Raises DescantError if the song has errors."""
    from descant.actions.project.compile import compile_song

    return compile_song(_without_errors(_checked(text)), Path()).dumped()


def format_text(text: str) -> str:
    """The song as `descant fmt` leaves it. Raises DescantError if a line can't be read."""
    from descant.language.analysis import analyse
    from descant.language.formatter import formatted

    return formatted(analyse(text))


def build_file(
    song: str | PathLike[str], output: str | PathLike[str] | None = None, *, force: bool = False
) -> Path:
    """Do what `descant build` does, and return the project's path. Raises DescantError."""
    from descant.actions.build import Manner, build
    from descant.actions.check import check_file
    from descant.host.config import load_config

    def read() -> "Checked":
        return _without_errors(check_file(Path(song), load_config()))

    project = Path(output or Path(song).with_suffix(".svp"))
    return build(Path(song), project, read, Manner(force=force)).path


def _checked(text: str, hints: bool = False) -> "Checked":
    from descant.actions.check import Source, check
    from descant.host.config import Config

    return check(Source.of_text(text), Config(), hints=hints)


def _without_errors(checked: "Checked") -> "Checked":
    from descant.source.render import as_text

    analysis, name = checked.analysis, str(checked.source.path)
    if errors := analysis.errors:
        raise DescantError("\n\n".join(as_text(found, analysis.index, name) for found in errors))
    return checked
