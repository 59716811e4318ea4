"""Lines of text, spaced as the formatter would leave them."""

from collections.abc import Sequence
from typing import NamedTuple

from descant.source.display import padded, width

# The formatter lets a longer label stick out.
_WIDEST_LABEL = 11


class TextRow(NamedTuple):
    """A line that is yet to be spaced. Its label is a heading, or a name and its colon."""

    label: str
    body: str = ""
    # Notes, words and chords start in one column.
    is_music: bool = False


BLANK = TextRow("")


def music(name: str, body: str) -> TextRow:
    return TextRow(f"{name}:", body, is_music=True)


def setting(name: str, value: object) -> TextRow:
    return TextRow(f"{name}:", str(value))


def rows_text(rows: Sequence[TextRow]) -> str:
    """Join the rows of one section, with its music starting in one column."""
    widths = [width(row.label) for row in rows if row.is_music]
    column = max((cells for cells in widths if cells <= _WIDEST_LABEL), default=0)
    labels = (padded(row.label, column) if row.is_music else row.label for row in rows)
    lines = (f"{label} {row.body}".strip(" ") for label, row in zip(labels, rows, strict=True))
    return "".join(f"{line}\n" for line in lines)
