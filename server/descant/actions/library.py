"""Finds the songs and projects under some folders, pairs them, and says how each pair stands."""

from collections.abc import Sequence
from contextlib import suppress
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from descant.actions.build import project_beside
from descant.actions.check import Source, check_untried
from descant.actions.config import Config
from descant.actions.project.lineage import BUILDS, Lineage
from descant.actions.project.project_file import read_project_bytes
from descant.actions.read import is_project
from descant.actions.renamed import MAX_PROJECT_BYTES, MAX_SONG_BYTES, songs_after_renames
from descant.actions.standing import AnotherSong, Standing, are_as_built, standing_of
from descant.host import files, paths, records, walks
from descant.host.roots import may_reach
from descant.source.diagnostics import DescantError, tally
from descant.source.encoding import decode
from descant.source.grouping import grouped
from descant.source.wording import first_few, listed, quoted
from descant.svp import document, reader


class Status(StrEnum):
    IN_STEP = "in step"
    ONLY_TUNED = "only tuned"
    SONG_AHEAD = "song ahead"
    PROJECT_AHEAD = "project ahead"
    BOTH_AHEAD = "both ahead"
    NOT_BUILT = "not built"
    NO_SONG = "no song"
    HAS_ERRORS = "song has errors"
    NOT_KNOWN = "not known"


class Pair(NamedTuple):
    """A song and a project of it. One of them may be missing."""

    song: Path | None
    project: Path | None
    # What the project's last record says that it was made from, if that is not `song`.
    other_source: str | None = None
    # Only their contents join the two, since one of them was renamed.
    is_renamed: bool = False


class Library(NamedTuple):
    pairs: list[Pair]
    # A sentence on each kind of place that was not looked at.
    passed_over: list[str]


class Verdict(NamedTuple):
    status: Status
    detail: str = ""
    # None if the two were not compared.
    standing: Standing | None = None
    is_another_song: bool = False


def library_under(folders: Sequence[Path], config: Config) -> Library:
    """Every song with each of its projects, and those of either kind that are alone.

    A project goes with the song that its last record names, and with the one of its own name.
    If there is neither, it goes with one that a build would join it to after a rename.
    """
    walk = walks.files_under(folders, (".song", ".svp"))
    songs = {path.with_suffix(""): path for path in walk.files if not is_project(path)}
    by_file: dict[Path, list[Pair]] = {path: [] for path in walk.files}
    for project in filter(is_project, walk.files):
        source = _source_of(project)
        recorded, beside = _song_named(project, source), songs.get(project.with_suffix(""))
        if beside and recorded and paths.are_one_file(beside, recorded):
            recorded = beside
        for song in dict.fromkeys(filter(None, (recorded, beside))) or [None]:
            other = None if song and song == recorded else source
            by_file[song if song in by_file else project].append(Pair(song, project, other))
    pairs = []
    for path, found in by_file.items():
        pairs += found if found or is_project(path) else [Pair(path, None)]
    return Library(_with_renamed_joined(pairs, config), passed_over_in(walk))


def _with_renamed_joined(pairs: Sequence[Pair], config: Config) -> list[Pair]:
    projects = [pair.project for pair in pairs if pair.project and not pair.song]
    songs = [pair.song for pair in pairs if pair.song and not pair.project]
    songs_in = grouped(songs, lambda path: path.parent)
    found: dict[Path | None, Path] = {}
    for folder, some in grouped(projects, lambda path: path.parent).items():
        found.update(songs_after_renames(some, songs_in.get(folder, []), config).items())
    joined = set(found.values())
    return [
        Pair(found[pair.project], pair.project, is_renamed=True) if pair.project in found else pair
        for pair in pairs
        if pair.project or pair.song not in joined
    ]


def project_of(song: Path, besides: Path | None = None) -> Path | None:
    """A song's project in its folder, other than `besides`.

    That is the one of its name, unless the song was only built into others. Of those it is the
    newest that holds more than a text.
    """

    def counts(project: Path) -> bool:
        return paths.is_file(project) and not (besides and paths.are_one_file(project, besides))

    beside, real = project_beside(song), paths.real(song)
    if counts(beside) and song_of(beside) == real and _source_of(beside):
        return beside
    shelves = records.shelves_in(records.folder_of(song), BUILDS)
    recorded = (song.with_name(shelf.folder.stem) for shelf in shelves)
    if built := [each for each in recorded if counts(each) and song_of(each) == real]:
        return max(built, key=lambda project: (not _is_plain(project), paths.stamp(project)[1]))
    return beside if counts(beside) else None


def _is_plain(project: Path) -> bool:
    with suppress(DescantError):
        data = read_project_bytes(project) if may_reach(project) else None
        return Lineage(project, data, project, "").is_plain
    return False


def song_of(project: Path) -> Path | None:
    """The song that a project was last built from or pulled into, or else the one of its name."""
    return _song_named(project, _source_of(project)) or _song_named(project, f"{project.stem}.song")


def is_missing(path: Path) -> bool:
    return not paths.exists(path)


def _source_of(project: Path) -> str | None:
    """The path, from the project's folder, of the file that its last record is of."""
    with suppress(DescantError):
        newest = Lineage(project, None, project, "").newest
        if newest and newest.head and isinstance(newest.head.song, str):
            return newest.head.song
    return None


def _song_named(project: Path, name: str | None) -> Path | None:
    if not name or "\0" in name or not name.lower().endswith(".song"):
        return None
    song = paths.real(project.parent / name)
    return song if may_reach(song) and paths.is_file(song) else None


def passed_over_in(walk: walks.Walk) -> list[str]:
    """A sentence on each kind of place that a walk did not look at."""
    kinds = {
        "Links were not followed": walk.links,
        "These folders could not be read": walk.unreadable,
        f"After {walks.MOST_ENTRIES:,} names the search stopped short in": walk.unfinished,
    }
    usual = f"Hidden files and folders, {listed(walks.PROGRAMS_FOLDERS)} are never looked at."
    return [*(f"{why}: {first_few(list(map(str, at)))}." for why, at in kinds.items() if at), usual]


def verdict_on(pair: Pair, config: Config) -> Verdict:
    """How a pair stands. A file that can't be read or compared gives `NOT_KNOWN`, with why."""
    try:
        verdict = _compared(pair, config)
    except AnotherSong:
        verdict = Verdict(Status.NOT_KNOWN, "the project holds another song", is_another_song=True)
    except DescantError as problem:
        verdict = Verdict(Status.NOT_KNOWN, str(problem))
    if pair.is_renamed:
        origin = "paired by their contents, as a record of them has another name"
    elif pair.other_source is not None:
        origin = f"the project's last record is of {quoted(pair.other_source)}"
    else:
        return verdict
    return verdict._replace(detail="; ".join(filter(None, [verdict.detail, origin])))


def _compared(pair: Pair, config: Config) -> Verdict:
    song, project = pair.song, pair.project
    if song is None:
        assert project
        reader.tracks_of(document.load(_bytes_of(project, MAX_PROJECT_BYTES), packed=True))
        return Verdict(Status.NO_SONG)
    stored = _bytes_of(song, MAX_SONG_BYTES)
    try:
        source = Source(decode(stored, None), song, stored)
    except DescantError as problem:
        raise DescantError(f"the song: {problem}") from None
    data = _bytes_of(project, MAX_PROJECT_BYTES) if project else b""
    if project and are_as_built(source, project, data):
        return Verdict(Status.IN_STEP, standing=Standing())
    checked = check_untried(source, config)
    if not checked.analysis.ok:
        return Verdict(Status.HAS_ERRORS, tally(checked.analysis.diagnostics))
    if project is None:
        return Verdict(Status.NOT_BUILT)
    standing = standing_of(checked, project, data)
    return Verdict(_status_of(standing), _in_words(standing), standing)


def _bytes_of(path: Path, limit: int) -> bytes:
    kind = "project" if is_project(path) else "song"
    try:
        return files.read(path, limit)
    except files.FileTooLarge:
        size = f"larger than {limit // 2**20} MB"
        raise DescantError(f"the {kind} is {size}, so it was not read for this list") from None
    except DescantError as problem:
        raise DescantError(f"the {kind}: {problem}") from None


def _status_of(standing: Standing) -> Status:
    if not (standing.is_song_ahead or standing.is_project_ahead):
        return Status.ONLY_TUNED if standing.is_tuned else Status.IN_STEP
    if not standing.has_record:
        return Status.NOT_KNOWN
    if not standing.is_project_ahead:
        return Status.SONG_AHEAD
    return Status.BOTH_AHEAD if standing.is_song_ahead else Status.PROJECT_AHEAD


def _in_words(standing: Standing) -> str:
    """What the project has that the text lacks, and where they conflict."""
    changes = standing.changes_in_words()
    if not standing.has_record:
        where = f" in {listed(changes)}" if changes else ""
        is_alike = not (standing.is_song_ahead or standing.is_project_ahead)
        return "" if is_alike else f"they differ{where}, and no record says which side changed"
    if standing.conflicts:
        places = list(dict.fromkeys(each.where for each in standing.conflicts))
        return f"both changed the same place ({first_few(list(map(quoted, places)))})"
    return f"the project changed {listed(changes)}" if changes else ""
