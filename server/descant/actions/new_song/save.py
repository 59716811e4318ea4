"""Finds a new song a home that is no other song's, and builds it there."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from descant.actions.build import Built, build_checked, project_beside, song_and_project
from descant.actions.check import Checked, Source
from descant.actions.project.project_file import WouldOverwrite
from descant.actions.requests import Manner
from descant.host import files, paths
from descant.host.locks import locked
from descant.source import limits
from descant.source.diagnostics import DescantError
from descant.source.file_names import as_file_name

# Turns a `.song` path as it was written into the one to use, or refuses it.
Gate = Callable[[str], Path]

_MOST_NAMESAKES = 1000


class PathTaken(DescantError):
    """Another song, project or band's audio has the name."""


def wanted_path(path: str | None, name: str, gate: Gate) -> tuple[Path, bool]:
    """Where a new song should go, and whether the caller chose its name and not just its folder."""
    stem = as_file_name(name)
    if path is None:
        return gate(f"{stem}.song"), False
    if Path(path).suffix.lower() not in (".song", ".svp"):
        inside = gate(f"{path}/{stem}.song")
        if paths.ends_as_a_folder(path) or paths.is_folder(inside.parent):
            return inside, False
    return gate(song_and_project(path)[0]), True


def save_new(checked: Checked, *, may_rename: bool) -> tuple[Checked, Built]:
    """Save and build a song at its source's path.

    If that is another song's and it `may_rename`, it goes to `NAME 2.song` and so on.
    """
    wanted = checked.source.path
    with locked(wanted):
        files.make_folder_for(wanted)
        for number in range(1, _MOST_NAMESAKES if may_rename else 2):
            path = wanted.with_stem(f"{wanted.stem} {number}") if number > 1 else wanted
            source = checked.source._replace(path=path)
            if _is_free(source):
                with suppress(WouldOverwrite):
                    built = build_checked(
                        checked._replace(source=source), path, project_beside(path), Manner()
                    )
                    if not paths.exists(path):
                        source.save()
                    return built.checked, built
    raise PathTaken(f"{wanted} belongs to another song")


def _is_free(source: Source) -> bool:
    """Whether a song can be saved at its path with no loss.

    A request that is sent twice finds its own song there, and builds it again.
    """
    path = source.path
    own = (path, path.with_suffix(".svp"), path.with_suffix(".band.wav"))
    if not any(map(paths.is_taken, own)):
        return True
    try:
        is_same = files.read(path, limits.MAX_TEXT_BYTES) == source.decoded.text.encode()
    except DescantError:
        return False
    return is_same and not any(map(paths.is_link, own))
