"""The edits that turn one text into another, kept small so that an editor's cursor stays put."""

from bisect import bisect_right
from collections.abc import Callable, Sequence
from difflib import SequenceMatcher
from itertools import accumulate

from descant.source.grouping import unlike_parts
from descant.source.text import Edit, LineIndex, Span


def edits_between(old: LineIndex, new_text: str) -> list[Edit]:
    before, after = _lines(old), _lines(LineIndex(new_text))
    starts = [*old.starts, len(old.text)]
    old_part, new_part = unlike_parts(before, after)
    before, after, starts = before[old_part], after[new_part], starts[old_part.start :]
    edits = []
    # Lines are matched without their spacing, which is what most often differs.
    matcher = SequenceMatcher(None, [*map(_unspaced, before)], [*map(_unspaced, after)])
    for _, first, last, new_first, new_last in matcher.get_opcodes():
        lines = after[new_first:new_last]
        if last - first == len(lines):
            edits += [
                smallest_edit(starts[at], before[at], line)
                for at, line in enumerate(lines, first)
                if line != before[at]
            ]
        else:
            edits.append(smallest_edit(starts[first], "".join(before[first:last]), "".join(lines)))
    return [edit for edit in edits if edit.text or edit.span.start < edit.span.end]


def _lines(index: LineIndex) -> list[str]:
    ends = [*index.starts[1:], len(index.text)]
    return [index.text[start:end] for start, end in zip(index.starts, ends, strict=True)]


def smallest_edit(offset: int, old: str, new: str) -> Edit:
    """Turns the old text at an offset into the new."""
    head = _shared_start(old, new)
    # No position stands between the halves of a CRLF.
    if old[:head].endswith("\r"):
        head -= 1
    tail = _shared_start(old[head:][::-1], new[head:][::-1])
    if tail and old[: len(old) - tail + 1].endswith("\r\n"):
        tail -= 1
    return Edit(Span(offset + head, offset + len(old) - tail), new[head : len(new) - tail])


def mover(edits: Sequence[Edit]) -> Callable[[int], int]:
    """Make a function that gives the offset after some edits of an offset before them."""
    ordered = sorted(edits, key=lambda edit: edit.span)
    ends = [edit.span.end for edit in ordered]
    shifts = [0, *accumulate(len(text) - (end - start) for (start, end), text in ordered)]

    def moved(offset: int) -> int:
        passed = bisect_right(ends, offset)
        if passed < len(ordered):
            offset = min(offset, ordered[passed].span.start)
        return offset + shifts[passed]

    return moved


def _unspaced(line: str) -> str:
    return "".join(line.split())


def _shared_start(one: str, other: str) -> int:
    differing = (at for at, pair in enumerate(zip(one, other, strict=False)) if pair[0] != pair[1])
    return next(differing, min(len(one), len(other)))
