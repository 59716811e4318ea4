"""Shows which syllable fell on which note."""

from collections.abc import Sequence
from itertools import groupby, zip_longest

from descant.language.notes import LaidNote
from descant.language.parse.syntax import Syllable, SyllableKind
from descant.language.unfold.scope import Scope

_MOST_BARS = 32
_MOST_IN_A_ROW = 32


def as_written(syllable: Syllable) -> str:
    """A syllable as a `lyrics:` line would have it."""
    if syllable.kind is SyllableKind.QUOTED:
        return f'"{syllable.text}"'
    return syllable.text.replace(" ", "~") + "-" * syllable.joins_next


def bar_by_bar(scope: Scope, notes: Sequence[LaidNote], syllables: Sequence[Syllable]) -> list[str]:
    """A row for each bar, in the form of attached syllables. `?` is a note left without one."""
    rows = []
    pairs = zip_longest(notes, syllables[: len(notes)])
    for bar, sung in groupby(pairs, lambda pair: max(scope.bars.at(pair[0].onset), -1)):
        cells = [f"{note.pitch}={as_written(word) if word else '?'}" for note, word in sung]
        rows.append(_row("pickup" if bar < 0 else f"bar {bar + 1}", cells))
    if len(rows) > _MOST_BARS:
        half = _MOST_BARS // 2
        rows[half:-half] = [f"… {len(rows) - _MOST_BARS:,} more bars …"]
    if left_over := syllables[len(notes) :]:
        rows.append(_row("no note", [as_written(word) for word in left_over]))
    return rows


def _row(name: str, cells: list[str]) -> str:
    more = " …" if len(cells) > _MOST_IN_A_ROW else ""
    return f"{name + ':':8} {' '.join(cells[:_MOST_IN_A_ROW])}{more}"
