"""Loads grammar/song.lark, keeping its parse tables between runs."""

import os
import sys
from pathlib import Path

from lark import Lark

_HERE = Path(__file__).parent
_STARTS = ["line", "line_of_a_voice", "notes", "syllables", "chart", "points", "pieces"]


def grammar_text() -> str:
    packaged = _HERE / "song.lark"
    # An editable install has only the repository's copy.
    path = packaged if packaged.exists() else _HERE.parents[3] / "grammar" / "song.lark"
    return path.read_text(encoding="utf-8")


def load(builder: object) -> Lark:
    """Make the parser. It calls the method of `builder` that is named after each rule."""
    return Lark(
        grammar_text(),
        parser="lalr",
        start=_STARTS,
        transformer=builder,
        maybe_placeholders=False,
        cache=_tables_path(),
    )


def _tables_path() -> str | bool:
    """Find a file to keep the parse tables in, or give False if none can be written."""
    # The tables are a pickle, so they stay out of the shared temporary folder, Lark's default.
    name = f"song.{sys.implementation.cache_tag}.tables"
    beside = _HERE / "__pycache__"
    if (beside / name).is_file() and os.access(beside / name, os.W_OK):
        return str(beside / name)
    from platformdirs import user_cache_path

    for folder in (beside, user_cache_path("descant", appauthor=False)):
        try:
            folder.mkdir(parents=True, exist_ok=True)
        except OSError:
            continue
        if os.access(folder, os.W_OK):
            return str(folder / name)
    return False
