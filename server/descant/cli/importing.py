"""descant import and descant pull"""

from argparse import Namespace
from collections.abc import Sequence
from pathlib import Path

from descant.actions.build import project_beside
from descant.actions.check import SongHasErrors
from descant.actions.config import load_config
from descant.actions.import_song import import_file, song_for
from descant.actions.import_tracks import FileRefused, import_files, import_into
from descant.actions.project.project_file import WouldOverwrite
from descant.actions.pull import pull
from descant.actions.read import SongInput, is_project
from descant.actions.requests import WrongCall
from descant.cli import output
from descant.cli.lyric_options import lyrics_of
from descant.score.time import FASTEST_BPM, SLOWEST_BPM
from descant.source.diagnostics import DescantError
from descant.source.display import command_line
from descant.source.wording import listed, quoted


def run_import(options: Namespace) -> int:
    path: Path = options.files[0]
    song: Path = options.output or song_for(path)
    given = SongInput(path, load_config(), encoding=options.encoding, tracks=options.track)
    if options.tempo is not None and not SLOWEST_BPM <= options.tempo <= FASTEST_BPM:
        raise WrongCall(f"--tempo takes {SLOWEST_BPM} to {FASTEST_BPM} beats a minute")
    given = given._replace(tempo=options.tempo, lyrics=lyrics_of(options))
    every = [given._replace(path=each) for each in options.files]
    try:
        if options.into:
            return _add_tracks(every, options)
        if len(every) > 1:
            imported = import_files(every, song, exact=options.exact, force=options.force)
        else:
            imported = import_file(given, song, exact=options.exact, force=options.force)
    except WrongCall:
        raise
    except FileRefused as problem:
        output.complain(str(problem), problem.path)
        return 1
    except WouldOverwrite as problem:
        output.complain(str(problem))
        if options.lyrics:
            output.remark("`descant fit` puts words on a song that exists.")
        elif is_project(path):
            output.remark("`descant pull` brings a project's changes into its song.")
        advice = "Or import" if is_project(path) or options.lyrics else "Import"
        output.remark(f"{advice} to another name with -o, or use --force, which keeps a backup.")
        return 1
    except DescantError as problem:
        output.complain(str(problem), None if options.into or len(every) > 1 else path)
        return 1
    kept = f" (the old song is in {imported.backup})" if imported.backup else ""
    output.say(f"Wrote {song}: {imported.contents}{kept}", imported.remarks)
    if imported.problems:
        command = command_line("descant", "check", song)
        output.say(f"The text has {imported.problems}. To see more: {command}")
    if imported.project_elsewhere:
        command = command_line("descant", "build", song, "-o", path)
        output.say(f"To keep its tuning, build back into it: {command}")
    return 0


def _add_tracks(given: Sequence[SongInput], options: Namespace) -> int:
    song: Path = options.into
    if options.output or options.force:
        raise WrongCall("--into changes the song that it names, so it takes neither -o nor --force")
    try:
        added = import_into(given, song, exact=options.exact)
    except SongHasErrors as problem:
        output.show_refusal(problem.checked, song)
        return 1
    if added.voices:
        names = listed([quoted(name) for name in added.voices])
        summary = f"Added {names} to {song} (the old text is in {added.backup})"
    else:
        summary = f"{song} is left as it is: there is no track that it lacks"
    output.say(summary, added.remarks)
    return 0


def run_pull(options: Namespace) -> int:
    song = options.song
    project = options.project or project_beside(song)
    try:
        pulled = pull(
            song, project, load_config(), encoding=options.encoding, dry_run=options.dry_run
        )
    except SongHasErrors as problem:
        output.show_refusal(problem.checked, song)
        return 1
    if not pulled.diff and pulled.changes_project:
        summary = f"{'Would update' if options.dry_run else 'Updated'} {project}, and not {song}"
    elif not pulled.diff and pulled.still_differs:
        summary = f"{song} is left as it is, though {project} differs"
    elif not pulled.diff:
        summary = f"{song} is up to date with {project}"
    elif options.dry_run:
        summary = f"Would update {song} from {project}"
    else:
        summary = f"Updated {song} from {project} (the old text is in {pulled.backup})"
    output.say(summary, pulled.remarks)
    for line in pulled.diff.splitlines():
        output.say(line)
    return 0
