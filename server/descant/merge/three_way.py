"""Applies to a project what changed between two versions of its text."""

from collections.abc import Mapping, Sequence
from functools import cache
from typing import NamedTuple

from descant.merge.arrivals import Arrivals
from descant.merge.aside import Aside, Cut, DrawnTempo, Row
from descant.merge.curves import merge_curves
from descant.merge.drift import as_the_project_had
from descant.merge.exceptions import tell_of_strayed_exceptions
from descant.merge.excerpts import Lifter
from descant.merge.facts import merge_facts
from descant.merge.groups import move_groups
from descant.merge.history import Word
from descant.merge.journeys import Journeys, journeys_in
from descant.merge.languages import Languages
from descant.merge.notes import apply_plan, mind_controls, remove_leavers
from descant.merge.outcome import Behind, Choices, Outcome
from descant.merge.overlaps import close_gaps, crowded_in_the_text, settle_overlaps
from descant.merge.plan import TrackPlan
from descant.merge.settings import merge_export_name, merge_meter
from descant.merge.starting import Start, start_of
from descant.merge.state import Places, State, clue_of, state_of_project
from descant.merge.tempos import lay_tempos, merge_tempo
from descant.merge.text_edits import edits_between
from descant.merge.timeline import Timeline
from descant.merge.tracks import Tracks
from descant.merge.words import Words
from descant.source.diagnostics import DescantError
from descant.source.wording import count, listed, quoted
from descant.svp import reader, shapes
from descant.svp.document import copied
from descant.svp.editor import Editor, Home
from descant.svp.shapes import Json


class Merged(NamedTuple):
    outcome: Outcome
    # The song, with how each of its parts lies in the project: the base of the next merge.
    base: State
    # The numbers of the project's tracks that the text does not know.
    own_tracks: list[int]
    journeys: Journeys
    # What this merge took out, and what now stands aside or has returned, as `Aside` has them.
    cut: Cut
    words: Sequence[Word]
    returned: Mapping[str, Sequence[tuple[int, int]]]
    # The text's notes before and after, as the project had them, if its bars are not the text's.
    step: tuple[State, State] | None = None


class Sides(NamedTuple):
    """The three states of a merge, and the song as a new project would hold it, less its notes."""

    held: State
    base: State
    song: State
    compiled: Json


def merge(project: Json, sides: Sides, choices: Choices, aside: Aside) -> Merged:
    """Changes the project, whose state is `sides.held`. With an open conflict, don't save it."""
    held, base, song, _ = sides
    start, outcome = start_of(held, base, song), Outcome(song, choices)
    if start.moved and not choices.overrules and _is_edited(start, song):
        return _with_both_forms(project, sides, start, aside, outcome)
    return _Merge(project, sides, start, aside, outcome).run()


def _is_edited(start: Start, song: State) -> bool:
    def music(state: State) -> object:
        parts = [(part.key, list(part.notes), part.curves) for part in state.parts]
        return parts, state.tempos, list(state.meters)

    return not start.edits.bars.is_still or music(start.base) != music(song)


def _with_both_forms(
    project: Json, sides: Sides, start: Start, aside: Aside, outcome: Outcome
) -> Merged:
    """For a project that moved bars by itself. The text's edits are made where those now stand."""
    from descant.merge.anchoring import with_anchors_of
    from descant.merge.weaving import woven

    assert start.moved
    base, song, forward = woven(sides.held, start.base, start.edits, start.moved, outcome)
    frame = {**sides.compiled, "time": shapes.time(song.meters, song.tempos)}
    there = Start(base, start.links, edits_between(base, song, forward))
    result = outcome.continued_with(song)
    merged = _Merge(project, Sides(sides.held, base, song, frame), there, aside, result).run()
    merged = merged._replace(step=as_the_project_had(base, merged.base, result.behind))
    if result.unsettled:
        return merged
    # The text lacks the project's form still, and a merge with no edits tells by how much.
    held, base = state_of_project(project), with_anchors_of(merged.base, sides.song)
    after = merge(copied(project), sides._replace(held=held, base=base), Choices(), Aside())
    result.take_what_is_behind(after.outcome)
    return merged._replace(base=after.base)


class _Merge:
    def __init__(
        self, project: Json, sides: Sides, start: Start, aside: Aside, outcome: Outcome
    ) -> None:
        self._project, self._aside = project, aside
        self._held, _, self._song, self._compiled = sides
        self._outcome = outcome
        self._editor = Editor(project)
        self._tracks = Tracks(self._editor, self._held, start, self._compiled, aside, outcome)
        self._versions = self._tracks.versions
        voices = {track: start.base.parts[part].key for part, track in start.links.items()}
        self._words = Words(aside.words, voices, outcome)
        self._returned = aside.returned
        self._returning_tempos: list[DrawnTempo] = []
        self._lifter_of = cache(lambda plan: Lifter(plan, self._versions.base, self._outcome))
        # By the number of the song's part.
        self._anchors: dict[int, dict[int, tuple[int, int]]] = {}
        self._doubts: dict[int, list[str]] = {}

    def run(self) -> Merged:
        outcome, versions = self._outcome, self._versions
        plans = self._plan()
        retimed = [plan for plan in plans if not all(fate.keeps_its_time for fate in plan.fates)]
        for plan in retimed:
            settle_overlaps(plan)
            close_gaps(plan)
        # Overlaps within one voice are settled, so only two that share a track can have made any.
        shared = [plan for plan in retimed if len({fate.part for fate in plan.fates}) > 1]
        overlaps = sum(_overlaps_in(plan, before=True) for plan in shared)
        rows = [row for plan in plans for row in self._lift_leavers(plan)]
        dropped = [plan for plan in plans if _is_dropped(plan)]
        shells = [self._tracks.shell_of(plan) for plan in dropped]
        self._apply(plans)
        if splits := self._editor.finish():
            outcome.say(f"Split {count(splits, 'group')} whose places now differ.")
        self._tracks.arrange(dropped)
        tempos = merge_tempo(self._project, self._held, versions, self._compiled, outcome)
        lay_tempos(self._project, self._returning_tempos, outcome)
        merge_meter(self._project, self._held, versions, self._compiled, outcome)
        merge_export_name(self._project, self._held, versions.base, outcome)
        self._tell_of_what_stays_put(plans)
        tell_of_strayed_exceptions(plans, versions.base, outcome)
        if not outcome.unsettled and sum(_overlaps_in(p, before=False) for p in shared) > overlaps:
            raise DescantError("voices that share a track would overlap. Give one a new track")
        outcome.finish()
        return self._result(plans, Cut(rows, shells, tempos))

    def _plan(self) -> list[TrackPlan]:
        editor, outcome = self._editor, self._outcome
        plans = [
            TrackPlan(at, editor.track(at), self._tracks.voices_on(at), self._versions, outcome)
            for at in range(len(editor.tracks))
        ]
        every = [fate for plan in plans for fate in plan.fates]
        for plan in plans:
            plan.fates = []
        for fate in every:
            assert fate.goes_to is not None
            plans[fate.goes_to].fates.append(fate)
        for plan in plans:
            plan.complete()
        self._tune(plans)
        return plans

    def _tune(self, plans: Sequence[TrackPlan]) -> None:
        """Find tuning and timing for what the project does not have yet."""
        versions, outcome = self._versions, self._outcome
        fresh = [fate for plan in plans for fate in plan.fates if fate.target and not fate.held]
        if not fresh and (versions.bars.is_still or not self._aside.cuts()):
            return
        from descant.merge.borrowing import Borrower
        from descant.merge.returning import Returns

        returns = Returns(self._aside, versions, outcome)
        if fresh:
            Borrower(plans, versions, returns, self._lifter_of, outcome).run(fresh)
        returns.bring_notes(plans)
        self._returning_tempos = [] if outcome.choices.overrules else list(returns.tempos())
        self._returned = {name: sorted(spots) for name, spots in returns.spots.items() if spots}

    def _lift_leavers(self, plan: TrackPlan) -> list[Row]:
        """Notes that go to another track get their donors. Returns those that go altogether."""
        if not (leavers := [fate for fate in plan.residents if not fate.stays]):
            return []
        lifter, base = self._lifter_of(plan), self._versions.base
        for track in {fate.goes_to for fate in leavers if fate.target}:
            going = [fate for fate in leavers if fate.target and fate.goes_to == track]
            for fate, donor in lifter.donors(going, are_leaving=True).items():
                fate.donor = donor
        gone = lifter.donors([fate for fate in leavers if not fate.target], are_leaving=True)
        voice, places = base.parts[plan.voices[0]].key if plan.voices else None, Places(base)
        extras = {(id(each.excerpt), each.number) for fate, each in gone.items() if not fate.was}
        return [
            Row(
                voice,
                plan.name,
                excerpt,
                [places.of(note.onset) for note in excerpt.written],
                [at for at in range(len(excerpt.written)) if (id(excerpt), at) in extras],
                plan.id,
            )
            for excerpt, number in gone.values()
            if number == 0
        ]

    def _apply(self, plans: Sequence[TrackPlan]) -> None:
        outcome, old_part = self._outcome, self._tracks.old_part
        languages = [Languages(p, old_part(at), at, outcome) for p in plans for at in p.parts]
        # A note must have left its old track before it is put on its new one.
        motions: dict[Home, Timeline] = {}
        for plan in plans:
            motions |= move_groups(plan, self._versions.bars, outcome)
            remove_leavers(plan, outcome)
        for plan in plans:
            olds = {part: old_part(part) for part in plan.parts}
            arrivals = Arrivals(plan, outcome)
            apply_plan(plan, arrivals, self._words, outcome)
            for part, old in olds.items():
                merge_curves(plan, part, old, motions, outcome)
            arrivals.lay()
            mind_controls(plan, outcome)
            for part, old in olds.items():
                new, compiled = self._song.parts[part], self._compiled["tracks"][part]
                self._doubts[part] = merge_facts(plan, old, new, compiled, outcome)
            self._note_what_is_behind(plan)
        for each in languages:
            each.restore()

    def _note_what_is_behind(self, plan: TrackPlan) -> None:
        crowded = crowded_in_the_text(plan) if any(f.is_theirs for f in plan.fates) else set()
        for fate in plan.fates:
            if fate.part is None:
                continue
            somewhere = fate.target or fate.written
            if (fate.is_theirs or fate in crowded) and somewhere:
                bar = self._outcome.bar_of(somewhere.onset)
                wanted, written = fate.target, fate.written
                if wanted and written and not (fate.has_their_timing or fate in crowded):
                    wanted = wanted._replace(onset=written.onset, end=written.end)
                behind = Behind(
                    fate.part, fate.index, wanted, bar, fate.was, fate.held, fate.target
                )
                self._outcome.behind.append(behind)
            if fate.index is None or not fate.written:
                continue
            anchor, target = fate.anchor, fate.target
            # An edge that gave way to a neighbour's is not a change made in the project.
            if target and not fate.is_theirs and not target.is_timed_like(anchor or fate.written):
                anchor = target
            if anchor:
                self._anchors.setdefault(fate.part, {})[fate.index] = anchor.onset, anchor.end

    def _tell_of_what_stays_put(self, plans: Sequence[TrackPlan]) -> None:
        outcome = self._outcome
        is_transposed = any(fate.semitones for plan in plans for fate in plan.fates if fate.stays)
        recordings = [quoted(plan.name) for plan in plans if self._tracks.is_old_recording(plan)]
        which = f"recording{'s' if recordings[1:] else ''} {listed(recordings or [''])}"
        if recordings and not self._versions.bars.is_still:
            outcome.say(f"Bars moved, but the {which} can't move with them.")
        if recordings and is_transposed:
            outcome.say(f"Notes were transposed, but the {which} can't follow into the new key.")
        for plan in plans:
            if is_transposed and plan.residents and not (plan.voices or plan.parts):
                name = quoted(plan.name)
                outcome.say(f"The track {name} is not in the text, and was not transposed.")

    def _result(self, plans: Sequence[TrackPlan], cut: Cut) -> Merged:
        tracks = reader.tracks_of(self._project)
        clues = {id(track.data): clue_of(track, index) for index, track in enumerate(tracks)}
        track_of = self._versions.track_of
        parts = [
            part._replace(
                clue=clues[id(self._editor.tracks[track_of[new]].data)]
                if new in track_of
                else part.clue._replace(position=-1 - new),
                anchors=self._anchors.get(new, {}),
                doubts=tuple(self._doubts.get(new, ())),
            )
            for new, part in enumerate(self._song.parts)
        ]
        used = {part.clue.position for part in parts}
        own = [index for index in range(len(tracks)) if index not in used]
        base = self._song._replace(parts=parts, own_tracks=tuple(tracks[at].name for at in own))
        positions = {
            plan.number: clues[id(data)].position
            for plan in plans
            if id(data := self._editor.tracks[plan.number].data) in clues
        }
        journeys = journeys_in(plans, positions, self._outcome)
        return Merged(self._outcome, base, own, journeys, cut, self._words.aside, self._returned)


def _is_dropped(plan: TrackPlan) -> bool:
    """Its part has left the text, and no note that the user changed there has to stay."""
    return bool(plan.voices) and not plan.parts and not any(f.target for f in plan.fates)


def _overlaps_in(plan: TrackPlan, *, before: bool) -> int:
    """Within a group, where Studio silences them."""
    fates = plan.residents if before else plan.fates
    timed = ((fate.held if before else fate.target, fate.note) for fate in fates)
    notes = sorted((sung.onset, sung.end, id(note.home)) for sung, note in timed if sung and note)
    total = 0
    reach: dict[int, int] = {}
    for onset, end, group in notes:
        total += onset < reach.get(group, onset)
        reach[group] = max(reach.get(group, end), end)
    return total
