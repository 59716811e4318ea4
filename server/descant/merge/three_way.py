"""Runs a merge: applies to a project what changed between two versions of its text."""

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from descant.merge.align.text_edits import edits_between
from descant.merge.apply.curves import merge_curves
from descant.merge.apply.groups import move_groups
from descant.merge.apply.notes import Reworder, apply_plan, remove_leavers, tell_of_stale_controls
from descant.merge.apply.options import LanguageKeeper
from descant.merge.apply.pasted_tuning import TuningPaster
from descant.merge.apply.project_settings import merge_project_settings
from descant.merge.apply.track_settings import merge_facts
from descant.merge.base.corrections import Corrections
from descant.merge.base.starting_point import StartingPoint, start_of
from descant.merge.log import ChangeNotInText, Choices, MergeLog
from descant.merge.plan.context import MergeContext
from descant.merge.plan.entry import PlanEntry
from descant.merge.plan.heirs import find_heirs
from descant.merge.plan.overlaps import close_gaps, crowded_in_the_text, settle_overlaps
from descant.merge.plan.track_plan import TrackPlan, plans_for
from descant.merge.records.builds import ReplacedWord
from descant.merge.records.cuts import CutRow, DrawnTempo, ProjectCut, SetAside
from descant.merge.shares.model import MARKS, GroupShares
from descant.merge.state import BAND_ENDING, NoteState, PartState, State, clue_of, state_of_project
from descant.merge.time_map import TimeMap
from descant.merge.tuning.excerpts import Excerpter
from descant.source.diagnostics import DescantError
from descant.source.wording import count, listed, quoted
from descant.svp import reader, shapes
from descant.svp.blicks import to_blicks
from descant.svp.document import copied
from descant.svp.editor import Home
from descant.svp.shapes import Json

if TYPE_CHECKING:
    from descant.merge.shares.laying import ShareMerger

# A note by its track's number, its onset and its pitch.
_Where = tuple[int, int, int]
_STRAYED = (
    "A note in {bars} has lost its exception, and another note has gained one. If you put in "
    "notes or bars, check the places in the `except` lines."
)


class NoteClaim(NamedTuple):
    """Where a note went, as in the audit's `Claim`. Neither package imports the other."""

    old: _Where
    # None if it was set aside.
    new: _Where | None
    changed: Collection[str]
    is_handmade: bool = False
    heir: tuple[_Where, int] | None = None
    stretched_to: int | None = None


class MergeClaims(NamedTuple):
    of_existing: Sequence[NoteClaim]
    # The rows that came back from earlier cuts. In their notes' claims, each row is a track.
    returning: ProjectCut
    of_returning: Sequence[NoteClaim]
    # What the text's marks added to the old project's curves, and add to the new one's.
    lifted: GroupShares
    laid: GroupShares


class Merged(NamedTuple):
    """What a merge gives, beside the changed project."""

    log: MergeLog
    # The song, with how each of its parts lies in the project: the base of the next merge.
    base: State
    # The numbers of the project's tracks that the text does not know.
    own_tracks: list[int]
    claims: MergeClaims
    # What this merge took out, and what now stands aside or has returned, as `SetAside` has them.
    cut: ProjectCut
    words: Sequence[ReplacedWord]
    returned: Mapping[str, Sequence[tuple[int, int]]]
    # The text's notes before and after, as the project had them, if its bars are not the text's.
    step: tuple[State, State] | None = None


class Sides(NamedTuple):
    """The three states of a merge, and the song as a new project would hold it, less its notes."""

    held: State
    base: State
    song: State
    compiled: Json
    # Gives the base's text as this release reads it, or None. Few merges need it.
    reread: Callable[[], State | None] | None = None


def merge(project: Json, sides: Sides, choices: Choices, aside: SetAside) -> Merged:
    """Change a project, whose state is `sides.held`. Don't save it if a conflict is left open."""
    start, log = start_of(sides.held, sides.base, sides.song), MergeLog(sides.song, choices)
    corrections = Corrections(sides.reread, sides.song)
    if start.moved and not choices.overrules and _is_edited(start, sides.song):
        return _merge_in_joined_form(project, sides, start, aside, log, corrections)
    return _Merge(MergeContext(project, start, sides.compiled, aside, log, corrections)).run()


def _is_edited(start: StartingPoint, song: State) -> bool:
    """Whether the text's bars, notes, curves, dynamics, tempos or meters differ from the base's."""

    def music(state: State) -> object:
        parts = [(part.key, list(part.notes), part.curves) for part in state.parts]
        shares = (part.curve_shares.items() for part in state.parts)
        dynamics = [
            {name: each.dynamics for name, each in some if each.dynamics} for some in shares
        ]
        return parts, dynamics, state.tempos, list(state.meters)

    return not start.edits.bars.is_still or music(start.base) != music(song)


def _merge_in_joined_form(
    project: Json,
    sides: Sides,
    start: StartingPoint,
    aside: SetAside,
    log: MergeLog,
    corrections: Corrections,
) -> Merged:
    """Merge into a project that moved bars by itself. Edits are made where those bars now lie."""
    from descant.merge.base.anchors import with_anchors_of
    from descant.merge.base.joined_form import FormJoiner

    base, song, forward = FormJoiner(start, log).run()
    frame = {**sides.compiled, "time": shapes.time(song.meters, song.tempos)}
    there = StartingPoint(sides.held, base, start.links, edits_between(base, song, forward))
    log.song, log.bar_of = song, song.bar_finder()
    merged = _Merge(MergeContext(project, there, frame, aside, log, corrections)).run()
    merged = merged._replace(step=with_project_notes(base, merged.base, log.behind))
    if log.unsettled:
        return merged
    # The text lacks the project's form still, and a merge with no edits tells by how much.
    held, base = state_of_project(project), with_anchors_of(merged.base, sides.song)
    after = merge(copied(project), sides._replace(held=held, base=base), Choices(), SetAside())
    log.take_what_is_behind(after.log)
    return merged._replace(base=after.base)


def with_project_notes(
    old: State, new: State, behind: Sequence[ChangeNotInText]
) -> tuple[State, State]:
    """Two bases, with the project's versions of the notes in which the text is behind.

    A record's marks are made from these, since it is in a project that they are looked for.
    """
    if not behind:
        return old, new
    before: dict[str, dict[NoteState, NoteState | None]] = {part.key: {} for part in old.parts}
    written = {part.key: set(part.notes) for part in old.parts}
    for each in behind:
        # Voices in unison have equal notes, so the one that has it now is asked first.
        voices = (new.parts[each.part].key, *written)
        voice = next((key for key in voices if each.was in written.get(key, ())), None)
        if each.was and voice is not None:
            before[voice][each.was] = each.held
    after = {(each.part, each.note): each.target for each in behind}

    def with_notes(part: PartState, notes: Iterable[NoteState | None]) -> PartState:
        # A note's options are tuning in the project, so each keeps its own text's.
        pairs = zip(notes, part.notes, strict=True)
        kept = [note._replace(options=written.options) for note, written in pairs if note]
        return part._replace(notes=kept, anchors={})

    olds = [with_notes(p, map(before[p.key].get, p.notes, p.anchored_notes())) for p in old.parts]
    news = [
        with_notes(part, (after.get((at, i), note) for i, note in enumerate(part.anchored_notes())))
        for at, part in enumerate(new.parts)
    ]
    return old._replace(parts=olds), new._replace(parts=news)


class _Merge:
    """One merge: plan every track, take excerpts of what leaves, and only then change notes."""

    def __init__(self, context: MergeContext) -> None:
        self._context, self._log = context, context.log
        self._plans = plans_for(context)
        self._shares: ShareMerger | None = None
        self._words = Reworder(context)
        self._returned = context.aside.returned
        self._returning_tempos: list[DrawnTempo] = []
        self._excerpter_of = cache(Excerpter)
        # By the number of the song's part.
        self._anchors: dict[int, dict[int, tuple[int, int]]] = {}
        self._doubts: dict[int, list[str]] = {}

    def run(self) -> Merged:
        log, context, plans = self._log, self._context, self._plans
        if context.has_shares:
            from descant.merge.shares.laying import ShareMerger

            self._shares = ShareMerger(plans)
        self._find_tuning()
        retimed = [plan for plan in plans if not all(e.keeps_its_time for e in plan.entries)]
        for plan in retimed:
            settle_overlaps(plan)
            close_gaps(plan)
            find_heirs(plan)
        # Overlaps within one voice are settled, so only two that share a track can have made any.
        shared = [plan for plan in retimed if len({entry.part for entry in plan.entries}) > 1]
        overlaps = sum(_overlaps_in(plan, before=True) for plan in shared)
        rows = [row for plan in plans for row in self._excerpter_of(plan).take_leavers()]
        dropped = [plan.number for plan in plans if _is_dropped(plan)]
        shells = list(map(context.shell_of, dropped))
        self._apply()
        if self._shares:
            self._shares.lay()
            for part in self._shares.in_doubt:
                self._doubts[part].append(MARKS)
        if splits := context.editor.finish():
            log.say(f"Split {count(splits, 'group')} whose places now differ.")
        context.arrange(dropped)
        tempos = merge_project_settings(context, self._returning_tempos)
        self._tell_of_what_stays_put()
        for plan in plans:
            _tell_of_strayed_exceptions(plan)
        if not log.unsettled and sum(_overlaps_in(p, before=False) for p in shared) > overlaps:
            raise DescantError("voices that share a track would overlap. Give one a new track")
        log.finish()
        return self._result(ProjectCut(rows, shells, tempos))

    def _find_tuning(self) -> None:
        """Find tuning and timing for what the project does not have yet."""
        context, plans = self._context, self._plans
        fresh = [e for plan in plans for e in plan.entries if e.target and not e.held]
        if not fresh and (context.bars.is_still or not context.aside.cuts()):
            return
        from descant.merge.tuning.new_notes import TuningFinder
        from descant.merge.tuning.restoring import Restorer

        restorer = Restorer(context)
        if fresh:
            TuningFinder(plans, restorer, self._excerpter_of).run(fresh)
        restorer.bring_notes(plans)
        self._returning_tempos = [] if self._log.choices.overrules else list(restorer.tempos())
        self._returned = {name: sorted(spots) for name, spots in restorer.spots.items() if spots}

    def _apply(self) -> None:
        """Change each track's groups, notes, curves and facts as planned."""
        plans = self._plans
        languages = [LanguageKeeper(plan, part) for plan in plans for part in plan.parts]
        # A note must have left its old track before it is put on its new one.
        motions: dict[Home, TimeMap] = {}
        for plan in plans:
            motions |= move_groups(plan)
            remove_leavers(plan)
        for plan in plans:
            paster = TuningPaster(plan)
            apply_plan(plan, paster, self._words)
            for part in plan.parts:
                merge_curves(plan, part, motions)
            paster.lay()
            tell_of_stale_controls(plan)
            self._doubts |= {part: merge_facts(plan, part) for part in plan.parts}
            self._record_differences(plan)
        for each in languages:
            each.restore()

    def _record_differences(self, plan: TrackPlan) -> None:
        """Log the notes in which the text is behind, and anchor the timing that is only tuning."""
        crowded = crowded_in_the_text(plan) if any(e.is_theirs for e in plan.entries) else set()
        for entry in plan.entries:
            if entry.part is None:
                continue
            somewhere = entry.target or entry.written
            if (entry.is_theirs or entry in crowded) and somewhere:
                bar = self._log.bar_of(somewhere.onset)
                wanted, written = entry.target, entry.written
                if wanted and written and not (entry.has_their_timing or entry in crowded):
                    wanted = wanted.timed_as(written)
                behind = ChangeNotInText(
                    entry.part, entry.index, wanted, bar, entry.was, entry.held, entry.target
                )
                self._log.behind.append(behind)
            if entry.index is None or not entry.written:
                continue
            anchor, target = entry.anchor, entry.target
            # An edge that gave way to a neighbour's is not a change made in the project.
            if target and not entry.is_theirs and not target.is_timed_like(anchor or entry.written):
                anchor = target
            if anchor:
                self._anchors.setdefault(entry.part, {})[entry.index] = anchor.edges

    def _tell_of_what_stays_put(self) -> None:
        """Tell of the recordings and the user's tracks that can't follow the text's edits."""
        log, plans = self._log, self._plans
        is_transposed = any(e.semitones for plan in plans for e in plan.entries if e.stays)
        recordings = [quoted(plan.name) for plan in plans if _is_old_recording(plan)]
        which = f"recording{'s' if len(recordings) > 1 else ''} {listed(recordings or [''])}"
        if recordings and _moves_a_bar(self._context):
            log.say(f"Bars moved, but the {which} can't move with them.")
        if recordings and is_transposed:
            log.say(f"Notes were transposed, but the {which} can't follow into the new key.")
        for plan in plans:
            if is_transposed and plan.existing and not (plan.voices or plan.parts):
                name = quoted(plan.name)
                log.say(f"The track {name} is not in the text, and was not transposed.")

    def _result(self, cut: ProjectCut) -> Merged:
        """The result, with a next base that says where each part now lies in the project."""
        editor, song, track_of = self._context.editor, self._context.song, self._context.track_of
        tracks = reader.tracks_of(editor.project)
        places = {id(track.data): index for index, track in enumerate(tracks)}
        # From the number that a track had during the merge to its new one.
        numbers = enumerate(id(track.data) for track in editor.tracks)
        positions = {number: places[track] for number, track in numbers if track in places}
        clues = {new: clue_of(tracks[positions[at]], positions[at]) for new, at in track_of.items()}
        shares = self._shares
        laid = [
            shares.parts.get(at, part) if shares else part for at, part in enumerate(song.parts)
        ]
        parts = [
            part._replace(
                clue=clues.get(new) or part.clue._replace(position=-1 - new),
                anchors=self._anchors.get(new, {}),
                doubts=tuple(self._doubts.get(new, ())),
            )
            for new, part in enumerate(laid)
        ]
        used = {clue.position for clue in clues.values()}
        own = [index for index in range(len(tracks)) if index not in used]
        base = song._replace(parts=parts, own_tracks=tuple(tracks[at].name for at in own))
        claims = _claims_of(self._plans, positions)
        if shares:
            claims = claims._replace(lifted=shares.lifted, laid=shares.laid(positions))
        return Merged(self._log, base, own, claims, cut, self._words.aside, self._returned)


def _is_dropped(plan: TrackPlan) -> bool:
    """Whether a track goes: its part has left the text, and no note of the user's has to stay."""
    return bool(plan.voices) and not plan.parts and not any(e.target for e in plan.entries)


def _moves_a_bar(context: MergeContext) -> bool:
    """Whether any bar of the song lands elsewhere. Cutting its last ones moves only silence."""
    base = context.base
    written = to_blicks(base.bars().start(sum(bars for _, bars in base.sections)))
    lasts = (part.notes[-1].onset + 1 for part in context.held.parts if part.notes)
    return any(each.shift for each in context.bars.within(0, max([written, *lasts])))


def _is_old_recording(plan: TrackPlan) -> bool:
    """Whether a track plays a recording that was not made anew for this text, as a band is."""
    context, parts = plan.context, plan.context.song.parts
    is_old = plan.number < len(context.held.parts) and (plan.parts or not plan.voices)
    return bool(plan.track.track.is_audio and is_old) and all(
        context.old_parts[at].facts == parts[at].facts and not parts[at].key.endswith(BAND_ENDING)
        for at in plan.parts
    )


def _overlaps_in(plan: TrackPlan, *, before: bool) -> int:
    """How many notes overlap an earlier one of their group, where Studio silences them."""
    entries = plan.existing if before else plan.entries
    timed = ((entry.held if before else entry.target, entry.note) for entry in entries)
    notes = sorted((sung.onset, sung.end, id(note.home)) for sung, note in timed if sung and note)
    total = 0
    reach: dict[int, int] = {}
    for onset, end, group in notes:
        if onset < reach.get(group, onset):
            total += 1
        reach[group] = max(reach.get(group, end), end)
    return total


def _tell_of_strayed_exceptions(plan: TrackPlan) -> None:
    """Warn where an `except` line seems to have passed to another note.

    Such a line names a place, so notes that are put in before it can bring another note there.
    """
    before = {onset for voice in plan.voices for onset in plan.context.base.parts[voice].excepted}
    now = {onset for part in plan.parts for onset in plan.context.song.parts[part].excepted}
    if not (before and now):
        return
    had_one = {e for e in plan.entries if e.was and e.was.onset in before}
    if any(e.written and e.written.onset in now and e not in had_one for e in plan.entries):
        for entry in had_one:
            if entry.written and entry.written.onset not in now:
                plan.log.say_at(_STRAYED, entry.written.onset)


def _claims_of(plans: Sequence[TrackPlan], positions: Mapping[int, int]) -> MergeClaims:
    """A claim for each note that was in the project, and for each that returns to it.

    `positions` leads from a plan's number to that of its track in the merged project.
    """

    def end_of(entry: PlanEntry) -> _Where | None:
        if entry.target is None or entry.goes_to is None:
            return None
        return positions[entry.goes_to], entry.target.onset, entry.target.pitch

    existing, returning, rows = [], [], list[CutRow]()
    numbers: dict[int, int] = {}
    for plan in plans:
        for entry in plan.existing:
            held, was = entry.held, entry.was
            assert held
            is_handmade = not was or was.onset != held.onset or was.end != held.end
            start = plan.number, held.onset, held.pitch
            heir = None
            if entry.heir and (where := end_of(entry.heir)):
                heir = where, held.onset + entry.heir.travel - where[1]
            claim = NoteClaim(start, end_of(entry), entry.changed, is_handmade, heir)
            existing.append(claim._replace(stretched_to=entry.stretched_to))
        for entry in plan.entries:
            if entry.is_returning and entry.donor:
                excerpt, held = entry.donor.excerpt, entry.donor.held
                if numbers.setdefault(id(excerpt), len(rows)) == len(rows):
                    rows.append(CutRow(None, "", excerpt, ()))
                start = numbers[id(excerpt)], held.onset, held.pitch
                returning.append(NoteClaim(start, end_of(entry), entry.changed))
    return MergeClaims(existing, ProjectCut(rows), returning, {}, {})
