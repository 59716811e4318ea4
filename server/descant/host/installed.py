"""Finds what was installed: Descant's own data files, other packages' data, and Synthesizer V."""

import os
import sys
from importlib.util import find_spec
from pathlib import Path

_PACKAGE = Path(__file__).parents[1]
# What a wheel carries inside the package, and where a checkout has the original.
_IN_A_CHECKOUT = {
    "language/parse/song.lark": "grammar/song.lark",
    "mcp/docs": "docs",
    "mcp/examples": "examples",
}


def data_text(name: str) -> str:
    """The text of a file that comes with Descant, by its path in the package."""
    return _data_path(name).read_text(encoding="utf-8")


def data_names(folder: str, suffix: str) -> list[str]:
    """The names of the files of one kind in a folder that comes with Descant."""
    return sorted(path.name for path in _data_path(folder).glob(f"*{suffix}"))


def _data_path(name: str) -> Path:
    for packaged, original in _IN_A_CHECKOUT.items():
        if name.startswith(packaged) and not (_PACKAGE / packaged).exists():
            return _PACKAGE.parents[1] / name.replace(packaged, original, 1)
    return _PACKAGE / name


def module_file(name: str) -> Path | None:
    """Where a module is installed, found without importing it."""
    spec = find_spec(name)
    return Path(spec.origin) if spec and spec.origin else None


def installer() -> str:
    """The program that installed Descant, such as `uv` or `pip`, if it left its name."""
    from importlib.metadata import distribution

    return (distribution("descant").read_text("INSTALLER") or "").strip()


def parse_tables_path() -> Path | None:
    """A file in which the parser may keep its tables between runs, if any place can be written."""
    # The tables are a pickle, so they stay out of the shared temporary folder, Lark's default.
    name = f"song.{sys.implementation.cache_tag}.tables"
    beside = _PACKAGE / "language" / "parse" / "__pycache__"
    if (beside / name).is_file() and os.access(beside / name, os.W_OK):
        return beside / name
    from platformdirs import user_cache_path

    for folder in (beside, user_cache_path("descant", appauthor=False)):
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError:
            continue
        if os.access(folder, os.W_OK):
            return folder / name
    return None


def studio_places() -> list[str]:
    """Those of its usual places in which Synthesizer V is installed."""
    import shutil

    programs = Path(os.environ.get("PROGRAMFILES", "/Applications"))
    found = [str(path) for path in sorted(programs.glob("Synthesizer V*"))]
    command = shutil.which("synthv-studio")
    return [*found, command] if command else found
