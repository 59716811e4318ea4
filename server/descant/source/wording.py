"""Small helpers for messages."""

import re
from collections.abc import Callable, Iterable, Sequence

from descant.source.grouping import consecutive

_LONGEST_QUOTE = 40
_MOST_BARS_NAMED = 8


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}" if number == 1 else f"{number:,} {noun}s"


def ordinal(number: int) -> str:
    endings = {} if 11 <= number % 100 <= 13 else {1: "st", 2: "nd", 3: "rd"}
    return f"{number}{endings.get(number % 10, 'th')}"


def quoted(text: str) -> str:
    """Quote a user's text inside a message, cut short if it is long."""
    return f"`{text}`" if len(text) <= _LONGEST_QUOTE else f"`{text[:_LONGEST_QUOTE]}…`"


def without_markup(message: str) -> str:
    """A message for a place that shows no Markdown: quotation marks in place of its backticks."""
    return re.sub(r"`([^`\n]+)`", r"“\1”", message)


def listed(items: Sequence[str], last: str = "and") -> str:
    return items[0] if len(items) == 1 else f"{', '.join(items[:-1])} {last} {items[-1]}"


def first_few(items: Sequence[str], most: int = 5) -> str:
    """List some items, and count the rest."""
    more = len(items) - most
    return listed([*items[:most], f"{more:,} more"] if more > 0 else items)


def bar_list(
    numbers: Iterable[int], name: Callable[[int], str] = str, *, every: bool = False
) -> str:
    """Name bars, as in `bar 3` or `bars 1, 2 and 5-8`. Of many, the first few or `every` one."""
    rows: list[list[int]] = []
    for run in consecutive(sorted(set(numbers)), int):
        rows += [run] if len(run) > 2 else [[bar] for bar in run]
    names = [f"{name(row[0])}-{name(row[-1])}" if len(row) > 1 else name(row[0]) for row in rows]
    if len(rows) > _MOST_BARS_NAMED and not every:
        shown = _MOST_BARS_NAMED - 1
        names[shown:] = [f"{sum(map(len, rows[shown:])):,} more"]
    noun = "bars" if sum(map(len, rows)) > 1 else "bar"
    return f"{noun} {listed(names)}"


def closest(name: str, known: Iterable[str]) -> str | None:
    """Return the known name that this is most likely a misspelling of."""
    if len(name) > 100:
        return None
    from difflib import get_close_matches

    folded = {candidate.casefold(): candidate for candidate in known}
    matches = get_close_matches(name.casefold(), folded, n=1, cutoff=0.7)
    return folded[matches[0]] if matches else None


def did_you_mean(suggestion: str | None) -> str:
    return f" Did you mean {quoted(suggestion)}?" if suggestion else ""


def sentence(message: str) -> str:
    """Make an error's message a sentence. One that starts with a file's name keeps its case."""
    first = message.split(" ", 1)[0]
    start = message[0].upper() if first.replace("'", "").isalpha() else message[0]
    stop = "" if message[-1] in ".?!" else "."
    return start + message[1:] + stop


def minutes(seconds: float, *, tenths: bool = False) -> str:
    if not tenths:
        return "{}:{:02}".format(*divmod(round(seconds), 60))
    whole, rest = divmod(round(seconds * 10), 600)
    return f"{whole}:{rest / 10:04.1f}"


def has_letters_of(name: str, typed: str) -> bool:
    """Whether the typed letters appear in the name in order, which is how editors narrow a list."""
    letters = iter(name.casefold())
    return all(letter in letters for letter in "".join(typed.casefold().split()))
