"""Makes one song of several files, or adds their tracks to a song that exists."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from descant.actions.check import Checked, Source, check, check_file, without_errors
from descant.actions.import_song import (
    Imported,
    import_project,
    miscast,
    require_song_name,
    save_song,
    seen_from,
)
from descant.actions.read import SongInput, as_text, is_project, read_music, read_project
from descant.actions.requests import WrongCall
from descant.formats.importing.input_file import tracks_named
from descant.host import paths
from descant.host.backups import back_up
from descant.host.locks import locked
from descant.notate.combining import FileMusic, combined, with_named_tracks
from descant.pull.added_tracks import with_tracks
from descant.score.imported import ImportedMusic
from descant.source.diagnostics import DescantError
from descant.svp.importing import music_in


class FileRefused(DescantError):
    """One of the files could not be used. The message does not name it."""

    def __init__(self, problem: DescantError, path: Path) -> None:
        super().__init__(str(problem))
        self.path = path


class Added(NamedTuple):
    checked: Checked
    # The names of the new voices. With none, nothing was written.
    voices: Sequence[str]
    remarks: Sequence[str]
    backup: Path | None = None


def import_files(
    given: Sequence[SongInput], song: Path, *, exact: bool = False, force: bool = False
) -> Imported:
    """Save the tracks of several files as one song, in the tempos and bars of the first.

    If that is a project, or if one of them is the project beside the song, the song builds back
    into it with its tuning. Raises WouldOverwrite if another text is there, unless `force` is set.
    """
    require_song_name(song, "-o")
    given = sorted(_once_each(given), key=lambda each: not _is_beside(each.path, song))
    first, *others = given
    _refuse_project_at_tempo(first)
    if is_project(first.path):
        _refuse_lyrics(first)
        files = _read_all(others, song)

        def extended(checked: Checked, remarks: Sequence[str]) -> tuple[Checked, list[str]]:
            added = _with_files(checked, files, others, exact)
            if first.tracks:
                remarks = [*remarks, "A project keeps all its tracks, whatever `--track` says."]
            return added.checked, [*(f"{first.path.name}: {r}" for r in remarks), *added.remarks]

        return import_project(
            first.path, song, first.config, exact=exact, force=force, extended=extended
        )
    text, said = as_text(combined(_read_all(given, song)), first, exact=exact, mends_gaps=True)
    checked = check(Source.of_text(text, song), first.config)
    remarks = [*said, *miscast(checked)]
    return Imported(checked, remarks, save_song(checked.source, force=force))


def import_into(given: Sequence[SongInput], song: Path, *, exact: bool = False) -> Added:
    """Add to a song each track of some files that it lacks, and keep a backup of its old text.

    Raises SongHasErrors if the song has any.
    """
    require_song_name(song, "--into")
    _refuse_lyrics(given[0])
    given = _once_each(given)
    files = _read_all(given, song)
    with locked(song):
        if not paths.exists(song):
            raise DescantError(f"there is no song {song} to add to; -o makes a new one")
        checked = without_errors(check_file(song, given[0].config, None))
        added = _with_files(checked, files, given, exact)
        added = added._replace(remarks=[*checked.source.notices(), *added.remarks])
        if not added.voices:
            return added
        assert checked.source.stored is not None
        backup = back_up(song, checked.source.stored)
        added.checked.source.save()
    return added._replace(backup=backup)


def _refuse_lyrics(given: SongInput) -> None:
    if given.lyrics:
        raise WrongCall(
            "add the tracks first, and then put the words on them with `descant fit --voice`"
        )


def _once_each(given: Sequence[SongInput]) -> list[SongInput]:
    return list({paths.real(each.path): each for each in given}.values())


def _refuse_project_at_tempo(given: SongInput) -> None:
    if given.tempo is not None and is_project(given.path):
        raise WrongCall(f"with --tempo, import the project {given.path} by itself")


def _is_beside(path: Path, song: Path) -> bool:
    return is_project(path) and paths.real(song.with_suffix(path.suffix)) == paths.real(path)


def _with_files(
    checked: Checked, files: Sequence[FileMusic], given: Sequence[SongInput], exact: bool
) -> Added:
    old = checked.analysis.score.voices
    taken = {name.casefold() for voice in old for name in (voice.name, voice.track)}
    known = miscast(checked)
    voices: list[str] = []
    remarks: list[str] = []
    named = with_named_tracks(files, taken, checked.source.path.stem)
    for file, each in zip(named, given, strict=True):
        try:
            added = with_tracks(checked.analysis, file.music, exact=exact)
        except DescantError as problem:
            raise FileRefused(problem, each.path) from None
        remarks += file.about([*(file.music.remarks if added.voices else ()), *added.remarks])
        if added.voices:
            voices += added.voices
            checked = without_errors(check(checked.source.with_text(added.text), each.config))
    return Added(checked, voices, [*remarks, *(r for r in miscast(checked) if r not in known)])


def _read_all(given: Sequence[SongInput], song: Path) -> list[FileMusic]:
    """Each file's music. A choice of tracks holds for the files that have them."""
    names = [each.path.name for each in given]
    files, refusals = [], []
    for each in given:
        name = each.path.name if names.count(each.path.name) == 1 else str(each.path)
        try:
            music = _music_of(each, song)
        except FileRefused as refusal:
            if not each.tracks:
                raise
            music = _music_of(each._replace(tracks=()), song)
            refusals.append(refusal)
        files.append(FileMusic(name, each.path.stem, music))
    if refusals and len(refusals) == len(given):
        raise refusals[0]
    return files


def _music_of(given: SongInput, song: Path) -> ImportedMusic:
    path = given.path
    if path.suffix.lower() == ".song":
        raise WrongCall(f"{path} is a song already. To add to it, name it with --into")
    _refuse_project_at_tempo(given)
    try:
        if not is_project(path):
            return read_music(given, song)
        music = seen_from(song.parent, music_in(read_project(path), path.stem), path.parent)
        if not given.tracks:
            return music
        chosen = tracks_named(given.tracks, [part.track for part in music.parts])
        return music._replace(parts=[music.parts[at] for at in chosen])
    except DescantError as problem:
        raise FileRefused(problem, path) from None
