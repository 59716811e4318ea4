"""Saves a song that came as text, and shows how a text changed."""

import difflib
import stat
from pathlib import Path

from descant.actions.building import Built, Manner, WouldOverwrite, build
from descant.actions.checking import Checked, Source
from descant.actions.lineage import Lineage
from descant.host import files
from descant.host.backups import back_up
from descant.host.locks import locked
from descant.source import limits
from descant.source.diagnostics import DescantError
from descant.source.wording import quoted


def song_and_project(named: str) -> tuple[str, str]:
    """From the name of either, or one with no extension, such as `No. 9`."""
    suffix = Path(named).suffix
    if suffix.lower() == ".svp":
        return f"{named.removesuffix(suffix)}.song", named
    if suffix.lower() == ".song":
        return named, f"{named.removesuffix(suffix)}.svp"
    if suffix[1:].isalpha():
        raise DescantError(f"{quoted(named)} is refused: send a path that ends in .song or .svp")
    return f"{named}.song", f"{named}.svp"


def save_and_build(checked: Checked, project: Path, *, force: bool) -> tuple[Built, Path | None]:
    """Also returns the backup of the song that this one replaced, if any."""
    song = checked.source
    with locked(song.path, project, create=True), files.explained(f"write {song.path}"):
        old = Source.of_file(song.path) if song.path.exists() else None
        is_new = old is None or old.decoded.text != song.decoded.text
        if old and is_new and not (force or _was_built(old, project)):
            raise WouldOverwrite(f"{song.path} holds text that was never built, so it is kept")
        # The project is saved first, and must not get ahead of a song that can't follow.
        if old and is_new and not song.path.stat().st_mode & stat.S_IWUSR:
            raise DescantError(f"can't write {song.path}: it is read-only")
        backup = None
        built = build(song.path, project, lambda: checked, Manner(force=force))
        if old and is_new:
            backup = back_up(song.path, files.read(song.path, limits.MAX_TEXT_BYTES))
        if is_new:
            song.save()
    return built, backup


def _was_built(song: Source, project: Path) -> bool:
    return Lineage(project, None, song.path, song.decoded.text).has_record_of_text()


def diff_of(old: str, new: str) -> str:
    rows = list(difflib.unified_diff(old.splitlines(), new.splitlines(), lineterm="", n=1))
    return "\n".join(rows[2:])
