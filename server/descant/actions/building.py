"""Turns a checked song into a project, or updates one, without losing anyone's work."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from descant.actions.checking import Checked
from descant.actions.project_file import ProjectFile, WouldOverwrite
from descant.host import recordings
from descant.host.locks import locked
from descant.merge.state import State, state_of_song
from descant.source.diagnostics import DescantError
from descant.svp import document
from descant.svp.shapes import Json
from descant.svp.writer import NewProject, Recording, project_of

if TYPE_CHECKING:
    from descant.actions.backing import Backing
    from descant.actions.updating import Update

__all__ = ["Built", "WouldOverwrite", "backing_for", "build", "compile_song"]


class Built(NamedTuple):
    path: Path
    changed: bool
    backup: Path | None = None
    # The band's audio, and whether this build wrote it.
    band: Path | None = None
    band_changed: bool = False
    # For a project that holds work of its own: what the text changed in it.
    merged: str = ""
    # What the user should know of this build, a line each.
    remarks: Sequence[str] = ()


def compile_song(checked: Checked, folder: Path, backing: "Backing | None" = None) -> NewProject:
    """The project as it would be saved in a folder."""
    if not checked.analysis.ok:
        raise DescantError("the song has errors, so nothing was written")
    score = checked.analysis.score
    found = [
        Recording(recordings.seen_from(folder, audio.path, path), seconds or 0.0)
        for audio, (path, seconds) in zip(score.audio, checked.audio, strict=True)
    ]
    if backing:
        score = score._replace(audio=[*score.audio, backing.audio])
        found.append(backing.recording)
    return project_of(score, checked.singers, found)


def backing_for(checked: Checked, project: Path) -> "Backing | None":
    if not (checked.band and checked.analysis.ok):
        return None
    from descant.actions.backing import Backing

    return Backing(checked.analysis.score, checked.band, project)


def build(
    checked: Checked,
    output: Path,
    *,
    force: bool = False,
    dry_run: bool = False,
    opening: Callable[[Path], ProjectFile] = ProjectFile,
) -> Built:
    """With `force` the text's notes win, and the tuning is still kept where it can be."""
    backing = backing_for(checked, output)
    compiled = compile_song(checked, output.parent, backing)
    song, text = state_of_song(checked.analysis.score, compiled), checked.source.decoded.text
    data = compiled.dumped()
    with locked(output, create=not dry_run):
        file = opening(output)
        holds_no_work = file.data in (None, data) or (file.writer and file.writer.is_plain)
        update = None if holds_no_work else _update(file, song, compiled.as_json(), force)
        built = Built(output, (update.data if update else data) != file.data)
        if update:
            built = _described(built, update)
        if dry_run:
            return built._replace(remarks=[*_would_change(file, update, compiled), *built.remarks])
        # The band may be refused too, so it is rendered before anything is written.
        if backing:
            backing.render()
        if update:
            outcome, base, _ = update.merged
            backup = file.save(
                update.data,
                text,
                base,
                update.ancestor,
                marks=update.marks,
                loses_work=outcome.has_losses,
            )
        else:
            # A project that was deleted may still be open, and be saved over this one.
            parent = file.newest if file.data is None else file.writer
            backup = file.save(
                data, text, song, parent, is_plain=True, loses_work=not holds_no_work
            )
        built = built._replace(backup=backup)
        return built._replace(band=backing.path, band_changed=backing.save()) if backing else built


def _update(file: ProjectFile, song: State, compiled: Json, force: bool) -> "Update | None":
    """None if the file is to be replaced whole."""
    from descant.actions import updating

    try:
        update = updating.plan_update(file, song, compiled, "text" if force else None)
    except document.DamagedProject as problem:
        if force:
            return None
        raise WouldOverwrite(f"{file.path} is left as it is, since {problem}") from None
    if force:
        return None if updating.is_another_song(update) else update
    updating.refuse_conflicts(file, update)
    return update


def _described(built: Built, update: "Update") -> Built:
    from descant.actions.updating import changes_in_words, remarks_on

    return built._replace(
        merged=changes_in_words(update.merged.outcome), remarks=remarks_on(update)
    )


def _would_change(file: ProjectFile, update: "Update | None", compiled: NewProject) -> list[str]:
    from descant.merge.comparison import compare
    from descant.merge.state import state_of_project

    try:
        held = state_of_project(document.load(file.data)) if file.data else None
    except document.DamagedProject:
        return []
    return (
        compare(held, state_of_project(update.project if update else compiled.as_json()))
        if held
        else []
    )
