"""Pairs a song and a project of one folder again, after either was renamed.

Records that have lost a file suggest the pairs, and the search that a build makes confirms each.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from descant.actions.check import Source, check_untried
from descant.actions.config import Config
from descant.actions.project.compile import compile_song
from descant.actions.project.lineage import BUILDS, Lineage, Record
from descant.host import files, paths, records
from descant.merge.records.similarity import are_related, shared_lines
from descant.merge.state import State, state_of_song, state_within_limits
from descant.source.diagnostics import DescantError
from descant.source.encoding import decode
from descant.svp import document

# A list waits for no file that takes more than a few seconds to compare.
MAX_SONG_BYTES = 2**20
MAX_PROJECT_BYTES = 32 * 2**20
# Of the projects in a folder that have no song and no records, the newest are looked into.
_MOST_PROJECTS = 20
# A build takes no text with less of a record's lines for that record's song.
_SOME_LINES = 0.3


class _Project:
    def __init__(self, path: Path) -> None:
        self.path = path

    @cached_property
    def contents(self) -> tuple[bytes, State] | None:
        with suppress(DescantError):
            data = files.read(self.path, MAX_PROJECT_BYTES)
            return data, state_within_limits(document.load(data, packed=True))
        return None


class _Song:
    def __init__(self, path: Path) -> None:
        self.path = path

    @cached_property
    def source(self) -> Source | None:
        with suppress(DescantError):
            stored = files.read(self.path, MAX_SONG_BYTES)
            return Source(decode(stored, None), self.path, stored)
        return None


def songs_after_renames(
    projects: Sequence[Path], songs: Sequence[Path], config: Config
) -> dict[Path, Path]:
    """The song of each project that has one. All lie in one folder, and none is paired yet."""
    every = {path: _Project(path) for path in projects}
    unrecorded = [path for path in projects if not records.shelf_of(path, BUILDS).entries]
    unrecorded.sort(key=lambda path: paths.stamp(path)[1], reverse=True)
    alone = list(map(_Song, songs))
    found: dict[Path, Path] = {}
    for record in _last_records(projects[0]):
        own = record.project
        if record.has_its_project:
            candidates = [own] if own in every else []
        else:
            candidates = unrecorded[:_MOST_PROJECTS]
        if candidates and (song := _likely_song(record, alone, own.parent)):
            for path in candidates:
                if path not in found and _are_joined(song, every[path], record, config):
                    found[path] = song.path
    return found


def _last_records(project: Path) -> Iterator[Record]:
    """The newest record of each project that is or was in a project's folder."""
    for shelf in records.shelves_in(records.folder_of(project), BUILDS):
        with suppress(DescantError):
            read = (Record(entry, is_own=False) for entry in shelf.entries)
            if newest := next((record for record in read if record.head), None):
                yield newest


def _likely_song(record: Record, alone: Sequence[_Song], folder: Path) -> _Song | None:
    """The song that a record names, or if that is gone, the one with the most of its lines."""
    if record.song and record.has_its_song:
        is_here = record.song.parent == folder and record.song.suffix.lower() == ".song"
        return _Song(record.song) if is_here else None
    if not (alone and record.build):
        return None
    shares = {
        song: shared_lines(song.source.decoded.text, record.build.text)
        for song in alone
        if song.source
    }
    likely = [song for song, (of_shorter, _) in shares.items() if of_shorter >= _SOME_LINES]
    return max(likely, key=lambda song: shares[song][1], default=None)


def _are_joined(song: _Song, project: _Project, record: Record, config: Config) -> bool:
    """Whether a build of the song into the project would find a record to go on from."""
    if not (record.build and project.contents and song.source):
        return False
    data, held = project.contents
    if project.path != record.project and not are_related(record.build.base.parts, held.parts):
        return False
    with suppress(DescantError):
        checked, state = check_untried(song.source, config), held
        if checked.analysis.ok:
            state = state_of_song(checked.analysis.score, compile_song(checked, song.path.parent))
        lineage = Lineage(project.path, data, song.path, song.source.decoded.text)
        return lineage.ancestor(state, held) is not None
    return False
