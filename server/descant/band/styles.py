"""The catalogue of styles, built in and the user's own, and the lineup that a song chooses."""

from collections.abc import Callable, Sequence
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

from descant.band.choices import (
    PRESETS,
    TUNINGS,
    Kit,
    Preset,
    Style,
    Tuning,
    choice_key,
    named,
)
from descant.band.style_file import read_style
from descant.host.installed import data_text
from descant.score.model import Band
from descant.source.diagnostics import DescantError

# Each has its file in data/.
BUILT_IN = (
    "pop",
    "rock",
    "ballad",
    "jpop",
    "edm",
    "hiphop",
    "rnb",
    "jazz",
    "blues",
    "folk",
    "metal",
    "bossa",
    "funk",
    "reggae",
)


class Lineup(NamedTuple):
    """The choices that hold for a whole song."""

    style: Style
    kit: Kit
    tuning: Tuning
    preset: Preset

    @staticmethod
    def of(style: Style, band: Band) -> "Lineup":
        """Look up the choices that a song names. A missing or unknown one is the default."""
        return Lineup(
            style,
            named(style.kits, band.kit) or style.kits[0],
            named(TUNINGS, band.tuning) or TUNINGS[0],
            named(PRESETS, band.preset) or PRESETS[0],
        )


class StyleFile(NamedTuple):
    """A user's style. It is read only when it is asked for, so a broken one spoils no other."""

    path: Path
    read: Callable[[], str]


class Catalogue:
    """Every style by name. A user's takes the place of a built-in one of the same name."""

    def __init__(self, own: Sequence[StyleFile] = ()) -> None:
        self._readers: dict[str, tuple[str, Callable[[], Style]]] = {
            **{name: (name, partial(_built_in, name)) for name in BUILT_IN},
            **{choice_key(each.path.stem): (each.path.stem, partial(_own, each)) for each in own},
        }

    def names(self) -> list[str]:
        return [name for name, _ in self._readers.values()]

    def style(self, name: str) -> Style | None:
        """Read a style, named in any letter case. Raises DescantError if its file is broken."""
        if choice_key(name) not in self._readers:
            return None
        _, read = self._readers[choice_key(name)]
        return read()

    def styles(self) -> list[Style]:
        """List the styles that can be read."""
        styles, _ = self.styles_and_problems()
        return styles

    def styles_and_problems(self) -> tuple[list[Style], list[str]]:
        """List the styles that can be read, and what is wrong with each of the others."""
        styles, problems = [], []
        for _, read in self._readers.values():
            try:
                styles.append(read())
            except DescantError as problem:
                problems.append(str(problem))
        return styles, problems


@cache
def _built_in(name: str) -> Style:
    return read_style(name, data_text(f"band/data/{name}.toml"))


def _own(file: StyleFile) -> Style:
    try:
        return read_style(file.path.stem, file.read())
    except DescantError as problem:
        raise DescantError(f"in {file.path}: {problem}") from None
