"""Moves a track's groups, and the tuning in them, to where their notes are going."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import groupby

from descant.merge import controls
from descant.merge.fate import Fate
from descant.merge.motion import motion_of, reaches_of
from descant.merge.outcome import Outcome
from descant.merge.plan import TrackPlan
from descant.merge.state import flat, points_of
from descant.merge.timeline import FOREVER, Stretch, Timeline
from descant.svp.document import field, objects, unpacked
from descant.svp.editor import Home, TrackEditor
from descant.svp.reader import curves_of
from descant.svp.shapes import Json


def move_groups(plan: TrackPlan, bars: Timeline, outcome: Outcome) -> dict[Home, Timeline]:
    """Returns how the curves of each group that stays were moved."""
    track, motions = plan.track, {}
    for home in list(track.homes):
        if home.placement.reference.get("isInstrumental"):
            continue
        is_main = home is track.homes[0]
        fates = plan.residents_of(home)
        staying = [fate for fate in fates if fate.stays]
        if fates and not staying and not is_main:
            _take_away(track, home, outcome)
            continue
        _transpose_controls(track, home, fates)
        travels = {fate.travel for fate in staying}
        if not is_main and len(staying) == len(fates) and len(travels) < 2:
            shift = travels.pop() if fates else bars.shift_at(max(home.placement.begin, 0)) or 0
            track.shift(home, shift)
            motions[home] = Timeline([Stretch(-FOREVER, FOREVER, shift)])
            continue
        if is_main and not (fates or _has_drawings(home)):
            continue
        under = _under_main(plan) if is_main else fates
        arriving = [fate for fate in plan.fates if not fate.stays]
        motions[home] = motion_of(under, [f for f in under if f.stays] + arriving, bars)
        if not motions[home].is_still:
            _rearrange(track, home, under, motions[home], outcome)
    return motions


def _has_drawings(home: Home) -> bool:
    group, reference, *_ = home.placement
    curves = [*curves_of(group).values(), field(reference, "systemPitchDelta", {})]
    return bool(group.get("pitchControls")) or any(
        c.get("points") not in (None, [], "[]") for c in curves
    )


def _under_main(plan: TrackPlan) -> list[Fate]:
    """The main group's curves lie over every group. Where notes overlap, one line decides."""
    main, line = plan.track.homes[0], list[Fate]()
    for fate in plan.residents:
        assert fate.note
        if not (line and _sound_together(line[-1], fate)):
            line.append(fate)
        elif fate.note.home is main or (fate.stays and not line[-1].stays):
            line[-1] = fate
    return line


def _sound_together(one: Fate, other: Fate) -> bool:
    if not (one.note and one.held and other.note and other.held):
        return False
    return one.note.home is not other.note.home and one.held.shares_time_with(other.held)


def _take_away(track: TrackEditor, home: Home, outcome: Outcome) -> None:
    """For a group whose notes have all left, and taken their tuning along."""
    if all(note.placed.is_heard for note in home.notes):
        track.discard(home)
    else:
        track.detach(home)
        outcome.say("A group that also has hidden notes stays in the project's library.")


def _transpose_controls(track: TrackEditor, home: Home, fates: Sequence[Fate]) -> None:
    """Studio 2's pitch controls stand at a pitch of their own, and not relative to a note."""
    staying = [fate for fate in fates if fate.stays]
    if not (objects(home.placement.group, "pitchControls") and any(f.semitones for f in staying)):
        return
    group, _, offset, *_ = track.own(home).placement
    reaches = reaches_of([fate.held for fate in staying if fate.held])
    rows = groupby(range(len(staying)), lambda at: staying[at].semitones)
    changes = [(reaches[next(row)][0] - offset, semitones) for semitones, row in rows]
    edges = [-FOREVER, *(start for start, _ in changes[1:]), FOREVER]
    # Each stretch holds its interval where a timeline's would hold its shift.
    keys = [
        Stretch(edges[at], edges[at + 1], semitones) for at, (_, semitones) in enumerate(changes)
    ]
    group["pitchControls"] = [
        controls.moved(piece, 0, key.shift)
        for control in objects(group, "pitchControls")
        for piece, key in controls.pieces_in(control, keys)
    ]


def _rearrange(
    track: TrackEditor, home: Home, fates: Sequence[Fate], timeline: Timeline, outcome: Outcome
) -> None:
    """For a group whose parts go different ways."""
    placement = track.own(home).placement
    group, offset = placement.group, placement.offset
    if home is not track.homes[0]:
        timeline = timeline.overlaid(_carry_window(track, home, fates))
    computed = unpacked(field(placement.reference, "systemPitchDelta", {}))
    for name, curve in [*curves_of(group).items(), ("pitch", computed)]:
        if points := points_of(curve, offset):
            curve["points"] = flat(timeline.carry_curve(name, points), offset)
    if objects(group, "pitchControls"):
        _carry_controls(group, offset, fates, timeline, outcome)


def _carry_controls(
    group: Json, offset: int, fates: Sequence[Fate], timeline: Timeline, outcome: Outcome
) -> None:
    reaches = reaches_of([fate.held for fate in fates if fate.held])
    carried = []
    for stored in objects(group, "pitchControls"):
        control = controls.moved(stored, offset)
        first, last = controls.stretch_of(control)
        pieces = list(controls.pieces_in(control, timeline.within(first, last + 1)))
        carried += [controls.moved(piece, stretch.shift - offset) for piece, stretch in pieces]
        nearest = bisect_right(reaches, (last, FOREVER)) - 1
        if not pieces and (nearest < 0 or reaches[nearest][1] <= first):
            remark = "A pitch control that stood over no note went with its bar, near {bars}."
            outcome.say_at(remark, first, lost=True)
    group["pitchControls"] = sorted(carried, key=lambda control: control["pos"])


def _carry_window(track: TrackEditor, home: Home, fates: Sequence[Fate]) -> list[Stretch]:
    """Its ends go with the notes at them, as do the notes that it hides, and it shows the rest.

    Returns how the hidden notes moved, for what is drawn over them.
    """
    kept = [(fate.held, fate.travel) for fate in fates if fate.held and fate.stays]
    _, _, _, _, begin, until = home.placement
    starts = (max(held.onset, begin) + travel for held, travel in kept)
    new_begin, new_until = min(begin + kept[0][1], *starts), None
    if until is not None:
        ends = (min(held.end, until) + travel for held, travel in kept)
        new_until = max(until + kept[-1][1], *ends)
    before = Stretch(-FOREVER, -FOREVER, new_begin - begin)
    after = Stretch(FOREVER, FOREVER, (new_until or 0) - (until or 0))
    for note in home.notes:
        if (placed := note.placed).end <= begin:
            note.data["onset"] += before.shift
            before = before._replace(end=max(before.end, placed.end))
        elif until is not None and placed.onset >= until:
            note.data["onset"] += after.shift
            after = after._replace(start=min(after.start, placed.onset))
    track.set_window(home, max(new_begin, 0), new_until)
    return [before, after]
