"""Writes a project as a song, and records how the two agree so that a build keeps its tuning."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from descant.actions.check import Checked, Source, check
from descant.actions.inspect import read_project
from descant.actions.project.compile import compile_song
from descant.actions.project.project_file import ProjectFile, WouldOverwrite, read_project_bytes
from descant.actions.read import read_cover
from descant.host import files, paths, recordings
from descant.host.backups import back_up
from descant.host.config import Config
from descant.host.locks import locked
from descant.merge.records.builds import Build
from descant.merge.state import State, clue_of, state_of_song
from descant.notate.song import Notated, notate
from descant.score.imported import ImportedMusic
from descant.source import limits
from descant.source.diagnostics import DescantError
from descant.svp import document, reader
from descant.svp.performance import performance_of
from descant.svp.shapes import Json


class Imported(NamedTuple):
    checked: Checked
    # What was guessed, and what stayed behind.
    remarks: Sequence[str]
    backup: Path | None = None


def project_as_text(path: Path, *, exact: bool = False) -> Notated:
    return notate(performance_of(read_project(path), path.stem), exact=exact)


def import_project(
    path: Path, song: Path, config: Config, *, exact: bool = False, force: bool = False
) -> Imported:
    with locked(path, song):
        data = read_project_bytes(path) or files.read(path, document.MAX_PROJECT_BYTES)
        project = document.load(data)
        performance = _seen_from(song.parent, performance_of(project, path.stem), path.parent)
        notated = notate(performance, exact=exact)
        checked = check(Source.of_text(notated.text, song), config)
        base = _base(checked, notated, project, path.parent)
        backup = save_song(checked.source, force=force)
        remarks = list(notated.remarks)
        try:
            ProjectFile(path, data, song, notated.text).begin_line(Build(notated.text, base))
        except DescantError as problem:
            remarks.append(f"No record was kept ({problem}). Import a copy in a folder of yours.")
    return Imported(checked, remarks, backup)


def import_cover(
    path: Path,
    song: Path,
    config: Config,
    *,
    encoding: str | None = None,
    tracks: Sequence[str] = (),
    exact: bool = False,
    force: bool = False,
) -> Imported:
    """From another program's file, which is never built back into, so no record is kept."""
    cover = read_cover(path, config, encoding=encoding, tracks=tracks, exact=exact, song=song)
    return Imported(*cover, save_song(cover.checked.source, force=force))


def save_song(source: Source, *, force: bool) -> Path | None:
    """Never over other text, unless forced. Returns the backup of that."""
    path, data = source.path, source.decoded.text.encode()
    if path.suffix.lower() != ".song":
        raise DescantError(f"a song's name ends in .song, and {path.name} does not")
    with locked(path):
        old = files.read(path, limits.MAX_TEXT_BYTES) if paths.exists(path) else data
        if old != data and not force:
            raise WouldOverwrite(f"{path} exists already, so it is left as it is")
        backup = back_up(path, old) if old != data else None
        files.save(path, data)
    return backup


def _seen_from(folder: Path, performance: ImportedMusic, origin: Path) -> ImportedMusic:
    """A song names its recordings from its own folder, which need not be the project's."""
    if paths.real(folder) == paths.real(origin):
        return performance
    named = [each.path.replace("\\", "/") for each in performance.audio]
    audio = [
        each._replace(path=recordings.seen_from(folder, written, origin / written))
        for each, written in zip(performance.audio, named, strict=True)
    ]
    return performance._replace(audio=audio)


def _base(checked: Checked, notated: Notated, project: Json, folder: Path) -> State:
    song = state_of_song(checked.analysis.score, compile_song(checked, folder))
    tracks = reader.tracks_of(project)
    parts = []
    for part, voice in zip(song.parts, notated.voices.values(), strict=False):
        edges = [(note.onset, note.end) for _, note in voice.origins]
        anchors = {i: edge for i, edge in enumerate(edges) if edge != part.notes[i][:2]}
        index = voice.part.origin
        parts.append(part._replace(clue=clue_of(tracks[index], index), anchors=anchors))
    recorded = len(song.parts) - len(notated.audio)
    parts += song.parts[len(parts) : recorded]
    for part, (index, _) in zip(song.parts[recorded:], notated.audio, strict=True):
        parts.append(part._replace(clue=clue_of(tracks[index], index)))
    return song._replace(parts=parts)
