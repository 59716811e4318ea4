"""Settles a merge in the way that the user asked for, or refuses and says what would settle it."""

from descant.actions.project import report
from descant.actions.project.project_file import (
    InConflict,
    ProjectFile,
    Proposal,
    Saving,
    WouldOverwrite,
)
from descant.actions.project.unsaved import SongVersion
from descant.actions.project.update import Update, Updater
from descant.actions.requests import Manner
from descant.merge.log import Choices
from descant.merge.records.builds import Build
from descant.merge.state import state_of_project
from descant.source.diagnostics import DescantError
from descant.svp import document
from descant.svp.writer import NewProject

_ANOTHER_SONG = "holds another song"
_FORCE_REPLACES = "A build with --force replaces all of it."


def propose_update(
    file: ProjectFile, version: SongVersion, compiled: NewProject, manner: Manner
) -> Proposal:
    """Merge a song into the project that is there, and give what is to be saved.

    Raises WouldOverwrite, which says what `force` would do, unless the build can go ahead.
    """
    assert file.data is not None
    try:
        project = document.load(file.data, packed=True)
        updater = Updater(file, version, compiled, project, state_of_project(project))
        why = _ANOTHER_SONG if updater.is_another_song else None
    except document.DamagedProject as problem:
        why = f"can't be read, since {problem}"
    if why and not manner.force:
        raise WouldOverwrite(f"{file.path} is left as it is: it {why}.\n{_FORCE_REPLACES}")
    if why:
        foreign = file.cut_names if why == _ANOTHER_SONG else ()
        record = Build(version.text, version.song, version.other_after(None), foreign_cuts=foreign)
        saving = Saving(compiled.dumped(), record, None, {}, is_plain=True, loses_work=True)
        return Proposal(saving, remarks=[f"The old file {why}, so nothing of it was kept."])

    update = _settled(updater, manner)
    if update.findings.has_unexplained_loss and not manner.force:
        raise WouldOverwrite(report.refusal_by_check(file.path, update, updater.held))
    return Proposal(
        updater.saving(update, version.text, update.merged.base),
        report.changes_in_words(update.merged.log),
        report.verdict_on(update),
        report.remarks_on(update, updater),
        update.merged.log.is_tempo_behind or update.merged.log.is_meter_behind,
    )


def _settled(updater: Updater, manner: Manner) -> Update:
    has_no_record = updater.base is None
    is_only_forced = manner.force and not manner.by_bar and manner.elsewhere != "project"
    if is_only_forced or (has_no_record and manner.elsewhere == "text"):
        return updater.forced
    choices = Choices(manner.elsewhere or ("text" if manner.force else None), manner.by_bar)
    update = updater.plan(choices)
    log, path = update.merged.log, updater.file.path
    if log.unsettled:
        message = report.refusal_of_conflicts(path, log)
        bars = sorted({conflict.bar for conflict in log.unsettled if conflict.bar})
        curves = [conflict.curve for conflict in log.unsettled if conflict.curve]
        raise InConflict(
            f"{message}\n{_forecast(updater)}", bars, curves, can_pull=can_pull(updater)
        )
    if has_no_record and log.behind and manner.elsewhere != "project":
        message = report.refusal_without_record(path, log)
        raise InConflict(f"{message}\n{_forecast(updater)}", [])
    return update


def can_pull(updater: Updater) -> bool:
    """Whether a pull would work. It can't take notes in bars that the text has removed."""
    try:
        updater.plan(Choices("project"))
    except DescantError:
        return False
    return True


def _forecast(updater: Updater) -> str:
    try:
        return report.forecast_of(updater.forced, updater.held)
    except DescantError as problem:
        return f"Nor can the text's version be taken: {problem}."
