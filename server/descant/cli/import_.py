"""descant import"""

from argparse import Namespace
from pathlib import Path

from descant.actions.import_song import Imported, import_cover, import_project
from descant.actions.project.project_file import WouldOverwrite
from descant.cli import output
from descant.cli.arguments import WrongCall
from descant.host.config import load_config
from descant.source.diagnostics import DescantError
from descant.source.display import command_line
from descant.source.wording import count


def run(options: Namespace) -> int:
    path: Path = options.file
    song: Path = options.output or path.parent / f"{path.stem}.song"
    if song.suffix.lower() != ".song":
        raise WrongCall("-o takes a name that ends in .song")
    is_project = path.suffix.lower() == ".svp"
    if is_project and (options.track or options.encoding):
        raise WrongCall("--track and --encoding are for files other than .svp")
    try:
        imported = _imported(path, song, options, is_project)
    except DescantError as problem:
        output.complain(str(problem), None if isinstance(problem, WouldOverwrite) else path)
        if isinstance(problem, WouldOverwrite) and not is_project:
            output.remark("Import to another name with -o, or use --force, which keeps a backup.")
        elif isinstance(problem, WouldOverwrite):
            output.remark("`descant pull` brings a project's changes into its song.")
            output.remark(
                "Or import to another name with -o, or use --force, which keeps a backup."
            )
        return 1
    score = imported.checked.analysis.score
    notes = sum(len(voice.notes) for voice in score.voices)
    facts = [
        count(notes, "note"),
        count(len(score.voices), "voice"),
        count(len(score.sections), "section"),
    ]
    kept = f" (the old song is in {imported.backup})" if imported.backup else ""
    output.say(f"Wrote {song}: {', '.join(facts)}{kept}")
    for remark in imported.remarks:
        output.say(f"  {remark}")
    if is_project and song.with_suffix(path.suffix).resolve() != path.resolve():
        command = command_line("descant", "build", song, "-o", path)
        output.say(f"To keep its tuning, build back into it: {command}")
    return 0


def _imported(path: Path, song: Path, options: Namespace, is_project: bool) -> Imported:
    config, exact, force = load_config(), options.exact, options.force
    if is_project:
        return import_project(path, song, config, exact=exact, force=force)
    encoding, tracks = options.encoding, options.track
    return import_cover(
        path, song, config, encoding=encoding, tracks=tracks, exact=exact, force=force
    )
