"""Finds each part of the song its track: the one it had, one that was set aside, or a new one."""

from collections.abc import Sequence

from descant.merge.base.starting_point import StartingPoint
from descant.merge.log import ChangeNotInText, MergeLog
from descant.merge.plan.track_plan import MergeContext, TrackPlan
from descant.merge.records.cuts import SetAside, TrackShell
from descant.merge.state import BAND_ENDING, PartState, State
from descant.merge.time_map import TimeMap
from descant.source.wording import quoted
from descant.svp import reader, versions
from descant.svp.document import copied, field, objects, whole
from descant.svp.editor import Editor
from descant.svp.shapes import Json


class TrackAssignment:
    """Which track each part is on. Making one adds the missing tracks, without their notes."""

    def __init__(
        self,
        editor: Editor,
        held: State,
        start: StartingPoint,
        compiled: Json,
        aside: SetAside,
        log: MergeLog,
    ) -> None:
        song = log.song
        self._editor, self._held, self._song, self._compiled = editor, held, song, compiled
        self._aside, self._log = aside, log
        base, self._links, edits, moved = start
        moved_there = moved.time_map() if moved else TimeMap()
        self._base, self._edits = base, edits
        self._old_parts = {new: base.parts[old] for old, new in edits.voices.items()}
        # By the number of a track that came back: where it stood in the file.
        self._positions: dict[int, int] = {}
        track_of = {}
        old_of = edits.old_voices()
        for new in range(len(song.parts)):
            old = old_of.get(new)
            if old is not None and old in self._links:
                track_of[new] = self._links[old]
            elif old is None or not self._stays_deleted(old, new):
                track_of[new] = self._add(new)
        bars = edits.bars.after(moved_there) if self._moves_notes() else TimeMap()
        self.context = MergeContext(held, base, edits, moved_there, bars, track_of)

    def voices_on(self, track: int) -> list[int]:
        """The numbers of the old parts that a track holds."""
        return [old for old, at in self._links.items() if at == track]

    def old_part(self, part: int) -> PartState:
        """What the text said of a part when its track last agreed with it."""
        return self._old_parts[part]

    def _moves_notes(self) -> bool:
        """Whether the text's moves of bars are to be made in the project.

        Not if they lie beyond the text's last note, as nothing there shows whether the project has
        them already.
        """
        bars = self._edits.bars
        notes = (note for part in self._base.parts for note in part.notes)
        if bars.is_still or any(bars.shift_at(note.onset) != 0 for note in notes):
            return True
        own = [part for at, part in enumerate(self._held.parts) if not self.voices_on(at)]
        for part in own:
            if any(bars.shift_at(note.onset) != 0 for note in part.notes):
                name = quoted(part.name)
                self._log.say(f"No note of the text moved, so the track {name} stays put.")
        return False

    def _stays_deleted(self, old: int, new: int) -> bool:
        """Decide whether a part whose track was deleted in the project goes without one."""
        log, part = self._log, self._song.parts[new]
        steps = self._edits.steps[old]
        name = quoted(part.name)
        # A voice that was emptied to match the project starts afresh when it is given notes.
        if log.choices.overrules or (part.notes and not steps):
            return False
        if not (part.notes or part.is_audio):
            return True
        is_edited = len(steps) != len(part.notes) or any(
            step.is_edited or (step.to and step.to.part != new) for step in steps
        )
        if is_edited and log.text_wins(f"The track {name}", "changed notes", "no such track"):
            return False
        log.say(f"The track {name} was deleted in the project, and stays deleted.")
        log.behind += [
            ChangeNotInText(new, index, None, log.bar_of(note.onset))
            for index, note in enumerate(part.notes)
        ]
        return True

    def _add(self, new: int) -> int:
        """Add a part's track, as it was set aside or else as a new project has it."""
        part, editor = self._song.parts[new], self._editor
        name = quoted(part.name)
        shells = (shell for cut in self._aside.cuts().values() for shell in cut.shells)
        shell = next((shell for shell in shells if _is_shell_of(shell, part)), None)
        if shell is None:
            self._old_parts[new] = part._replace(curves={})
            self._log.say(f"The track {name} was added.")
            return editor.add_track(_emptied(self._compiled["tracks"][new]))
        self._old_parts[new] = part._replace(facts=shell.facts, curves={})
        self._log.say(f"The track {name} is back, with the settings that it had.")
        data = versions.moved_track(shell.data, shell.version, editor.version)
        number = editor.put_track(data, whole(data, "dispOrder", 0))
        self._positions[number] = shell.position
        return number

    def shell_of(self, plan: TrackPlan) -> TrackShell:
        """What is set aside of a track that goes. The user is told."""
        old = self._base.parts[plan.voices[0]]
        self._log.say(
            f"The track {quoted(plan.name)} went, as this build has no such part. "
            "It returns as it was if the part does."
        )
        data = _emptied(plan.track.track.data)
        return TrackShell(old.key, old.facts, data, plan.number, self._editor.version)

    def arrange(self, dropped: Sequence[TrackPlan]) -> None:
        """Take out the tracks that go, and put those that came back in their old places."""
        if not (dropped or self._positions):
            return
        moving = {plan.number for plan in dropped} | self._positions.keys()
        every = [track.data for track in self._editor.tracks]
        tracks = [data for number, data in enumerate(every) if number not in moving]
        for number, position in sorted(self._positions.items(), key=lambda each: each[1]):
            tracks.insert(position, every[number])
        self._editor.project["tracks"] = tracks

    def is_old_recording(self, plan: TrackPlan) -> bool:
        """Whether a track plays a recording that was not made anew for this text, as a band is."""
        if not plan.track.track.is_audio or plan.number >= len(self._held.parts):
            return False
        if plan.voices and not plan.parts:
            return False
        return all(
            self._old_parts[part].facts == self._song.parts[part].facts
            and not self._song.parts[part].key.endswith(BAND_ENDING)
            for part in plan.parts
        )


def _is_shell_of(shell: TrackShell, part: PartState) -> bool:
    if ("recording" in shell.facts) != part.is_audio:
        return False
    return shell.key == part.key or shell.facts["name"] == part.name


def _emptied(track: Json) -> Json:
    """A copy without notes, curves or groups of notes."""
    group: Json = {**field(track, "mainGroup", {}), "notes": []}
    recordings = [each for each in objects(track, "groups") if each.get("isInstrumental")]
    data = copied({**track, "mainGroup": group, "groups": recordings})
    computed: Json = field(field(data, "mainRef", {}), "systemPitchDelta", {})
    for curve in (*reader.curves_of(data["mainGroup"]).values(), computed):
        curve["points"] = []
    if "pitchControls" in group:
        data["mainGroup"]["pitchControls"] = []
    return data
