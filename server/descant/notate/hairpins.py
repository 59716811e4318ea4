"""Turns a file's dynamics into levels, and hairpins that lead from one to another.

A score's hairpin often ends in no mark, and the notation's needs one.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from math import ceil, floor
from operator import attrgetter
from typing import NamedTuple

from descant.score.imported import HAIRPIN_END, DynamicMark
from descant.score.model import DYNAMIC_MARKS, HAIRPINS, UNMARKED
from descant.score.time import ONE, ZERO, Fraction

_WAYS = dict(zip(HAIRPINS, (1, -1), strict=True))
_HALF, _QUARTER = Fraction(1, 2), Fraction(1, 4)
# In beats: how soon after a hairpin's end a mark is its goal, how far off the goal of a `cresc.`
# may be, and how long one lasts that has none.
_JUST_AFTER, _IN_SIGHT, _UNAIMED = 2, 32, 8
_BEAT = attrgetter("beat")


class LevelChange(NamedTuple):
    beat: Fraction
    # Its place among DYNAMIC_MARKS.
    step: int
    # A hairpin leads from it to the next.
    glides: bool = False


def level_changes(marks: Sequence[DynamicMark]) -> tuple[list[LevelChange], list[Fraction]]:
    """The changes that some marks make, and the beats of the hairpins that have no room to go.

    A hairpin with no goal goes one step. So that a row of them does not drift, each starts again
    from the last written level, unless the next written one lies further on.
    """
    plain = dict.fromkeys(DynamicMark(_plain(beat, mark), mark) for beat, mark in marks)
    marks = sorted(plain, key=_BEAT)
    goals = list(_next_levels(marks))
    written = DYNAMIC_MARKS.index(UNMARKED)
    changes, lost = [LevelChange(ZERO, written)], []
    for index, (beat, mark) in enumerate(marks):
        if mark in DYNAMIC_MARKS:
            written = DYNAMIC_MARKS.index(mark)
            if changes[-1].beat == beat and not (len(changes) > 1 and changes[-2].glides):
                changes.pop()
            changes.append(LevelChange(beat, written))
        elif mark in HAIRPINS and beat >= changes[-1].beat:
            way, step = _WAYS[mark], changes[-1].step
            end, goal = _reach(marks, index, step)
            if goal is None:
                goal, ahead = step + way, goals[index]
                is_on_the_way = ahead is not None and (ahead - goal) * way >= 0
                if (step - written) * way > 0 and not is_on_the_way:
                    step, goal = step - way, step
            if not 0 <= goal < len(DYNAMIC_MARKS):
                lost.append(beat)
            elif end > beat:
                changes += [LevelChange(beat, step, glides=True), LevelChange(end, goal)]
    return changes, lost


def _plain(beat: Fraction, mark: str) -> Fraction:
    """A level is needed by its note's start. A hairpin's ends are drawn by eye."""
    if mark in DYNAMIC_MARKS:
        return floor(beat * 4) * _QUARTER
    return floor(beat * 2 + _HALF) * _HALF


def _next_levels(marks: Sequence[DynamicMark]) -> Iterator[int | None]:
    """For each mark, the step of the first level from it on."""
    steps: list[int | None] = [None]
    for _, mark in reversed(marks):
        steps.append(DYNAMIC_MARKS.index(mark) if mark in DYNAMIC_MARKS else steps[-1])
    return reversed(steps)


def _reach(marks: Sequence[DynamicMark], index: int, step: int) -> tuple[Fraction, int | None]:
    """Where a hairpin that starts on some step ends, and the step of its goal if it has one."""
    start, sign = marks[index]
    end = None
    for beat, mark in (marks[at] for at in range(index + 1, len(marks))):
        if beat > (start + _IN_SIGHT if end is None else end + _JUST_AFTER):
            if mark == HAIRPIN_END and end is None:
                end = beat
            break
        if mark == HAIRPIN_END:
            end = beat if end is None else end
        elif mark in DYNAMIC_MARKS:
            if (DYNAMIC_MARKS.index(mark) - step) * _WAYS[sign] > 0:
                return beat, DYNAMIC_MARKS.index(mark)
            return min(beat, start + _UNAIMED if end is None else end), None
        elif mark != sign:
            return beat if end is None or beat - end <= ONE else end, None
        elif end is not None and beat > end:
            break
        else:
            end = None
    return start + _UNAIMED if end is None else end, None


def marks_between(
    changes: Sequence[LevelChange], start: Fraction, end: Fraction
) -> list[DynamicMark]:
    """The marks for what is sung between two beats, with no two on one beat.

    They open with a level, and their last hairpin has its goal, so they mean the same wherever
    they stand.
    """
    first, stop = bisect_right(changes, start, key=_BEAT), bisect_left(changes, end, key=_BEAT)
    cut = [_cut_at(changes, first - 1, start), *changes[first:stop]]
    if cut[-1].glides:
        cut.append(_cut_at(changes, stop - 1, end)._replace(glides=False))
    marks: list[DynamicMark] = []
    step, way = -1, 0
    for index, (beat, new_step, glides) in enumerate(cut):
        following = cut[index + 1] if index + 1 < len(cut) else None
        rise = following.step - new_step if glides and following else 0
        new_way = (rise > 0) - (rise < 0)
        if following and following.beat == beat:
            if not way or following.step == new_step:
                continue
            # The hairpin gets there just before the jump.
            beat -= _gap(beat - marks[-1].beat)
        is_swell = way == -new_way != 0 and new_step == step + way
        if (way or new_step != step) and not is_swell:
            marks.append(DynamicMark(beat, DYNAMIC_MARKS[new_step]))
            beat += _gap(following.beat - beat) if new_way and following else 0
        if new_way:
            marks.append(DynamicMark(beat, HAIRPINS[new_way < 0]))
        step, way = new_step, new_way
    return marks


def replaced_between(
    changes: Sequence[LevelChange], new: Sequence[LevelChange], end: Fraction
) -> list[LevelChange]:
    """Some changes with others in their place, from the first of those until a beat."""
    start = new[0].beat
    kept, passed = bisect_left(changes, start, key=_BEAT), bisect_right(changes, end, key=_BEAT)
    before = list(changes[:kept])
    if before and before[-1].glides:
        before.append(_cut_at(changes, kept - 1, start)._replace(glides=False))
    return [*before, *new, _cut_at(changes, passed - 1, end), *changes[passed:]]


def _cut_at(changes: Sequence[LevelChange], index: int, beat: Fraction) -> LevelChange:
    """A change as it stands at a later beat, where its hairpin has gone part of the way."""
    change = changes[index]
    if not change.glides:
        return change._replace(beat=beat)
    goal = changes[index + 1]
    gone = (goal.step - change.step) * (beat - change.beat) / (goal.beat - change.beat)
    steps = floor(gone + _HALF) if gone > 0 else ceil(gone - _HALF)
    return LevelChange(beat, change.step + steps, glides=True)


def _gap(room: Fraction) -> Fraction:
    """How far to part two marks that share a beat, with so much room to the next."""
    return next((gap for gap in (ONE, _HALF, _QUARTER) if 3 * gap <= room), room / 2)
