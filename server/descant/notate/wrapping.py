"""Divides the notes of one line of the lyric into rows of a readable width."""

from collections.abc import Sequence
from itertools import accumulate

from descant.source.display import width

# In columns, without the voice's name.
WIDEST_ROW = 88
# A row ends at a bar line, unless another place is nearer its share by so many columns.
_FOR_A_BAR_LINE = 24


def wrapped(items: Sequence[str], fewest: int = 1) -> list[str]:
    """Join items and bar lines into rows of about one width, at least `fewest` if there is room."""
    columns = [0, *accumulate(width(item) + 1 for item in items)]
    # A pickup and the bar line that closes it are on one row.
    earliest = items.index("|") + 1 if "|" in items and items[0] == "..." else 1
    rows: list[str] = []
    first = 0
    while first < len(items):
        left = columns[-1] - columns[first] - 1
        count = max(-(-left // WIDEST_ROW), fewest - len(rows))
        stop = len(items)
        if count > 1:
            stop = _row_end(items, columns, first, max(first + 1, earliest), left / count)
        rows.append(" ".join(items[first:stop]))
        first = stop
    return rows


def _row_end(
    items: Sequence[str], columns: Sequence[int], first: int, earliest: int, share: float
) -> int:
    """The item that is to open the row after the one that `first` opens."""
    choices: list[tuple[float, int]] = []
    for stop in range(earliest, len(items)):
        taken = columns[stop] - columns[first] - 1
        if taken > WIDEST_ROW and choices:
            break
        if items[stop] != "|":
            is_mid_bar = items[stop - 1] != "|"
            choices.append((abs(taken - share) + _FOR_A_BAR_LINE * is_mid_bar, stop))
    return min(choices, default=(0, len(items)))[1]
