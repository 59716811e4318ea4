"""Adds the share of the text's marks to a project's curves, over the notes where they now lie."""

from collections import defaultdict
from collections.abc import Mapping, Sequence

from descant.merge.apply.curves import carries_text, curve_in, store_curve
from descant.merge.curve_segments import differences, value_at
from descant.merge.plan.entry import PlanEntry, by_target
from descant.merge.plan.track_plan import TrackPlan
from descant.merge.shares.arithmetic import (
    cropped,
    is_same,
    plus,
    spliced,
    total,
    trims_in,
    with_share,
)
from descant.merge.shares.evidence import is_drawn_in
from descant.merge.shares.finding import FoundGesture, GestureOf, Layer
from descant.merge.shares.lifting import ShareLifter, stretch_of
from descant.merge.shares.model import (
    NO_SHARE,
    CurveShare,
    Gesture,
    GroupShares,
    height_of,
    shifted,
)
from descant.merge.shares.shaping import gestures_over
from descant.merge.state import NUDGE, NoteState, PartState, Points, points_of
from descant.score.mark_shapes import DYNAMIC_STEP
from descant.source.grouping import grouped
from descant.source.wording import quoted
from descant.svp.editor import Home
from descant.svp.shapes import curve_place


class ShareMerger:
    """Lifts every track's shares when it is made. Call `lay` once all else is merged."""

    def __init__(self, plans: Sequence[TrackPlan]) -> None:
        lifters = {plan: ShareLifter(plan) for plan in plans}
        found: dict[GestureOf, FoundGesture] = {}
        self.lifted: GroupShares = {}
        for plan, lifter in lifters.items():
            lifter.run()
            found |= lifter.gestures
            taken = {layer: curve.share for layer, curve in lifter.lifted.items()}
            self.lifted |= _by_group(plan, plan.number, taken)
        self._layers = [_ShareLayer(plan, lifter, found) for plan, lifter in lifters.items()]
        # By their numbers, the song's parts with their shares as the project has them.
        self.parts: dict[int, PartState] = {}
        # The parts whose tracks keep the marks of another text.
        self.in_doubt = {at for plan in plans if lifters[plan].keeps_leftovers for at in plan.parts}

    def lay(self) -> None:
        for layer in self._layers:
            self.parts |= layer.run()

    def laid(self, positions: Mapping[int, int]) -> GroupShares:
        """What was laid. `positions` leads from a plan's number to its track's in the result."""
        return {
            group: shares
            for each in self._layers
            if each.laid and each.plan.number in positions
            for group, shares in _by_group(
                each.plan, positions[each.plan.number], each.laid
            ).items()
        }


def _by_group(plan: TrackPlan, track: int, shares: Mapping[Layer, Points]) -> GroupShares:
    numbers = {home: number for number, home in enumerate(plan.track.homes)}
    found: GroupShares = {}
    for (home, name), points in shares.items():
        found.setdefault((track, numbers[home]), {})[name] = points
    return found


class _ShareLayer:
    """Lays the shares of one track's parts."""

    def __init__(
        self,
        plan: TrackPlan,
        lifter: ShareLifter,
        found: Mapping[GestureOf, FoundGesture],
    ) -> None:
        self.plan, self._lifter, self._found = plan, lifter, found
        self._context, self._log, self._main = plan.context, plan.log, plan.track.homes[0]
        self._pieces: dict[Layer, list[Points]] = defaultdict(list)
        # By a curve's name, as a `CurveShare` has them.
        self._trims: dict[str, list[Points]] = defaultdict(list)
        self._own: dict[str, set[int]] = defaultdict(set)
        self.laid: dict[Layer, Points] = {}

    def run(self) -> dict[int, PartState]:
        """Returns the track's parts, with their shares as they now lie."""
        parts = {}
        for number in self.plan.parts:
            part = self._context.song.parts[number]
            entries = [e for _, e in by_target(self.plan.entries) if e.part == number and e.note]
            gestures = self._place_gestures(part, entries)
            parts[number] = part._replace(
                note_shares={
                    at: share._replace(gestures=gestures.get(at, ()))
                    for at, share in part.note_shares.items()
                },
                curve_shares={
                    name: CurveShare(share.dynamics, self._place_dynamics(name, share, entries))
                    for name, share in part.curve_shares.items()
                },
            )
        homes = set(self.plan.track.homes)
        for layer in {**self._lifter.lifted, **self._pieces}:
            if layer[0] in homes:
                self._lay(layer)
        return {number: self._with_what_was_met(part) for number, part in parts.items()}

    def _with_what_was_met(self, part: PartState) -> PartState:
        shares = dict(part.curve_shares)
        for name, own in self._own.items():
            share = shares.get(name, NO_SHARE)
            shares[name] = share._replace(trims=self._trims[name], own=sorted(own))
        return part._replace(curve_shares=shares)

    def _place_gestures(
        self, part: PartState, entries: Sequence[PlanEntry]
    ) -> dict[int, list[Gesture]]:
        """Shape a part's marks over its notes in the project. Returns them by the text's notes."""
        shares = {at: share for at, e in enumerate(entries) if (share := self.plan.share_of(e))}
        placed: dict[int, list[Gesture]] = defaultdict(list)
        if not shares:
            return placed
        notes = [entry.target for entry in entries if entry.target]
        marks, tempos = {at: share.marks for at, share in shares.items()}, self._context.song.tempos
        plain = [_as_written(entry) for entry in entries if entry.target]
        over_plain = gestures_over(plain, marks, tempos) if plain != notes else ()
        unnudged = {(at, gesture.key): gesture for at, gesture in over_plain}
        for at, gesture in gestures_over(notes, marks, tempos):
            entry, written = entries[at], shares[at].written_like(gesture)
            assert entry.index is not None
            versions = gesture, unnudged.get((at, gesture.key), gesture)
            nudged, bare = (each._replace(written=written) for each in versions)
            placed[entry.index].append(self._place(nudged, bare, entry, part))
        return placed

    def _place(
        self, gesture: Gesture, unnudged: Gesture, entry: PlanEntry, part: PartState
    ) -> Gesture:
        """Give a gesture to its group. If its mark is as it was, it stays as the project has it."""
        found = self._found.get((entry, gesture.key)) or _as_its_donor_had_it(entry, gesture)
        home = self._main if found and found.home is self._main and entry.stays else entry.home
        if found and _is_same_mark(found.gesture, gesture):
            old, travel = found.gesture.moved(entry.travel), entry.travel
            if not (found.home or self._log.choices.overrules):
                if not found.is_told:
                    self._tell_of_lack(f"{gesture.mark} in {{bars}}", part, gesture.start)
                return gesture
            # A nudge moved no gesture, so it has no say when one is shaped anew.
            if found.home and _was_unnudged(found.gesture, gesture, unnudged, entry):
                gesture = unnudged
            # A shape that is open at an end reaches over all that lies beyond it.
            can_move = not (old.points[0][1] or old.points[-1][1]) or travel == self._move_of(home)
            is_as_written = found.home and old.written == gesture.written
            if is_as_written and can_move and _fits_as_well(old, gesture):
                gesture = old
        if not (found and found.home and _is_same_mark(found.gesture, gesture)):
            self._tell_of_doubt(gesture, home)
        self._pieces[home, gesture.curve].append(gesture.points)
        return gesture

    def _move_of(self, home: Home) -> int:
        """How far a group has moved as a whole in this merge."""
        return home.placement.offset - self._lifter.offsets.get(home, home.placement.offset)

    def _tell_of_lack(self, what: str, part: PartState, place: int) -> None:
        self._log.lacks_marks = True
        remark = f"In the project, {quoted(part.name)} does not have the text's {what}."
        self._log.say_at(f"{remark} --force draws what is missing.", place)

    def _tell_of_doubt(self, gesture: Gesture, home: Home) -> None:
        """Name a mark that goes onto a drawing, if no record says what that drawing holds."""
        if not self.plan.doubts_marks:
            return
        drawing = points_of(curve_in(home, gesture.curve), home.placement.offset)
        if is_drawn_in(drawing, gesture.points):
            self._log.may_double_marks = True
            self._log.say_at(
                f"The text's {gesture.mark} is added to your drawing in {{bars}} of "
                f"{quoted(self.plan.name)}. With no record, the build can't tell whether the "
                "drawing has one already, so listen there.",
                gesture.start,
            )

    def _place_dynamics(self, name: str, share: CurveShare, entries: Sequence[PlanEntry]) -> Points:
        """Give dynamics to the groups that need them. Returns them in the project's bars."""
        context, lifter, overrules = self._context, self._lifter, self._log.choices.overrules
        dynamics = share.dynamics
        if not (dynamics and entries):
            return dynamics
        if not overrules:
            dynamics = context.moved_there.carry_curve(name, dynamics)
        by_home = grouped(entries, lambda entry: entry.home)
        for home in self._homes_for_dynamics(name, list(by_home)):
            notes = [
                e.target for e in (entries if home is self._main else by_home[home]) if e.target
            ]
            if False in (lifter.other_dynamics.get((each, name)) for each in (home, self._main)):
                continue
            erased = lifter.erased_dynamics.get((home, name))
            piece = dynamics
            if home is not self._main:
                lifted = lifter.lifted.get((home, name))
                held = shifted(lifted.held, self._move_of(home)) if lifted else []
                piece = cropped(dynamics, *stretch_of(notes, held, self._rest_in((home, name))))
            if erased and not overrules:
                stretch = notes[0].onset, notes[-1].end
                was = cropped(context.bars.carry_curve(name, erased), *stretch)
                if not differences(name, was, cropped(piece, *stretch)):
                    self._tell_of_lacking_dynamics(name, piece, entries)
                    continue
            if any(value for _, value in piece):
                self._pieces[home, name].append(piece)
        return dynamics

    def _tell_of_lacking_dynamics(
        self, name: str, dynamics: Points, entries: Sequence[PlanEntry]
    ) -> None:
        what = "dynamics" if name in DYNAMIC_STEP else name
        for entry in entries:
            if entry.target and entry.part is not None and value_at(dynamics, entry.target.onset):
                part = self._context.song.parts[entry.part]
                self._tell_of_lack(f"{what} in {{bars}}", part, entry.target.onset)

    def _homes_for_dynamics(self, name: str, sung: Sequence[Home]) -> Sequence[Home]:
        """The main group, whose curves lie over every note, or else each group with notes."""
        had = {home for home, curve in self._lifter.with_dynamics if curve == name}
        if self._main in had or self._main in sung:
            return [self._main]
        return [self._main] if not had and carries_text(self.plan.track, self._main, name) else sung

    def _rest_in(self, layer: Layer) -> Points:
        return points_of(curve_in(*layer), layer[0].placement.offset)

    def _lay(self, layer: Layer) -> None:
        home, name = layer
        rest, share = self._rest_in(layer), total(self._pieces[layer])
        lifted = self._lifter.lifted.get(layer)
        mode = curve_in(home, name).get("mode", "cubic") if rest or lifted else "linear"
        points = with_share(name, rest, share, mode)
        if lifted:
            move = self._move_of(home)
            points = spliced(shifted(lifted.held, move), shifted(lifted.again, move), points)
        store_curve(self.plan.track, home, name, points, mode if points else "cubic")
        shelf, key = curve_place(name)
        if not points and shelf == "vocalModes":
            del home.placement.group[shelf][key]
        trims = trims_in(name, points, rest, share) if share else []
        self.laid[layer] = plus(share, total(trims)) if trims else share
        self._trims[name] += trims
        if share:
            self._own[name] |= {place for place, _ in rest} & {at for at, _ in self.laid[layer]}


def _as_written(entry: PlanEntry) -> NoteState:
    """The note that the project is to hold, without its nudges."""
    target, written = entry.target, entry.written
    assert target
    return target.timed_as(written) if written and written.is_timed_like(target) else target


def _as_its_donor_had_it(entry: PlanEntry, gesture: Gesture) -> FoundGesture | None:
    """The gesture that lay under the drawing which a new note takes."""
    for old, is_laid in entry.donor.gestures if entry.donor and not entry.held else ():
        if old.key == gesture.key:
            return FoundGesture(old, entry.home if is_laid else None)
    return None


def _was_unnudged(old: Gesture, new: Gesture, unnudged: Gesture, entry: PlanEntry) -> bool:
    """Whether a gesture was shaped before its note got the nudges that it has."""
    held = entry.held or (entry.donor and entry.donor.held)
    if not (held and entry.target):
        return False
    if old.end - old.start == unnudged.end - unnudged.start != new.end - new.start:
        return True
    is_one_note = new.end == entry.target.end and abs(old.end - held.end) < NUDGE
    return old.start != held.onset or (is_one_note and old.end != held.end)


def _is_same_mark(old: Gesture, new: Gesture) -> bool:
    """Whether the text still asks for as much, though new notes or a tempo may shape it anew."""
    return old.mark == "slide" or height_of(old.written) == height_of(new.written)


def _fits_as_well(old: Gesture, new: Gesture) -> bool:
    """Whether a gesture is as high as its notes now ask for, and within a nudge of them."""
    is_near = abs(old.start - new.start) < NUDGE and abs(old.end - new.end) < NUDGE
    return is_near and is_same(height_of(old.points), height_of(new.points))
