"""Keeps a merge from making notes overlap, which silences them, or from breaking a legato."""

from itertools import pairwise

from descant.merge.plan.entry import PlanEntry, by_target
from descant.merge.plan.track_plan import TrackPlan
from descant.merge.state import NUDGE, NoteState
from descant.source.diagnostics import DescantError

_MOST_PASSES = 50


def settle_overlaps(plan: TrackPlan) -> None:
    """Change the plan until it makes no two notes of a voice overlap anew."""
    for _ in range(_MOST_PASSES):
        if not (clashes := _clashes(plan.entries)):
            return
        for first, second in clashes:
            if _clash(first, second):
                _settle_clash(first, second, plan)
    raise DescantError("the text's notes can't be fitted among the project's. Build to a new file")


def close_gaps(plan: TrackPlan) -> None:
    """Close the gaps that nudges would leave between notes that the text joins."""
    onsets = {entry.held.onset for entry in plan.entries if entry.held}
    ends = {entry.held.end for entry in plan.entries if entry.held}
    for (left, first), (right, second) in _neighbours(plan):
        gap, one, other = right.onset - left.end, first.held, second.held
        if gap <= 0 or first.is_theirs or second.is_theirs:
            continue
        if not (first.written and second.written) or first.written.end != second.written.onset:
            continue
        joint = first.written.end
        # Timing that was set aside comes back as it was.
        if (first.is_returning and left.end != joint) or (
            second.is_returning and right.onset != joint
        ):
            continue
        is_left_free = left.end == joint or (one and one.end in onsets)
        is_right_free = right.onset == joint or (other and other.onset in ends)
        was_there = one and other and other.onset - one.end == gap
        if was_there or not (right.continues_word or (is_left_free and is_right_free)):
            continue
        assert first.target
        if other is None:
            second.target = right._replace(onset=left.end)
        else:
            first.target = first.target._replace(end=right.onset)
            plan.field_merger.tell_of_new_edge(first)


def crowded_in_the_text(plan: TrackPlan) -> set[PlanEntry]:
    """Nudged notes that, as they are written, leave no room for the project's note beside them."""
    crowded = set()
    for pair in _neighbours(plan):
        for (theirs, changed), (_, entry) in (pair, pair[::-1]):
            written = entry.written
            if not (written and changed.is_theirs) or entry.is_theirs:
                continue
            if theirs.overlap_with(written) >= min(theirs.length, 2 * NUDGE):
                crowded.add(entry)
    return crowded


def _neighbours(plan: TrackPlan) -> list[tuple[tuple[NoteState, PlanEntry], ...]]:
    """Each two notes that will follow one another in a voice."""
    timed = by_target(plan.entries)
    timed.sort(key=lambda pair: -1 if pair[1].part is None else pair[1].part)
    return [(one, other) for one, other in pairwise(timed) if one[1].part == other[1].part]


def _clashes(entries: list[PlanEntry]) -> list[tuple[PlanEntry, PlanEntry]]:
    found: list[tuple[PlanEntry, PlanEntry]] = []
    sounding: list[tuple[int, PlanEntry]] = []
    for target, entry in by_target(entries):
        sounding = [(end, other) for end, other in sounding if end > target.onset]
        found += [(other, entry) for _, other in sounding if _clash(other, entry)]
        sounding.append((target.end, entry))
    return found


def _clash(one: PlanEntry, other: PlanEntry) -> bool:
    """Whether two notes of one voice would overlap by more than they do in the project."""
    if not (one.target and other.target):
        return False
    had = 0
    if one.held and other.held and one.track == other.track:
        had = max(one.held.overlap_with(other.held), 0)
    return one.target.overlap_with(other.target) > had and one.part == other.part


def _settle_clash(first: PlanEntry, second: PlanEntry, plan: TrackPlan) -> None:
    """Part two notes: as a conflict if the project retimed one, or else by giving up a nudge."""
    assert first.target
    assert second.target
    if first.has_their_timing or second.has_their_timing:
        theirs, ours = (first, second) if first.has_their_timing else (second, first)
        if plan.field_merger.text_wins(ours, theirs.held):
            plan.field_merger.overrule(theirs)
            return
        was_theirs = ours.has_their_timing
        ours.keep_theirs()
        if was_theirs or _clash(theirs, ours):
            ours.target = None
        return
    # Both are as the text has them, so a nudge is in the way, and gives way.
    cut = first.target.end if first.is_edited and not second.is_edited else second.target.onset
    if first.target.onset < cut < second.target.end:
        first.target = first.target._replace(end=cut)
        second.target = second.target._replace(onset=cut)
        for entry in (first, second):
            entry.anchor = entry.anchor and entry.target
            plan.field_merger.tell_of_new_edge(entry)
    else:
        for entry in (first, second):
            target, written = entry.target, entry.written
            entry.target = target.timed_as(written) if target and written else None
            entry.anchor = None
            plan.field_merger.tell_of_new_edge(entry)
