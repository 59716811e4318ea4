"""Applies to a project what changed between two versions of its text."""

from collections.abc import Mapping
from typing import NamedTuple

from descant.merge.curves import merge_curves
from descant.merge.groups import move_groups
from descant.merge.linking import link_tracks
from descant.merge.notes import apply_plan
from descant.merge.outcome import Behind, Outcome, Winner
from descant.merge.overlaps import close_gaps, crowded_in_the_text, settle_overlaps
from descant.merge.pairing import pair_notes
from descant.merge.plan import TrackPlan
from descant.merge.settings import merge_facts, merge_time
from descant.merge.state import Part, State, Sung, clue_of
from descant.merge.text_edits import edits_between
from descant.source.diagnostics import DescantError
from descant.source.wording import count, listed, quoted
from descant.svp import reader
from descant.svp.document import field
from descant.svp.editor import Editor
from descant.svp.shapes import Json


class Merged(NamedTuple):
    outcome: Outcome
    # The song, with how each of its parts lies in the project: the base of the next merge.
    base: State
    # The numbers of the project's tracks that the text does not know.
    own_tracks: list[int]


def merge(
    project: Json, held: State, base: State, song: State, compiled: Json, winner: Winner = None
) -> Merged:
    """Changes the project, whose state is `held`. With conflicts and no winner, don't save it."""
    return _Merge(project, held, base, song, compiled, winner).run()


class _Merge:
    def __init__(
        self, project: Json, held: State, base: State, song: State, compiled: Json, winner: Winner
    ) -> None:
        self._project, self._base, self._song, self._compiled = project, base, song, compiled
        self._outcome = Outcome(song, winner)
        self._held = held
        self._edits = edits_between(base, song)
        self._links = link_tracks(base.parts, self._held.parts)
        self._editor = Editor(project)
        # By the number of the song's part: its track's JSON, and its notes' anchors.
        self._tracks: dict[int, Json] = {}
        self._anchors: dict[int, dict[int, tuple[int, int]]] = {}
        self._unmoved_recordings: list[str] = []

    def run(self) -> Merged:
        outcome, edits = self._outcome, self._edits
        overlaps = _overlaps_in(self._project)
        dropped = [
            track.data for at, track in enumerate(self._editor.tracks) if not self._merge_track(at)
        ]
        for old in range(len(self._base.parts)):
            if old not in self._links and old in edits.voices:
                self._mind_deleted_track(old, edits.voices[old])
        for new in range(len(self._song.parts)):
            if new not in edits.voices.values():
                self._add_track(new)
        if names := self._unmoved_recordings:
            which = f"recording{'s' * (len(names) > 1)} {listed(names)}"
            outcome.say(f"Bars moved, but the {which} can't move with them.")
        if splits := self._editor.finish():
            outcome.say(f"Split {count(splits, 'group')} whose places now differ.")
        if dropped:
            tracks = self._project["tracks"]
            self._project["tracks"] = [t for t in tracks if not any(t is each for each in dropped)]
        merge_time(self._project, self._held, self._base, self._compiled, edits.bars, outcome)
        if self._song.render_name != self._base.render_name:
            render: Json = field(self._project, "renderConfig", {})
            self._project["renderConfig"] = render | {"filename": self._song.render_name}
        if not outcome.conflicts and _overlaps_in(self._project) > overlaps:
            raise DescantError("voices that share a track would overlap. Give one a new track")
        outcome.finish()
        return self._result()

    def _merge_track(self, index: int) -> bool:
        """Returns whether the track stays."""
        outcome, edits, base = self._outcome, self._edits, self._base
        track = self._editor.track(index)
        name = track.track.name
        voices = [old for old, at in self._links.items() if at == index]
        kept = [(base.parts[old], edits.voices[old]) for old in voices if old in edits.voices]
        conflicts = len(outcome.conflicts)
        plan = TrackPlan(track.heard(), voices, base, edits, outcome, name)
        if voices and not kept:
            if len(outcome.conflicts) > conflicts:
                return True
            outcome.say(
                f"The track {quoted(name)} went, as this build has no such part.", lost=True
            )
            return False

        settle_overlaps(plan)
        close_gaps(plan)
        move_groups(track, plan, outcome)
        apply_plan(track, plan, outcome)
        for old, new in kept:
            part, compiled = self._song.parts[new], self._compiled["tracks"][new]
            merge_curves(track, old.curves, part.curves, plan.motion_of(new).timeline, outcome)
            merge_facts(track.track, old.facts, part.facts, compiled, self._editor.version, outcome)
            self._tracks[new] = track.track.data
        self._note_what_is_behind(plan)
        if track.track.is_audio and not edits.bars.is_still and not self._is_rendered(kept):
            self._unmoved_recordings.append(quoted(name))
        if not voices and plan.fates and any(s.semitones for steps in edits.steps for s in steps):
            outcome.say(f"The track {quoted(name)} is not in the text, and was not transposed.")
        return True

    def _is_rendered(self, kept: list[tuple[Part, int]]) -> bool:
        """A recording that was made anew for this version fits it."""
        return any(old.facts != self._song.parts[new].facts for old, new in kept)

    def _note_what_is_behind(self, plan: TrackPlan) -> None:
        crowded = crowded_in_the_text(plan)
        for fate in plan.fates:
            if fate.part is None:
                continue
            somewhere = fate.target or fate.written
            if (fate.is_theirs or fate in crowded) and somewhere:
                bar = self._song.bar_of(somewhere.onset)
                self._outcome.behind.append(Behind(fate.part, fate.index, fate.target, bar))
            if fate.index is None or not fate.written:
                continue
            anchor, target = fate.anchor, fate.target
            # An edge that gave way to a neighbour's is not a change made in the project.
            if target and not fate.is_theirs and not target.is_timed_like(anchor or fate.written):
                anchor = target
            if anchor:
                self._anchors.setdefault(fate.part, {})[fate.index] = anchor[:2]

    def _mind_deleted_track(self, old: int, new: int) -> None:
        outcome, part = self._outcome, self._song.parts[new]
        steps = self._edits.steps[old]
        name = quoted(part.facts["name"])
        # A voice that was emptied to match the project starts afresh when it is given notes.
        if outcome.winner == "text" or (part.notes and not steps):
            self._add_track(new)
            return
        if not (part.notes or part.is_audio):
            return
        if len(steps) != len(part.notes) or any(step.is_edited for step in steps):
            outcome.conflict(f"The track {name}", "changed notes", "no such track")
        outcome.say(f"The track {name} was deleted in the project, and stays deleted.")
        outcome.behind += [
            Behind(new, index, None, self._song.bar_of(note.onset))
            for index, note in enumerate(part.notes)
        ]

    def _add_track(self, new: int) -> None:
        part = self._song.parts[new]
        # The text may have caught up with a track that was added in the project.
        for index, track in enumerate(self._held.parts):
            is_free = index not in self._links.values() and track.is_audio == part.is_audio
            named = (
                track.key == part.key
                if part.is_audio
                else track.facts["name"] == part.facts["name"]
            )
            if is_free and named and _same_notes(part, track):
                self._links[-1 - new] = index
                self._tracks[new] = self._editor.tracks[index].data
                return
        index = self._editor.add_track(self._compiled["tracks"][new])
        self._tracks[new] = self._editor.tracks[index].data
        self._outcome.counts["added"] += len(part.notes)
        self._outcome.say(f"The track {quoted(part.facts['name'])} was added.")

    def _result(self) -> Merged:
        tracks = reader.tracks_of(self._project)
        clues = {id(track.data): clue_of(track, index) for index, track in enumerate(tracks)}
        parts = [
            part._replace(
                clue=clues[id(self._tracks[new])]
                if new in self._tracks
                else part.clue._replace(position=-1 - new),
                anchors=self._anchors.get(new, {}),
            )
            for new, part in enumerate(self._song.parts)
        ]
        used = {part.clue.position for part in parts}
        own = [index for index in range(len(tracks)) if index not in used]
        return Merged(self._outcome, self._song._replace(parts=parts), own)


def _same_notes(one: Part, other: Part) -> bool:
    return len(one.notes) == len(other.notes) and all(map(Sung.is_like, one.notes, other.notes))


def _overlaps_in(project: Json) -> int:
    """Within a group, where Studio silences them."""
    total = 0
    for track in reader.tracks_of(project):
        reach: dict[int, int] = {}
        for note in track.notes():
            group = id(note.placement)
            total += note.onset < reach.get(group, note.onset)
            reach[group] = max(reach.get(group, note.end), note.end)
    return total


def agreed(song: State, project: State, tracks: Mapping[int, int]) -> State:
    """A base that takes the project's timing as tuning. `tracks` gives each part's track."""
    parts = list(song.parts)
    for track in set(tracks.values()):
        held = project.parts[track]
        numbers = [number for number, at in tracks.items() if at == track]
        notes = sorted(
            (n[:4], part, i) for part in numbers for i, n in enumerate(parts[part].notes)
        )
        anchors: dict[int, dict[int, tuple[int, int]]] = {number: {} for number in numbers}
        for old, new in pair_notes([Sung(*note) for note, _, _ in notes], held.notes).items():
            note, part, index = notes[old]
            if note[:2] != held.notes[new][:2]:
                anchors[part][index] = held.notes[new][:2]
        for number in numbers:
            parts[number] = parts[number]._replace(clue=held.clue, anchors=anchors[number])
    return song._replace(parts=parts)
