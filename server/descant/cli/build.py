"""descant build"""

import os
from argparse import Namespace
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from descant.actions import export as exporting
from descant.actions.build import Manner, WouldOverwrite, build, summary_of
from descant.actions.check import Checked, SongHasErrors
from descant.actions.project.project_file import InConflict, SavedMeanwhile
from descant.cli import output
from descant.cli.arguments import WrongCall
from descant.cli.inputs import config_for, song_or_cover, songs_in
from descant.host.config import Config
from descant.source.diagnostics import DescantError, tally
from descant.source.display import command_line

if TYPE_CHECKING:
    from descant.actions.watch import WatchedSong
    from descant.merge.log import Side


def run(options: Namespace) -> int:
    projects = _projects(songs_in(options.songs), options.output)
    config = config_for(options)
    config = config._replace(soundfont=options.soundfont or config.soundfont)
    if options.watch:
        with suppress(KeyboardInterrupt):
            _watch(projects, config, options)
        return 0
    done = [_build_one(song, project, config, options) for song, project in projects.items()]
    return 0 if all(done) else 1


def _watch(projects: dict[Path, Path], config: Config, options: Namespace) -> None:
    from descant.actions.watch import SavedAgain, Watch

    watch = Watch(list(projects))
    unopened = set(projects) if options.open else set()

    def build_saved(song: "WatchedSong") -> None:
        options.open = song.path in unopened
        with suppress(SavedAgain):
            if _build_one(song.path, projects[song.path], config, options, song):
                unopened.discard(song.path)

    for song in watch.songs.values():
        build_saved(song)
    # Tuning that is saved while watching was never agreed to be replaced.
    options.force, options.take_text, options.take_project = False, None, None
    output.remark("Watching for changes. Press Ctrl+C to stop.")
    for song in watch.saves():
        build_saved(song)


def _projects(songs: list[Path], target: str | None) -> dict[Path, Path]:
    if target is not None and not (os.path.isdir(target) or target.endswith(("/", os.sep))):
        if len(songs) > 1:
            raise WrongCall("with several songs, -o takes a folder, such as `-o projects/`")
        if Path(target).suffix.lower() not in (".svp", *exporting.SUFFIXES):
            raise WrongCall(
                "-o takes a name that ends in .svp, .mid, .musicxml, .ustx, .lrc or .srt, "
                "or a folder that ends in /"
            )
        return {songs[0]: Path(target)}
    projects: dict[Path, Path] = {}
    for song in songs:
        project = Path(target or song.parent, f"{song.stem}.svp")
        if project in projects.values():
            raise WrongCall(f"two songs would both be written to {project}")
        projects[song] = project
    return projects


def _build_one(
    song: Path,
    project: Path,
    config: Config,
    options: Namespace,
    watched: "WatchedSong | None" = None,
) -> bool:
    if os.path.realpath(song) == os.path.realpath(project):
        raise WrongCall(f"{song} would be written over itself; name another file with -o")
    guesses: list[str] = []

    def read() -> Checked:
        checked, remarks = _read(song, config, options, watched)
        guesses.extend(remarks)
        return checked

    try:
        write = exporting.export if project.suffix.lower() in exporting.SUFFIXES else build
        built = write(song, project, read, _manner(options))
        output.say(summary_of(built, dry_run=options.dry_run))
        for remark in (*built.remarks, *guesses):
            output.say(f"  {remark}")
        if options.open and not options.dry_run:
            from descant.host.programs import open_in_its_program

            open_in_its_program(project)
    except _Refused:
        return False
    except SongHasErrors as problem:
        output.remark(f"{song}: {tally(problem.checked.analysis.diagnostics)}; nothing was written")
        return False
    except DescantError as problem:
        if watched and isinstance(problem, SavedMeanwhile):
            raise watched.try_again() from None
        output.complain(str(problem))
        _advise(problem, song, project)
        return False
    return True


class _Refused(Exception):
    """The song could not be read, and the user has been told why."""


def _read(
    song: Path, config: Config, options: Namespace, watched: "WatchedSong | None"
) -> tuple[Checked, Sequence[str]]:
    """Shows the song's diagnostics too."""
    if watched and song.suffix.lower() != ".song":
        watched.confirm(None)
    reuser = watched.reuser if watched else None
    if not (found := song_or_cover(song, config, options, band=not options.no_band, reuser=reuser)):
        raise _Refused
    checked, _ = found
    if watched:
        watched.confirm(checked.source.decoded.text)
    shown_as = song.with_name(f"{song.name} as text") if checked.source.path != song else song
    output.show(checked.analysis.diagnostics, checked.analysis.index, shown_as)
    return found


def _manner(options: Namespace) -> Manner:
    asked: dict[Side, Sequence[int] | None] = {
        "text": options.take_text,
        "project": options.take_project,
    }
    by_bar = {bar: side for side, bars in asked.items() for bar in bars or ()}
    # No bars at all stand for every conflict.
    elsewhere = [side for side, bars in asked.items() if bars is not None and not bars]
    if elsewhere[1:] or len(by_bar) < sum(len(bars or ()) for bars in asked.values()):
        raise WrongCall("--take-text and --take-project can't both settle one conflict")
    return Manner(options.force, options.dry_run, by_bar, elsewhere[0] if elsewhere else None)


def _advise(problem: DescantError, song: Path, project: Path) -> None:
    if isinstance(problem, InConflict) and song.suffix.lower() == ".song":
        command = ["descant", "pull", str(song)]
        if project != song.with_suffix(".svp"):
            command += ["--from", str(project)]
        if problem.can_pull:
            output.remark(f"To take the project's version, run: {command_line(*command)}")
        else:
            output.remark("To keep the project's notes, put their bars back into the text.")
        output.remark("To take the text's, build with --force. Either keeps a backup.")
        if problem.bars[1:]:
            first, second, *_ = problem.bars
            output.remark(
                f"Or choose bar by bar, as in: --take-text {first} --take-project {second}"
            )
    elif isinstance(problem, WouldOverwrite):
        output.remark("Build to another name with -o, or use --force, which keeps a backup.")
