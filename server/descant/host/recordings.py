"""Finds and measures the files that `audio:` names."""

import os
import unicodedata
from pathlib import Path, PureWindowsPath

from descant.host import paths
from descant.host.roots import may_reach


def locate(written: str, song_folder: Path) -> Path:
    """The file, under whichever Unicode form its name has on this disk."""
    forms = (written, *(unicodedata.normalize(form, written) for form in ("NFC", "NFD")))
    places = [song_folder / os.path.expanduser(form) for form in forms]
    return next(filter(os.path.isfile, places), places[0])


def seconds_of(path: Path) -> float | None:
    """A recording's length, or None if there is no such file or it is not audio."""
    if not may_reach(path) or not os.path.isfile(path):
        return None
    from tinytag import TinyTag, TinyTagException

    try:
        return TinyTag.get(path, tags=False).duration or None
    except (TinyTagException, OSError):
        return None


def seen_from(project_folder: Path, written: str, path: Path) -> str:
    """A recording's path as a project must give it: from its own folder, and not the song's."""
    if written.startswith("/") or PureWindowsPath(written).drive:
        return written
    return paths.seen_from(project_folder, paths.real(path.parent) / path.name)
