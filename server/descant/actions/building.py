"""Writes a song's project, or updates it, without losing anyone's work."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from descant.actions.checking import Checked, without_errors
from descant.actions.compiling import backing_for, compile_song
from descant.actions.project_file import ProjectFile, Saving, WouldOverwrite, read_project_bytes
from descant.actions.proposals import Manner, Proposal
from descant.actions.unsaved import Draft, draft_of
from descant.host.locks import locked
from descant.merge.history import Build
from descant.merge.marks import marks_between
from descant.merge.state import state_of_song
from descant.svp.writer import NewProject

__all__ = ["Built", "Manner", "WouldOverwrite", "build"]


class Built(NamedTuple):
    checked: Checked
    path: Path
    changed: bool
    backup: Path | None = None
    # The band's audio, and whether this build wrote it.
    band: Path | None = None
    band_changed: bool = False
    # As a `Proposal` has them.
    merged: str = ""
    verdict: str = ""
    # What the user should know of this build, a line each.
    remarks: Sequence[str] = ()


def build(song: Path, output: Path, read: Callable[[], Checked], manner: Manner) -> Built:
    """`read` gives the song. It is called under the lock, so that no older text is built last."""
    with locked(song, output):
        checked = without_errors(read())
        # A folder is made only for a song that can be built.
        with locked(output, create=not manner.dry_run):
            return _build(song, output, checked, manner)


def _build(song: Path, output: Path, checked: Checked, manner: Manner) -> Built:
    backing = backing_for(checked, output)
    compiled = compile_song(checked, output.parent, backing)
    state = state_of_song(checked.analysis.score, compiled)
    draft = draft_of(checked.source, state, is_from_editor=manner.is_from_editor)
    file = ProjectFile(output, read_project_bytes(output), song, draft.text)
    saving, merged, verdict, remarks = _propose(file, draft, compiled, manner)
    built = Built(checked, output, saving.data != file.data, merged=merged, verdict=verdict)
    if manner.dry_run:
        from descant.actions.build_report import would_change

        return built._replace(remarks=[*would_change(file.data, saving.data), *remarks])
    # The band may be refused too, so it is rendered before anything is written.
    if backing:
        backing.render()
    backup = file.save(saving)
    built = built._replace(backup=backup, remarks=[*remarks, *file.afterword(saving, backup)])
    return built._replace(band=backing.path, band_changed=backing.save()) if backing else built


def _propose(file: ProjectFile, draft: Draft, compiled: NewProject, manner: Manner) -> Proposal:
    """A project that is a text alone is written afresh, and any other is merged into."""
    lineage, data = file.lineage, compiled.dumped()
    # A project that was deleted may still be open, and be saved over this one.
    parent = lineage.writer or lineage.newest
    is_plain = bool(lineage.writer and lineage.writer.head and lineage.writer.head.is_plain)
    if file.data is None or is_plain or (file.data == data and not file.cut_names):
        before = parent.build if parent and lineage.may_be_of(parent, draft.song) else None
        if file.data in (None, data) or not (before and draft.is_the_other(before)):
            marks = marks_between(before.base, draft.song) if before else {}
            foreign = before.foreign_cuts if before else file.cut_names if parent else ()
            record = Build(draft.text, draft.song, draft.other_after(before), foreign_cuts=foreign)
            return Proposal(Saving(data, record, parent if before else None, marks, is_plain=True))
    from descant.actions.settling import propose_update

    return propose_update(file, draft, compiled, manner)
