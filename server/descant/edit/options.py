"""Adds to the `{…}` of a note or a voice."""

from descant.language.parse import syntax
from descant.language.parse.syntax import Line
from descant.source.text import Edit


def with_option(line: Line, written: syntax.Options | None, end: int, option: str) -> Edit:
    """Add an option to those written, or else in braces of its own at a column."""
    if written:
        place = line.between(written.end - 1, written.end).start
        return Edit.insert(place, f" {option}" if written.options else option)
    return Edit.insert(line.between(end, end).end, f"{{{option}}}")
