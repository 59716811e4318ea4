"""Looks for singers on behalf of an assistant, which may read projects only under its roots.

Studio's lists of voices are read wherever they are, as fonts and the configuration are. They hold
nothing of the user's work, and no path that an assistant sends leads to them.
"""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from descant.actions.library import passed_over_in
from descant.actions.project.lineage import Lineage
from descant.actions.singer_search import SingerSearch, search_in
from descant.host import files, paths, walks
from descant.host.roots import may_reach
from descant.host.studio_folders import studio_folders
from descant.source.diagnostics import DescantError
from descant.source.wording import count, first_few

_MOST_PROJECTS = 200
_MOST_BYTES = 32 * 2**20


class SearchInReach(NamedTuple):
    singers: SingerSearch
    # Sentences on what was looked at, and what was not.
    searched: list[str]


def search_within(roots: Sequence[Path], progress: Callable[[float], None]) -> SearchInReach:
    """The singers that are installed, and those that the projects under some folders name."""
    studios = studio_folders()
    recoveries = [path for folder in studios if paths.is_folder(path := folder / "recovery")]
    walk = walks.files_under(roots, (".svp",))
    projects = _SavedProjects(walk.files, progress)
    singers = search_in(studios, list(filter(may_reach, recoveries)), projects.paths())
    searched = [
        f"Looked for installed voices in {first_few(list(map(str, studios)))}."
        if studios
        else "None of Studio's usual folders holds voices here, so what is installed is not known."
    ]
    if outside := [str(path) for path in recoveries if not may_reach(path)]:
        searched.append(f"Not read, as they are outside the roots: {first_few(outside)}.")
    searched.append(
        f"Read {projects.read:,} of the {count(len(walk.files), 'project')} found under the roots. "
        "That one names a singer does not show that it is installed."
    )
    if projects.built:
        searched.append(f"Passed over {count(projects.built, 'project')} that Descant alone wrote.")
    if unread := len(walk.files) - projects.read - projects.built:
        bound = f"{_MOST_PROJECTS} projects or {_MOST_BYTES // 2**20} MB"
        searched.append(f"Passed over {count(unread, 'project')}, unreadable or past {bound}.")
    return SearchInReach(singers, searched + passed_over_in(walk))


class _SavedProjects:
    """The projects that are worth reading for singers, as many as can be read quickly."""

    def __init__(self, found: Sequence[Path], progress: Callable[[float], None]) -> None:
        self._found, self._progress = found[:_MOST_PROJECTS], progress
        self.read = self.built = 0

    def paths(self) -> Iterator[Path]:
        room = _MOST_BYTES
        for done, path in enumerate(self._found):
            self._progress(done / len(self._found))
            with suppress(DescantError):
                data = files.read(path, room)
                room -= len(data)
                # A build names a singer whether the user has it or not.
                if Lineage(path, data, path, "").is_plain:
                    self.built += 1
                else:
                    self.read += 1
                    yield path
