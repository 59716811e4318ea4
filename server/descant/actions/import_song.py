"""Writes a project, another program's file or plain lyrics as a song.

For a project it also records how the two agree, so that a build keeps the tuning.
"""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from descant.actions.check import Checked, Source, check
from descant.actions.config import Config
from descant.actions.project.compile import compile_song
from descant.actions.project.project_file import ProjectFile, WouldOverwrite, read_project_bytes
from descant.actions.pull import Pulled, pull
from descant.actions.read import (
    LYRICS,
    SongInput,
    as_text,
    holds_music,
    is_foreign,
    is_project,
    read_cover,
    read_project,
)
from descant.actions.requests import WrongCall
from descant.formats.importing.regrid import better_tempo, regridded, tempo_suggestion
from descant.host import files, paths, recordings
from descant.host.backups import back_up
from descant.host.locks import locked
from descant.merge.records.builds import Build
from descant.merge.state import State, clue_of, state_of_song
from descant.notate.song import Notated, notate
from descant.score.imported import ImportedMusic
from descant.source import limits
from descant.source.diagnostics import DescantError, tally
from descant.source.encoding import Encoding
from descant.source.wording import count
from descant.svp import document, reader
from descant.svp.importing import music_in
from descant.svp.shapes import Json

TEXT_SUFFIXES = (".song", ".txt", ".lrc")


class Imported(NamedTuple):
    checked: Checked
    # What was guessed, and what stayed behind.
    remarks: Sequence[str]
    backup: Path | None = None
    # The project that has the tuning, if a build would not find it beside the song.
    project_elsewhere: Path | None = None

    @property
    def contents(self) -> str:
        """How much music it has, in words."""
        score = self.checked.analysis.score
        notes = count(sum(len(voice.notes) for voice in score.voices), "note")
        sections = count(len(score.sections), "section")
        return f"{notes}, {count(len(score.voices), 'voice')}, {sections}"

    @property
    def problems(self) -> str:
        """How many errors and warnings its text has, in words. Empty if it has none."""
        found = [each for each in self.checked.analysis.diagnostics if each.severity != "hint"]
        return tally(found) if found else ""


class Unsaved(NamedTuple):
    """An import whose text has not been saved."""

    imported: Imported
    # Call it once the text is the song's. It ties a project to that, and returns any remarks.
    record: Callable[[], list[str]] = list


class Notation(NamedTuple):
    """A file as text to read."""

    text: str
    # What was guessed and what was left out, if it is another program's file.
    remarks: Sequence[str] = ()
    # If it is a project, the song that lies beside it.
    song: Path | None = None
    # If it is a song or lyrics, the encoding that it was read in.
    encoding: Encoding = Encoding()


def as_notation(path: Path, config: Config) -> Notation:
    """A song or lyrics as they are written, and any other file as the song that it would become."""
    suffix = path.suffix.lower()
    if suffix in TEXT_SUFFIXES and not (suffix == LYRICS and holds_music(path)):
        text, encoding = Source.of_file(path).decoded
        return Notation(text, encoding=encoding)
    if is_foreign(path):
        checked = read_cover(SongInput(path, config))
        return Notation(checked.source.decoded.text, checked.remarks)
    song = song_for(path)
    text = notate(music_in(read_project(path), path.stem)).text
    return Notation(text, song=song if paths.exists(song) else None)


def song_for(path: Path) -> Path:
    """Where a file is imported to, unless the user names another song."""
    return path.parent / f"{path.stem}.song"


def import_file(
    given: SongInput, song: Path, *, exact: bool = False, force: bool = False
) -> Imported:
    """Save a project, another program's file or plain lyrics as a song.

    Raises WouldOverwrite if another text is there, unless `force` is set.
    """
    _refuse_wrong_call(given, song)
    if is_project(given.path) and given.tempo is not None:
        return _import_at_tempo(given, given.tempo, song, exact=exact, force=force)
    if is_project(given.path) and given.lyrics:
        return _import_with_lyrics(given, song, exact=exact, force=force)
    if is_project(given.path):
        return import_project(given.path, song, given.config, exact=exact, force=force)
    # Another program's file is never built back into, so no record is kept.
    cover = unsaved_import(given, song, exact=exact).imported
    return cover._replace(backup=save_song(cover.checked.source, force=force))


def unsaved_import(given: SongInput, song: Path, *, exact: bool = False) -> Unsaved:
    """The song that a file becomes, for one who has its text in hand. Nothing is written."""
    _refuse_wrong_call(given, song)
    if not is_project(given.path):
        cover = read_cover(given, song, exact=exact)
        return Unsaved(Imported(cover, [*cover.remarks, *miscast(cover)]))
    if given.tempo is not None or given.lyrics:
        raise WrongCall("a project with another tempo or other words needs a new song's name")
    return _unsaved_project(given.path, song, given.config, exact=exact)


def import_copy(given: SongInput, song: Path, *, exact: bool = False) -> Imported:
    """Copy a project to a new song's name in its own folder, and import the copy."""
    _refuse_wrong_call(given, song)
    copy = song.with_suffix(".svp")
    with locked(given.path, song):
        if taken := next(filter(paths.is_taken, (song, copy)), None):
            raise WouldOverwrite(f"{taken} exists already, so it is left as it is")
        files.save(copy, files.read(given.path, document.MAX_PROJECT_BYTES))
        try:
            return import_project(copy, song, given.config, exact=exact, force=False)
        except DescantError:
            files.withdraw(copy)
            raise


def _import_with_lyrics(given: SongInput, song: Path, *, exact: bool, force: bool) -> Imported:
    """Save a project with other words. Its record has the old ones, so a build changes them."""
    path = given.path

    def reworded(*_: object) -> tuple[Checked, list[str]]:
        music = seen_from(song.parent, music_in(read_project(path), path.stem), path.parent)
        text, remarks = as_text(music, given, exact=exact)
        checked = check(Source.of_text(text, song), given.config)
        return checked, [*remarks, *miscast(checked)]

    return import_project(path, song, given.config, exact=exact, force=force, extended=reworded)


def _import_at_tempo(
    given: SongInput, bpm: float, song: Path, *, exact: bool, force: bool
) -> Imported:
    """Save a project's notes as a new song in another tempo, which is not tied to the project.

    The project's curves lie at beats, so a build into it would leave them under other notes.
    """
    path = given.path
    if paths.real(song.with_suffix(path.suffix)) == paths.real(path):
        raise DescantError(
            "a song in another tempo can't be built back into this project, whose tuning would "
            "stay at the old beats. Give the song another name with -o"
        )
    music = seen_from(song.parent, music_in(read_project(path), path.stem), path.parent)
    text, said = as_text(regridded(music, bpm), given, exact=exact)
    checked = check(Source.of_text(text, song), given.config)
    apart = f"The song builds to a new project, with no tuning. Don't build it into {path.name}."
    remarks = [*said, apart, *miscast(checked)]
    return Imported(checked, remarks, save_song(checked.source, force=force))


def miscast(checked: Checked) -> list[str]:
    """A remark on each voice that another singer would suit better than its default one."""
    return [
        " ".join((found.message, *found.help))
        for found in checked.analysis.diagnostics
        if found.code == "out-of-range" and found.fixes
    ]


def import_or_pull(given: SongInput, song: Path) -> Imported | Pulled:
    """Import a file, or for a project whose song exists, bring its changes into that."""
    _refuse_wrong_call(given, song)
    with locked(given.path, song):
        is_as_it_is = given.tempo is None and given.lyrics is None
        if is_project(given.path) and paths.exists(song) and is_as_it_is:
            return pull(song, given.path, given.config)
        return import_file(given, song)


def require_song_name(song: Path, option: str) -> None:
    if song.suffix.lower() != ".song":
        raise WrongCall(f"{option} takes a name that ends in .song")


def _refuse_wrong_call(given: SongInput, song: Path) -> None:
    require_song_name(song, "-o")
    if is_project(given.path) and (given.tracks or given.encoding) and not given.lyrics:
        raise WrongCall("--track and --encoding are for files other than .svp")


def import_project(
    path: Path,
    song: Path,
    config: Config,
    *,
    exact: bool,
    force: bool,
    extended: Callable[[Checked, Sequence[str]], tuple[Checked, list[str]]] | None = None,
) -> Imported:
    """Save a project as a song, with a record of how the two agree.

    `extended` changes the song and its remarks before it is saved, as an edit would afterwards.
    """
    with locked(path, song):
        imported, record = _unsaved_project(path, song, config, exact=exact)
        checked, remarks = imported.checked, imported.remarks
        if extended:
            checked, remarks = extended(checked, remarks)
        backup = save_song(checked.source, force=force)
        return Imported(checked, [*remarks, *record()], backup, imported.project_elsewhere)


def _unsaved_project(path: Path, song: Path, config: Config, *, exact: bool) -> Unsaved:
    data = read_project_bytes(path) or files.read(path, document.MAX_PROJECT_BYTES)
    project = document.load(data)
    music = seen_from(song.parent, music_in(project, path.stem), path.parent)
    notated = notate(music, exact=exact)
    checked = check(Source.of_text(notated.text, song), config)
    base = _base(checked, notated, project, path.parent)
    better = tempo_for(music)
    remarks = [*notated.remarks, *([tempo_suggestion(better)] if better else []), *miscast(checked)]

    def record() -> list[str]:
        try:
            with locked(path, song):
                ProjectFile(path, data, song, notated.text).begin_line(Build(notated.text, base))
        except DescantError as problem:
            return [f"No record was kept ({problem}). Import a copy in a folder of yours."]
        return []

    is_beside = paths.real(song.with_suffix(path.suffix)) == paths.real(path)
    return Unsaved(Imported(checked, remarks, None, None if is_beside else path), record)


def tempo_for(music: ImportedMusic) -> float | None:
    """A tempo that a project's notes fit far better than its own."""
    return better_tempo([note for part in music.parts for note in part.notes], music.tempos)


def save_song(source: Source, *, force: bool) -> Path | None:
    """Save a new song, and return the backup of any other text that `force` let it replace."""
    path, data = source.path, source.decoded.text.encode()
    with locked(path):
        old = files.read(path, limits.MAX_TEXT_BYTES) if paths.exists(path) else data
        if old != data and not force:
            raise WouldOverwrite(f"{path} exists already, so it is left as it is")
        backup = back_up(path, old) if old != data else None
        files.save(path, data)
    return backup


def seen_from(folder: Path, music: ImportedMusic, origin: Path) -> ImportedMusic:
    """The music with its recordings named from the song's folder, and not from the project's."""
    if paths.real(folder) == paths.real(origin):
        return music
    named = [each.path.replace("\\", "/") for each in music.audio]
    audio = [
        each._replace(path=recordings.seen_from(folder, written, origin / written))
        for each, written in zip(music.audio, named, strict=True)
    ]
    return music._replace(audio=audio)


def _base(checked: Checked, notated: Notated, project: Json, folder: Path) -> State:
    """The new song as the base of later merges, with each track and note tied to the project's."""
    song = state_of_song(checked.analysis.score, compile_song(checked, folder))
    tracks = reader.tracks_of(project)
    parts = []
    for part, voice in zip(song.parts, notated.voices.values(), strict=False):
        edges = [(note.onset, note.end) for _, note in voice.origins]
        written = [(note.onset, note.end) for note in part.notes]
        anchors = {i: edge for i, edge in enumerate(edges) if edge != written[i]}
        index = voice.part.origin
        parts.append(part._replace(clue=clue_of(tracks[index], index), anchors=anchors))
    recorded = len(song.parts) - len(notated.audio)
    parts += song.parts[len(parts) : recorded]
    for part, (index, _) in zip(song.parts[recorded:], notated.audio, strict=True):
        parts.append(part._replace(clue=clue_of(tracks[index], index)))
    return song._replace(parts=parts)
