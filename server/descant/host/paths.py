"""Questions about paths. A path that the system can't look at counts as one that is not there."""

import os
from pathlib import Path

exists = os.path.exists
is_file = os.path.isfile
is_folder = os.path.isdir
is_link = os.path.islink
# True of a link that leads nowhere too.
is_taken = os.path.lexists


def real(path: Path | str) -> Path:
    """The full path, with every link followed."""
    return Path(os.path.realpath(path))


def with_home(written: str) -> str:
    """A path with the user's own folder in place of a `~` at its start."""
    return os.path.expanduser(written)


def config_path() -> Path:
    """Where the user's configuration file is, or would be."""
    if stated := os.environ.get("DESCANT_CONFIG"):
        return Path(stated)
    from platformdirs import user_config_path

    return user_config_path("descant", appauthor=False, roaming=True) / "config.toml"


def uri_of(path: Path) -> str:
    return path.absolute().as_uri()


def are_one_file(one: Path, other: Path) -> bool:
    """Whether two paths lead to the same file, or would once it is written."""
    try:
        return one.samefile(other)
    except (OSError, ValueError):
        return "\0" not in f"{one}{other}" and real(one) == real(other)


def seen_from(folder: Path, path: Path) -> str:
    """The way from a folder to a full path, with forward slashes."""
    try:
        return Path(os.path.relpath(path, real(folder))).as_posix()
    except ValueError:
        # On Windows, no relative path leads to another drive.
        return path.as_posix()


def ends_as_a_folder(written: str) -> bool:
    return written.endswith(("/", os.sep))


def stamp(path: Path) -> tuple[int, int]:
    """A file's size and time, which change when it does. Raises the system's error."""
    status = path.stat()
    return status.st_size, status.st_mtime_ns


def songs_under(folder: Path) -> list[Path]:
    """Every `.song` file at any depth, but for what is hidden."""
    found = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if not name.startswith(".")]
        songs = [name for name in names if name.lower().endswith(".song") and name[0] != "."]
        found += [Path(parent, name) for name in songs]
    return sorted(found)
