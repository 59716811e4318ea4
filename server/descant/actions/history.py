"""Compares a song or a project as it is now with another file or with a version that was kept."""

from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

from descant.actions.check import Source
from descant.actions.config import Config
from descant.actions.read import is_project
from descant.actions.requests import SILENT, Listener
from descant.actions.versions import differences, state_of_file, state_of_source
from descant.host.backups import backups_of
from descant.merge.state import State
from descant.source.diagnostics import DescantError
from descant.source.wording import count, sentence


class KeptVersion(NamedTuple):
    # The song or the project that it is a version of.
    file: Path
    number: int
    # When it was put away, in local time.
    made: str
    copy: Path


def kept_versions(*files: Path) -> list[KeptVersion]:
    """The backups of some files, the newest first."""
    found = [
        KeptVersion(file, each.number, each.made, each.path)
        for file in files
        for each in backups_of(file)
    ]
    return sorted(found, key=lambda version: version.made, reverse=True)


def kept_version(file: Path, number: int) -> KeptVersion:
    for version in kept_versions(file):
        if version.number == number:
            return version
    raise DescantError(f"{file.name} has no version {number}")


class Compared:
    """One side of a comparison: a file, a kept copy of it, or the text that an editor has of it."""

    def __init__(
        self, path: Path, config: Config, *, copy: Path | None = None, text: str | None = None
    ) -> None:
        self.path = path
        self._config, self._read_from, self._text = config, copy or path, text

    @cached_property
    def source(self) -> Source:
        """A song's text."""
        if self._text is not None:
            return Source.of_text(self._text, self.path)
        return Source.of_file(self._read_from)._replace(path=self.path)

    @cached_property
    def state(self) -> State | None:
        if is_project(self.path):
            return state_of_file(self._read_from, self._config, None, SILENT, self.path)
        return state_of_source(self.source, self._config)


class Comparison(NamedTuple):
    # A line for each difference. None if a song has errors, which `remarks` then names.
    music: Sequence[str] | None
    # Only between two songs. Line ends don't count.
    has_other_text: bool = False
    remarks: Sequence[str] = ()


def comparison(old: Compared, new: Compared) -> Comparison:
    """How `new` differs from `old`. Two songs are compared as texts too, even if one has errors."""
    if is_project(old.path) or is_project(new.path):
        return Comparison(differences(old.state, new.state))
    has_other_text = old.source.decoded.text.splitlines() != new.source.decoded.text.splitlines()
    remarks = [*old.source.notices(), *new.source.notices()]
    for side, which in ((old, "other"), (new, "present")):
        try:
            _ = side.state
        except DescantError as problem:
            why = (
                f"The music is not compared, because of the {which} text. {sentence(str(problem))}"
            )
            return Comparison(None, has_other_text, [why, *remarks])
    return Comparison(differences(old.state, new.state), has_other_text, remarks)


def descriptions(
    versions: Sequence[KeptVersion], present: Sequence[Compared], config: Config, listener: Listener
) -> list[str]:
    """For each version, its size and what going back to it from its `present` file would change."""
    now = {each.path: each for each in present}
    described: list[str] = []
    for version in versions:
        listener.progress(len(described) / len(versions))
        then = Compared(version.file, config, copy=version.copy)
        described.append(_description(then, now[version.file]))
    return described


def _description(then: Compared, now: Compared) -> str:
    try:
        parts = then.state.parts if then.state else ()
    except DescantError:
        return "It can't be read as a project." if is_project(then.path) else "It has errors."
    size = count(sum(len(part.notes) for part in parts), "note")
    # The present file may be missing or broken, which is a reason to go back.
    with suppress(DescantError):
        changes = differences(now.state, then.state)
        if not changes:
            return f"{size}. No difference from the present music was found."
        more = f" (and {len(changes) - 1:,} more)" if changes[1:] else ""
        return f"{size}. Going back: {changes[0]}{more}"
    return f"{size}."
