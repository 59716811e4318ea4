"""descant build"""

import os
from argparse import Namespace
from contextlib import suppress
from pathlib import Path

from descant.actions import exporting
from descant.actions.building import Built, WouldOverwrite, build
from descant.actions.checking import Checked
from descant.actions.project_file import InConflict
from descant.cli import output
from descant.cli.arguments import WrongCall
from descant.cli.inputs import config_for, song_or_cover, songs_in
from descant.host.config import Config
from descant.host.watch import Watcher
from descant.source.diagnostics import DescantError, tally
from descant.source.display import command_line
from descant.source.wording import count, listed, minutes


def run(options: Namespace) -> int:
    projects = _projects(songs_in(options.songs), options.output)
    config = config_for(options)
    config = config._replace(soundfont=options.soundfont or config.soundfont)
    watcher = Watcher(list(projects))
    done = [_build_one(song, project, config, options) for song, project in projects.items()]
    if not options.watch:
        return 0 if all(done) else 1

    # Tuning that is saved while watching was never agreed to be replaced.
    options.force = False
    opened = {song for song, succeeded in zip(projects, done, strict=True) if succeeded}
    wants_opening = options.open
    with suppress(KeyboardInterrupt):
        output.remark("Watching for changes. Press Ctrl+C to stop.")
        for song in watcher.changes():
            options.open = wants_opening and song not in opened
            if _build_one(song, projects[song], config, options):
                opened.add(song)
    return 0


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


def _build_one(song: Path, project: Path, config: Config, options: Namespace) -> bool:
    if os.path.realpath(song) == os.path.realpath(project):
        raise WrongCall(f"{song} would be written over itself; name another file with -o")
    if not (found := song_or_cover(song, config, options, band=not options.no_band)):
        return False
    checked, guesses = found
    analysis = checked.analysis
    shown_as = song.with_name(f"{song.name} as text") if checked.source.path != song else song
    output.show(analysis.diagnostics, analysis.index, shown_as)
    if not analysis.ok:
        output.remark(f"{song}: {tally(analysis.diagnostics)}; nothing was written")
        return False
    try:
        built = _write(checked, project, options)
        output.say(_summary(checked, built, options.dry_run))
        for remark in (*built.remarks, *guesses):
            output.say(f"  {remark}")
        if options.open and not options.dry_run:
            from descant.host.launch import open_in_its_program

            open_in_its_program(project)
    except DescantError as problem:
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


def _write(checked: Checked, path: Path, options: Namespace) -> Built:
    if path.suffix.lower() in exporting.SUFFIXES:
        return exporting.export(checked, path, force=options.force, dry_run=options.dry_run)
    return build(checked, path, force=options.force, dry_run=options.dry_run)


def _summary(checked: Checked, built: Built, dry_run: bool) -> str:
    score = checked.analysis.score
    singers = list(dict.fromkeys(singer.name for singer in checked.singers))
    facts = [
        count(sum(len(voice.notes) for voice in score.voices), "note"),
        count(len(score.voices) + len(score.audio) + bool(built.band), "track"),
        count(score.bar_count(), "bar"),
        minutes(score.seconds()),
    ]
    facts += [f"sung by {listed(singers)}"] * (
        # A project with work of its own may have a singer of its own too.
        built.path.suffix.lower() == ".svp" and not built.merged
    )
    if built.merged and built.changed:
        facts = [built.merged, "tuning kept"]
    verbs = ("Would write", "Would update") if dry_run else ("Wrote", "Updated")
    state = (
        f"{verbs[bool(built.merged)]} {built.path}"
        if built.changed
        else f"{built.path} is up to date"
    )
    kind = "project" if built.path.suffix.lower() == ".svp" else "file"
    kept = f" (the old {kind} is in {built.backup})" if built.backup else ""
    band = f"; wrote {built.band}" if built.band_changed else ""
    return f"{state}: {', '.join(facts)}{kept}{band}"
