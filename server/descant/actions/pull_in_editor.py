"""Pulls into the text that an editor holds, and settles conflicts there one at a time.

Neither the song's file nor the project is written, so undoing the editor's change undoes it all.
The record that is left says how to go on from a text with the pull, and from one without it.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from descant.actions.check import Checked, without_errors
from descant.actions.project import report
from descant.actions.project.compile import compile_song
from descant.actions.project.project_file import Saving
from descant.actions.project.update import Update
from descant.actions.pull import caught_up, updater_for
from descant.actions.read import SongInput
from descant.host.locks import locked
from descant.merge.align.bars import bar_order
from descant.merge.base.editor_pulls import base_after, pull_between
from descant.merge.log import Choices, Conflict, Side
from descant.merge.records.builds import Build
from descant.merge.state import state_of_project, state_of_song
from descant.source.diagnostics import DescantError
from descant.source.wording import bar_list, count


class PulledText(NamedTuple):
    text: str
    # What was taken, or why nothing was, and then all else that the user should know.
    remarks: Sequence[str]
    open_conflicts: int


def pull_text(song: SongInput, project: Path, *, with_conflicts: bool = False) -> PulledText:
    """The text with the project's changes. Conflicts stay open, unless the project is to win."""
    with locked(song.path, project):
        puller = _Puller(song, project)
        winners: dict[str, Side] = dict.fromkeys(puller.conflicts, "project")
        if with_conflicts:
            return puller.pull(puller.updater.plan(Choices("project")), winners)
        return puller.pull(puller.updater.plan(Choices("text")), {})


def settle_conflict(song: SongInput, project: Path, conflict: str, side: Side) -> PulledText:
    """Settle the conflict that has these words, and no other.

    The project gets the text's version at the next build.
    """
    with locked(song.path, project):
        puller = _Puller(song, project)
        if conflict not in puller.conflicts:
            raise DescantError("the song or its project has changed, and that conflict is gone")
        if side == "project":
            return puller.pull(puller.plan_for_only(conflict), {conflict: side})
        return puller.keep_the_text(conflict)


class _Puller:
    def __init__(self, song: SongInput, project: Path) -> None:
        self._checked, self._config = without_errors(song.read()), song.config
        self._path = project
        self.updater, self._band = updater_for(self._checked, project, is_from_editor=True)
        merged = self.updater.plan(Choices()).merged
        self.conflicts: Mapping[str, Conflict] = {str(at): at for at in merged.log.unsettled}
        self._base = self.updater.base or merged.base

    def plan_for_only(self, conflict: str) -> Update:
        """A merge in which the text is behind by just the project's side of one conflict."""
        update = self.updater.plan(Choices("text", settled={conflict: "project"}))
        merged, log = update.merged, update.merged.log
        # Notes can't be taken without the bars that they now stand in.
        if bar_order(merged.base, state_of_project(update.project)):
            return update
        others = self.updater.plan(Choices("text")).merged.log
        elsewhere = set(others.behind)
        log.behind = [change for change in log.behind if change not in elsewhere]
        log.is_tempo_behind &= not others.is_tempo_behind
        log.is_meter_behind &= not others.is_meter_behind
        return update._replace(merged=merged._replace(own_tracks=[]))

    def pull(self, update: Update, winners: Mapping[str, Side]) -> PulledText:
        checked, log, name = self._checked, update.merged.log, self._path.name
        held = state_of_project(update.project) if update.is_changed else self.updater.held
        remarks: list[str] = []
        after, _ = caught_up(checked, update, held, self._config, self._band, self._path, remarks)
        text = after.source.decoded.text
        is_changed = text != checked.source.decoded.text
        if is_changed or winners:
            self._record(after if is_changed else None, winners)
        if is_changed and log.behind:
            where = bar_list(each.bar for each in log.behind)
            summary = f"Pulled {count(len(log.behind), 'note')} from {name}, in {where}."
        elif is_changed:
            summary = f"Pulled the changes of {name}."
        elif winners:
            summary = f"{name} keeps its own version."
        else:
            summary = f"There is nothing{' else' * bool(self.conflicts)} to pull from {name}."
        remarks += report.on_tuning_in_conflict([self.conflicts[each] for each in winners])
        if is_changed and self.updater.base is None:
            remarks.append("No record said which is the newer, so all its notes were taken.")
        return PulledText(text, [summary, *remarks], len(self.conflicts) - len(winners))

    def keep_the_text(self, conflict: str) -> PulledText:
        left = self.updater.plan(Choices(settled={conflict: "text"})).merged.log.unsettled
        self._record(None, {conflict: "text"})
        remark = f"{self._path.name} gets the text's version when it is next built."
        return PulledText(self._checked.source.decoded.text, [remark], len(set(left)))

    def _record(self, after: Checked | None, winners: Mapping[str, Side]) -> None:
        updater, base, pull = self.updater, self._base, None
        version, file, record = updater.version, updater.file, updater.record
        last = (record and record.build) or Build(version.text, base)
        other = last.other if version.is_the_other(last) else None
        text = other.text if other else last.text
        if after:
            compiled = compile_song(after, self._path.parent, self._band)
            song = state_of_song(after.analysis.score, compiled)
            pull = pull_between(version.song, song, base, updater.settled)
            base = base_after(base, song, updater.held)
            # A text with edits that the project lacks is not the one that the base is of.
            text = after.source.decoded.text if text == version.text else text
        if other:
            build = last._replace(other=other._replace(text=text, base=base))
        else:
            build = last._replace(text=text, base=base)
        build = build._replace(
            settled={**updater.settled, **winners}, pull=pull, earlier_pulls=updater.earlier_pulls
        )
        assert file.data is not None
        file.save(Saving(file.data, build, record, {}, is_pull=pull is not None))
