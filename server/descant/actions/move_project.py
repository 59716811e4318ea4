"""Takes a project, its records and its backups along to where its song has been moved."""

from contextlib import suppress
from pathlib import Path

from descant.actions.build import project_beside
from descant.actions.library import song_of
from descant.actions.project.lineage import BUILDS, Lineage, Record
from descant.actions.project.project_file import ProjectFile, read_project_bytes
from descant.actions.save_as import rename_recordings
from descant.host import files, moving, paths, records
from descant.host.backups import back_up
from descant.host.locks import locked
from descant.merge.state import BAND_ENDING, state_of_project
from descant.source.diagnostics import DescantError
from descant.svp import document


def left_behind_by(old_song: Path, song: Path) -> Path | None:
    """The project that a moved song left behind, or its records' folder if it has gone along.

    Raises DescantError if there is a project, and it can't follow.
    """
    old, new = project_beside(old_song), project_beside(song)
    if str(old) == str(new) or song.suffix.lower() != ".song" or not paths.is_file(song):
        return None
    # A song that is still there was copied, and keeps its project.
    if moving.is_in_the_way(old_song, song):
        return None
    if not paths.is_file(old):
        shelf = records.shelf_of(old, BUILDS)
        has_gone_along = paths.is_file(new) and not records.shelf_of(new, BUILDS).entries
        return shelf.folder if has_gone_along and shelf.entries else None
    if (owner := song_of(old)) and not paths.are_one_file(owner, song):
        return None
    if moving.is_in_the_way(new, old):
        raise DescantError(
            f"{old.name} stays where it is, since there is a {new.name} beside the song already"
        )
    if paths.is_link(old):
        raise DescantError(f"{old.name} stays where it is, since it is a link to another file")
    return old


def move_project(old_song: Path, song: Path) -> list[str]:
    """Move what `left_behind_by` finds. Returns what the user should know beyond that."""
    old, new = project_beside(old_song), project_beside(song)
    with locked(old_song, song):
        left = left_behind_by(old_song, song)
        if left is None:
            raise DescantError(f"{old.name} is no longer there to be moved")
        newest, foreign = _newest_of(old, old_song), _cuts_of_another(new, old)
        if left == old:
            moving.move(old, new)
        try:
            moving.move_stored(old, new)
            moving.move_stored(old_song, song)
            if newest:
                ProjectFile(new, None, song, "").pass_to_its_song(newest.entry.name, foreign)
            return _with_its_audio(new, old.parent) if left == old else []
        except DescantError as problem:
            raise DescantError(
                f"the project is now {new}, but not all that goes with it has followed: {problem}"
            ) from None


def _newest_of(project: Path, song: Path) -> Record | None:
    lineage = Lineage(project, None, song, "")
    newest = lineage.newest
    # On a disk that ignores case, the old name leads to the song's new one.
    names = (newest.head.song, lineage.song_name) if newest and newest.head else ()
    return newest if len({name.casefold() for name in names}) == 1 else None


def _cuts_of_another(new: Path, old: Path) -> list[str]:
    """What was set aside from a project that had the new name before."""
    return [] if paths.are_one_file(old, new) else ProjectFile(new, None, new, "").cut_names


def _with_its_audio(path: Path, origin: Path) -> list[str]:
    """Have a project that came from another folder still find its band and its recordings."""
    if paths.are_one_file(origin, path.parent):
        return []
    data, project = read_project_bytes(path), None
    assert data is not None
    with suppress(document.DamagedProject):
        project = document.load(data, packed=True)
    if project is None:
        return []
    remarks = []
    for part in state_of_project(project).parts:
        band, target = origin / part.key, path.parent / part.key
        is_band = part.is_audio and part.key.endswith(BAND_ENDING) and band.name == part.key
        if not (is_band and paths.is_file(band)):
            continue
        if paths.is_taken(target):
            remarks.append(f"{band.name} stays where it is, since there is another by the song.")
        else:
            moving.move(band, target)
            moving.move_stored(band, target)
    if rename_recordings(project, origin, path.parent):
        back_up(path, data)
        files.save(path, document.dump_over(project, data))
        remarks.append(
            "Its recordings stay where they are, and it still finds them. Change the song's "
            "`audio:` paths to lead there too."
        )
    return remarks
