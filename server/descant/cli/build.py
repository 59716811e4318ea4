"""descant build"""

import os
from argparse import Namespace
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from descant.actions import exporting
from descant.actions.build_summary import summary_of
from descant.actions.building import WouldOverwrite, build
from descant.actions.project_file import InConflict, ProjectFile, SavedMeanwhile
from descant.cli import output
from descant.cli.arguments import WrongCall
from descant.cli.inputs import config_for, song_or_cover, songs_in
from descant.host.config import Config
from descant.source.diagnostics import DescantError, tally
from descant.source.display import command_line

if TYPE_CHECKING:
    from descant.actions.watching import WatchedSong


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
    from descant.actions.watching import SavedAgain, Watch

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
    options.force = False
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
    if watched and song.suffix.lower() != ".song":
        watched.confirm(None)
    reuser = watched.reuser if watched else None
    if not (found := song_or_cover(song, config, options, band=not options.no_band, reuser=reuser)):
        return False
    checked, guesses = found
    analysis = checked.analysis
    if watched:
        watched.confirm(checked.source.decoded.text)
    shown_as = song.with_name(f"{song.name} as text") if checked.source.path != song else song
    output.show(analysis.diagnostics, analysis.index, shown_as)
    if not analysis.ok:
        output.remark(f"{song}: {tally(analysis.diagnostics)}; nothing was written")
        return False
    try:
        is_export = project.suffix.lower() in exporting.SUFFIXES
        opening = watched.project_file if watched else ProjectFile
        write = exporting.export if is_export else partial(build, opening=opening)
        built = write(checked, project, force=options.force, dry_run=options.dry_run)
        output.say(summary_of(checked, built, dry_run=options.dry_run))
        for remark in (*built.remarks, *guesses):
            output.say(f"  {remark}")
        if options.open and not options.dry_run:
            from descant.host.launch import open_in_its_program

            open_in_its_program(project)
    except DescantError as problem:
        if watched and isinstance(problem, SavedMeanwhile):
            raise watched.try_again() from None
        output.complain(str(problem))
        if isinstance(problem, InConflict) and shown_as == song:
            command = ["descant", "pull", str(song)]
            command += ["--from", str(project)] * (project != song.with_suffix(".svp"))
            output.remark(f"To take the project's version, run: {command_line(*command)}")
            output.remark("To take the text's, build with --force. Either keeps a backup.")
        elif isinstance(problem, WouldOverwrite):
            output.remark("Build to another name with -o, or use --force, which keeps a backup.")
        return False
    return True
