"""Brings the text's edits of a curve into a project, over just the stretches that changed."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence

from descant.merge.curve_segments import (
    FOREVER,
    CurveSegment,
    are_alike,
    differences,
    patched,
    value_at,
)
from descant.merge.log import CurveOverDrawing
from descant.merge.plan.entry import PlanEntry, by_target
from descant.merge.plan.track_plan import TrackPlan
from descant.merge.state import NoteState, Points, flat, points_of
from descant.merge.time_map import TimeMap
from descant.score.parameters import ADDED, parameter_of
from descant.source.grouping import grouped, rows_by
from descant.source.wording import bar_list, quoted
from descant.svp import versions
from descant.svp.blicks import BLICKS_A_BEAT
from descant.svp.document import field, set_within
from descant.svp.editor import Home, TrackEditor
from descant.svp.reader import curves_of
from descant.svp.shapes import Json, curve_place

_DECIMALS = 3


def merge_curves(plan: TrackPlan, part: int, motions: Mapping[Home, TimeMap]) -> None:
    """Redraw a part's curves where the text changed them.

    The notes must be in their new places. `motions` says how each group's curves were moved.
    """
    before = plan.context.old_parts[part]
    old, new = before.curves, plan.context.song.parts[part].curves
    if not (old or new):
        return
    every = [entry for _, entry in by_target(plan.entries) if entry.note and entry.part == part]
    # The main group's curves lie over the notes of every group.
    sung = grouped(every, lambda entry: entry.home) | {plan.track.homes[0]: every}
    for name in {**old, **new}:
        if name in before.doubts:
            continue
        for home in plan.track.homes:
            if carries_text(plan.track, home, name):
                was = motions[home].carry_curve(name, old.get(name, [])) if home in motions else []
                _Redrawing(plan, part, home, name, sung.get(home, [])).run(was, new.get(name, []))


def carries_text(track: TrackEditor, home: Home, name: str) -> bool:
    """Whether a group is one in which a curve of the text is drawn."""
    main = track.homes[0]
    is_on_main = bool(curve_in(main, name).get("points"))
    if track.version < versions.STUDIO_2:
        # Here groups inherit the main group's curves.
        is_on_main = is_on_main or bool(main.notes) or not any(h.notes for h in track.homes)
        return is_on_main == (home is main)
    return home is main if is_on_main and not main.notes else bool(home.notes)


def curve_in(home: Home, name: str) -> Json:
    return curves_of(home.placement.group).get(name, {})


def store_curve(track: TrackEditor, home: Home, name: str, points: Points, mode: str) -> None:
    """Write a curve, whose points are in the project's time, into a group."""
    placement = track.own(home).placement
    group, offset = placement.group, placement.offset
    shelf, key = curve_place(name)
    curves = group[shelf] = field(group, shelf, dict[str, Json]())
    set_within(curves, key, {"mode": mode, "points": flat(points, offset)})


class _Redrawing:
    """Redraws one curve in one group. `sung` are the notes that it lies over, in order."""

    def __init__(
        self, plan: TrackPlan, part: int, home: Home, name: str, sung: Sequence[PlanEntry]
    ) -> None:
        self._plan, self._home, self._name, self._log = plan, home, name, plan.log
        self._part, self._sung = part, sung
        self._notes = [entry.target for entry in sung if entry.target]
        self._held = points_of(curve_in(home, name), home.placement.offset)

    def run(self, was: Points, now: Points) -> None:
        """Lay the text's new curve over each stretch in which it differs from the old one."""
        patches = []
        for start, end in self._changed(was, now):
            patch = CurveSegment(now, start, end)
            is_there = are_alike(self._name, CurveSegment(self._held, start, end), patch)
            if not is_there and self._may_replace(was, patch):
                patches.append(patch)
        if not patches:
            return
        # Points that were drawn outside the stretches keep the mode that they were drawn in.
        first, last = patches[0].start - 1, patches[-1].end
        is_drawn = any(not first <= place <= last for place, _ in self._held)
        mode = curve_in(self._home, self._name).get("mode", "linear") if is_drawn else "linear"
        points = patched(self._name, self._held, patches)
        store_curve(self._plan.track, self._home, self._name, points, mode)

    def _changed(self, was: Points, now: Points) -> Iterator[tuple[int, int]]:
        """The stretches near the group's notes in which two versions of the curve differ."""
        first, last = -FOREVER, FOREVER
        if self._home is not self._plan.track.homes[0]:
            if not self._notes:
                return
            first, last = self._notes[0].onset - BLICKS_A_BEAT, self._notes[-1].end + BLICKS_A_BEAT
        differing = set(differences(self._name, was, now))
        places = [-FOREVER, *sorted({place for place, _ in (*was, *now)}), FOREVER]
        for differs, row in rows_by(range(len(places)), lambda at: places[at] in differing):
            if differs and places[row[0] - 1] < last and first < places[row[-1] + 1]:
                yield places[row[0] - 1] + 1, places[row[-1] + 1]

    def _may_replace(self, was: Points, patch: CurveSegment) -> bool:
        """Whether a patch is to be laid. Over a drawing of the project's, that is a conflict."""
        name, log = self._name, self._log
        first = bisect_right(self._notes, patch.start, key=lambda note: note.end)
        last = bisect_left(self._notes, patch.end, key=lambda note: note.onset)
        entries = [entry for entry in self._sung[first:last] if entry.stays]
        drawn = [e.target for e in entries if e.target and self._is_drawn(e.target, was, patch)]
        if drawn and self._plan.context.corrections.is_curve_unedited(self._part, name, patch):
            remark = f"The text's {name} curve is now read otherwise in {{bars}}."
            log.say_at(f"{remark} The one drawn there stays.", max(drawn[0].onset, patch.start))
            return False
        if drawn:
            notes = [entry.target for entry in entries if entry.target]
            if not self._text_wins(was, patch, notes, drawn):
                return False
            remark = f"The text's {name} curve replaced the one drawn in the project, in {{bars}}."
            for note in drawn:
                log.say_at(remark, note.onset, lost=True)
        for entry in entries:
            entry.changes([name])
        return True

    def _text_wins(
        self,
        was: Points,
        patch: CurveSegment,
        notes: Sequence[NoteState],
        drawn: Sequence[NoteState],
    ) -> bool:
        """Settle a patch that reaches some notes, of which some are drawn over."""
        name, log, track = self._name, self._log, self._plan.name
        onsets = [max(note.onset, patch.start) for note in notes]
        drawn_bars = [log.bar_of(max(note.onset, patch.start)) for note in drawn]
        bar, default = drawn_bars[0], parameter_of(name).default
        is_removal = are_alike(name, patch, patch._replace(points=[]))
        is_gone = is_removal and not any(self._holds(was, note, patch) for note in notes)
        if is_gone and log.winner_in(bar) != "text":
            remark = f"The {name} curve that left the text is not in the project."
            for note in drawn:
                log.say_at(f"{remark} The one drawn in {{bars}} stays.", note.onset)
            return False
        rises = {
            round(value_at(patch.points, at, default) - value_at(was, at, default), _DECIMALS)
            for at in onsets
        }
        last = log.bar_of(onsets[-1])
        # A stretch that starts within a bar starts with a pickup.
        first = min(log.bar_of(patch.start - 1) + 1 if patch.start > 0 else 1, last)
        voice = self._plan.context.song.parts[self._part].key
        rise = rises.pop() if len(rises) == 1 else None
        curve = None if is_removal else CurveOverDrawing(voice, name, range(first, last + 1), rise)
        stretch = bar_list(range(log.bar_of(onsets[0]), last + 1))
        versions = f"a new {name} curve for {stretch}", f"one drawn in {bar_list(drawn_bars)}"
        if log.text_wins(f"Bar {bar}, {track}", *versions, bar, is_tuning=True, curve=curve):
            return True
        if curve and log.winner_in(bar):
            log.say(
                f"The text's {name} curve has no effect in any of {stretch} of "
                f"{quoted(track)}, though its line is still there. As `{voice}.{name}{ADDED}:` it "
                "would add to the drawing."
            )
        return False

    def _is_drawn(self, note: NoteState, was: Points, patch: CurveSegment) -> bool:
        """Whether the project's curve over a note is neither the text's old one nor its new."""
        return bool(self._held) and not any(
            self._holds(text, note, patch) for text in (was, patch.points)
        )

    def _holds(self, curve: Points, note: NoteState, patch: CurveSegment) -> bool:
        """Whether the project has a curve over as much of a note as a patch reaches."""
        held = CurveSegment(self._held, max(note.onset, patch.start), min(note.end, patch.end))
        return are_alike(self._name, held, held._replace(points=curve))
