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

    checked = _checked(text)
    if checked.analysis.errors:
        raise _errors_of(checked)
    return compile_song(checked, Path()).dumped()


def format_text(text: str) -> str:
    """The song as `descant fmt` leaves it. Raises DescantError if a line can't be read."""
    from descant.language.analysis import analyse
    from descant.language.formatter import formatted

    return formatted(analyse(text))


def build_file(
    song: str | PathLike[str], output: str | PathLike[str] | None = None, *, force: bool = False
) -> Path:
    """Do what `descant build` does, and return the project's path. Raises DescantError."""
    from descant.actions.build import build, project_beside
    from descant.actions.check import SongHasErrors
    from descant.actions.config import load_config
    from descant.actions.read import SongInput
    from descant.actions.requests import Manner

    project = Path(output) if output else project_beside(Path(song))
    try:
        return build(SongInput(Path(song), load_config()), project, Manner(force=force)).path
    except SongHasErrors as problem:
        raise _errors_of(problem.checked) from None


def _checked(text: str, hints: bool = False) -> "Checked":
    from descant.actions.check import Source, check
    from descant.actions.config import Config

    return check(Source.of_text(text), Config(), hints=hints)


def _errors_of(checked: "Checked") -> DescantError:
    from descant.source.render import as_text

    analysis, name = checked.analysis, str(checked.source.path)
    return DescantError(
        "\n\n".join(as_text(each, analysis.index, name) for each in analysis.errors)
    )
