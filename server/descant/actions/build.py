"""Writes a song's project, or updates it, without losing anyone's work."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from descant.actions.check import Checked, Source, without_errors
from descant.actions.project.compile import backing_for, compile_song
from descant.actions.project.lineage import Lineage
from descant.actions.project.project_file import (
    Manner,
    ProjectFile,
    Proposal,
    Saving,
    WouldOverwrite,
    read_project_bytes,
)
from descant.actions.project.unsaved import Draft, draft_of
from descant.host import files, paths
from descant.host.backups import back_up
from descant.host.locks import locked
from descant.merge.records.builds import Build
from descant.merge.records.marks import marks_between
from descant.merge.state import state_of_song
from descant.source import limits
from descant.source.diagnostics import DescantError
from descant.source.wording import count, listed, minutes, quoted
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
        return _build(song, output, without_errors(read()), manner)


def _build(song: Path, output: Path, checked: Checked, manner: Manner) -> Built:
    backing = backing_for(checked, output)
    compiled = compile_song(checked, output.parent, backing)
    state = state_of_song(checked.analysis.score, compiled)
    draft = draft_of(checked.source, state, is_from_editor=manner.is_from_editor)
    file = ProjectFile(output, read_project_bytes(output), song, draft.text)
    saving, merged, verdict, remarks = _propose(file, draft, compiled, manner)
    built = Built(checked, output, saving.data != file.data, merged=merged, verdict=verdict)
    if manner.dry_run:
        from descant.actions.project.report import would_change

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
    from descant.actions.project.conflicts import propose_update

    return propose_update(file, draft, compiled, manner)


def summary_of(
    built: Built, *, dry_run: bool = False, shown: Callable[[Path], object] = str
) -> str:
    checked = built.checked
    score, is_project = checked.analysis.score, built.path.suffix.lower() == ".svp"
    facts = [
        count(sum(len(voice.notes) for voice in score.voices), "note"),
        count(len(score.voices) + len(score.audio) + bool(built.band), "track"),
        count(score.bar_count(), "bar"),
        minutes(score.seconds()),
    ]
    singers = list(dict.fromkeys(singer.name for singer in checked.singers))
    # A project with work of its own may have a singer of its own too.
    if is_project and singers and not built.merged:
        facts.append(f"sung by {listed(singers)}")
    if built.merged and built.changed:
        facts = [built.merged, built.verdict]
    verbs = ("Would write", "Would update") if dry_run else ("Wrote", "Updated")
    path = shown(built.path)
    state = f"{verbs[bool(built.merged)]} {path}" if built.changed else f"{path} is up to date"
    kind = "project" if is_project else "file"
    kept = f" (the old {kind} is in {shown(built.backup)})" if built.backup else ""
    band = f"; wrote {shown(built.band)}" if built.band and built.band_changed else ""
    return f"{state}: {', '.join(facts)}{kept}{band}"


def song_and_project(named: str) -> tuple[str, str]:
    """From the name of either, or one with no extension, such as `No. 9`."""
    suffix = Path(named).suffix
    if suffix.lower() == ".svp":
        return f"{named.removesuffix(suffix)}.song", named
    if suffix.lower() == ".song":
        return named, f"{named.removesuffix(suffix)}.svp"
    if suffix[1:].isalpha():
        raise DescantError(f"{quoted(named)} is refused: send a path that ends in .song or .svp")
    return f"{named}.song", f"{named}.svp"


def save_and_build(checked: Checked, project: Path, *, force: bool) -> tuple[Built, Path | None]:
    """Also returns the backup of the song that this one replaced, if any."""
    song = checked.source
    with locked(song.path, project):
        old = Source.of_file(song.path) if files.stands_at(song.path) else None
        is_new = old is None or old.decoded.text != song.decoded.text
        if old and is_new and not (force or _was_built(old, project)):
            raise WouldOverwrite(f"{song.path} holds text that was never built, so it is kept")
        # The project is saved first, and must not get ahead of a song that can't follow.
        if is_new:
            paths.require_replaceable(song.path)
        backup = None
        built = build(song.path, project, lambda: checked, Manner(force=force))
        if old and is_new:
            backup = back_up(song.path, files.read(song.path, limits.MAX_TEXT_BYTES))
        if is_new:
            song.save()
    return built, backup


def _was_built(song: Source, project: Path) -> bool:
    return Lineage(project, None, song.path, song.decoded.text).has_record_of_text()
