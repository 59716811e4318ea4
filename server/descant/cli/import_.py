"""descant import"""

from argparse import Namespace
from pathlib import Path

from descant.actions.config import load_config
from descant.actions.import_song import import_file, song_for
from descant.actions.project.project_file import WouldOverwrite
from descant.actions.read import is_project
from descant.actions.requests import WrongCall
from descant.cli import output
from descant.source.diagnostics import DescantError
from descant.source.display import command_line
from descant.source.wording import count


def run(options: Namespace) -> int:
    path: Path = options.file
    song: Path = options.output or song_for(path)
    if song.suffix.lower() != ".song":
        raise WrongCall("-o takes a name that ends in .song")
    if is_project(path) and (options.track or options.encoding):
        raise WrongCall("--track and --encoding are for files other than .svp")
    try:
        imported = import_file(
            path,
            song,
            load_config(),
            encoding=options.encoding,
            tracks=options.track,
            exact=options.exact,
            force=options.force,
        )
    except DescantError as problem:
        output.complain(str(problem), None if isinstance(problem, WouldOverwrite) else path)
        if isinstance(problem, WouldOverwrite) and not is_project(path):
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
    if imported.project_elsewhere:
        command = command_line("descant", "build", song, "-o", path)
        output.say(f"To keep its tuning, build back into it: {command}")
    return 0
