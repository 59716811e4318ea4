"""Copies a song under another name, with its project and what the next build needs to know."""

from pathlib import Path
from typing import NamedTuple

from descant.actions.build import project_beside
from descant.actions.check import Checked, Source, check, check_untried
from descant.actions.config import Config
from descant.actions.library import project_of
from descant.actions.project.compile import compile_song
from descant.actions.project.project_file import ProjectFile, read_project_bytes
from descant.actions.undo import record_change
from descant.host import files, paths, recordings
from descant.host.locks import locked
from descant.host.roots import may_reach
from descant.merge.records.similarity import are_related
from descant.merge.state import BAND_ENDING, state_of_song, state_within_limits
from descant.source.diagnostics import DescantError
from descant.source.text import Edit, apply_edits
from descant.source.wording import count, quoted
from descant.svp import document, reader
from descant.svp.shapes import Json


class NameTaken(DescantError):
    """A file stands where the copy would go. `free` is a name at which none does."""

    def __init__(self, taken: Path, free: Path) -> None:
        super().__init__(f"{taken} exists already, so nothing was saved")
        self.free = free


class Copy(NamedTuple):
    checked: Checked
    # The project that was copied, and its copy.
    projects: tuple[Path, Path] | None
    notices: list[str]


def save_as(song: Path, output: Path, config: Config) -> Copy:
    """Copy a song and its project. Nothing is overwritten, and the originals are only read."""
    with locked(song, output):
        original = check_untried(Source.of_file(song), config)
        original.analysis.require_read()
        if taken := _in_the_way(output):
            raise NameTaken(taken, free_name(output))
        data, notices = _with_recordings_named_from(output.parent, original, config)
        projects = None
        if project := project_of(song):
            projects, said = _copy_project(original, project, output)
            notices += said
        else:
            notices.append("No project of the song was found in its folder.")
        if "title" in original.analysis.outline.opening.settings:
            notices.append("The copy has the same `title:`, which also names the rendered audio.")
        try:
            files.save(output, data)
        except DescantError:
            if projects:
                files.withdraw(projects[1])
            raise
        record_change(output, "save_as", None)
        checked = check(Source.of_file(output), config, hints=True)
    return Copy(checked, projects, [*checked.source.notices(), *notices])


def _in_the_way(song: Path) -> Path | None:
    return next(filter(paths.is_taken, (song, project_beside(song))), None)


def free_name(song: Path) -> Path:
    """A name like this one that no song or project has, with a number."""
    number = 2
    while _in_the_way(free := song.with_stem(f"{song.stem} {number}")):
        number += 1
    return free


def _with_recordings_named_from(
    folder: Path, original: Checked, config: Config
) -> tuple[bytes, list[str]]:
    """The song's bytes, with `audio:` paths that lead from a folder to the same recordings."""
    source = original.source
    assert source.stored is not None
    edits = [
        Edit(audio.span, f'"{recordings.seen_from(folder, audio.path, found.path)}"')
        for audio, found in zip(original.analysis.score.audio, original.audio, strict=True)
        if paths.real(recordings.locate(audio.path, folder)) != paths.real(found.path)
    ]
    if not edits:
        return source.stored, []
    moved = source.with_text(apply_edits(source.decoded.text, edits))
    after = check_untried(moved._replace(path=folder / source.path.name), config)
    if [paths.real(at.path) for at in after.audio] != [
        paths.real(at.path) for at in original.audio
    ]:
        raise DescantError(
            f"nothing was saved, since no `audio:` line can lead from {folder} to the song's "
            "recordings. Send an `output` in the song's own folder"
        )
    notice = f"In the copy, {count(len(edits), '`audio:` path')} changed to lead to the same file."
    return moved.decoded.encode(moved.decoded.text), [notice]


def _copy_project(
    original: Checked, path: Path, output: Path
) -> tuple[tuple[Path, Path] | None, list[str]]:
    song, text = original.source.path, original.source.decoded.text
    if not may_reach(path):
        return None, [f"{path} was not copied: it leads outside the folders that are allowed."]
    data = read_project_bytes(path)
    assert data is not None
    try:
        project = document.load(data, packed=True)
        held = state = state_within_limits(project)
    except DescantError as problem:
        return None, [f"{path} was not copied, since it can't be read: {problem}."]
    if original.analysis.ok:
        state = state_of_song(original.analysis.score, compile_song(original, path.parent))
    file = ProjectFile(path, data, song, text)
    record = file.lineage.ancestor(state, held)
    if record is None and not are_related(state.parts, held.parts):
        return None, [f"{path} was not copied, since it holds another song."]
    notices = []
    if rename_recordings(project, path.parent, output.parent):
        data = document.dump_over(project, data)
        notices.append("In the copy of the project, the audio tracks lead to the same files.")
    if any(part.is_audio and part.key.endswith(BAND_ENDING) for part in held.parts):
        notices.append("The band's audio was not copied. The copy's first build renders its own.")
    target = project_beside(output)
    if record:
        ProjectFile(target, data, output, text).go_on_from(file, record)
    else:
        notices.append(
            f"No record joins {quoted(path.name)} to the song, so build the copy before editing it."
        )
    files.save(target, data)
    return (path, target), notices


def rename_recordings(project: Json, origin: Path, folder: Path) -> bool:
    """Name a project's recordings, but for its band, from another folder. True if any changed."""
    changed = False
    for track in reader.tracks_of(project) if origin != folder else ():
        for placement in track.placements:
            audio: Json = document.field(placement.reference, "audio", {})
            written = document.field(audio, "filename", "").replace("\\", "/")
            if written and not written.endswith(BAND_ENDING):
                renamed = recordings.seen_from(folder, written, origin / written)
                if renamed != written:
                    audio["filename"], changed = renamed, True
    return changed
