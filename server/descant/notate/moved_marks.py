"""Moves a file's section marks off the bar lines that lie inside a word."""

from collections.abc import Sequence
from math import inf

from descant.notate.openings import Openings
from descant.notate.phrases import Phrasing
from descant.notate.section_starts import marks_by_bar
from descant.score.imported import ImportedMusic, SectionMark
from descant.score.time import Bars
from descant.source.wording import quoted

# In bars, in the order in which they are tried.
_STEPS = (1, -1, 2, -2)


def marks_between_words(
    imported: ImportedMusic,
    foremost: Sequence[Phrasing],
    bars: Bars,
    total: int,
    remarks: list[str],
) -> list[SectionMark]:
    """The file's marks. A name or a key that would cut the tune's word goes to a bar nearby."""
    marks = list(imported.sections)
    if not any(mark.bar > 0 for mark in marks):
        return marks
    openings = Openings(foremost, bars, total)
    starting, taken = marks_by_bar(marks, total), {0, *(mark.bar for mark in marks)}
    key = imported.key
    for index, mark in enumerate(marks):
        matters, key = mark.name or mark.key not in (None, key), mark.key or key
        if not (matters and mark.bar in openings.inside_words and starting.get(mark.bar) is mark):
            continue
        for step in _STEPS:
            bar = mark.bar + step
            is_free = taken.isdisjoint((bar, mark.bar + step // abs(step)))
            if is_free and 0 < bar < total and openings.harm_at(bar) < inf:
                marks[index] = mark._replace(bar=bar)
                taken.add(bar)
                what = quoted(mark.name) if mark.name else "A new key"
                remarks.append(
                    f"{what} starts in bar {bar + 1}, as bar {mark.bar + 1} starts inside a word."
                )
                break
    return marks
