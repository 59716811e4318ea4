"""descant diff and descant restore"""

from argparse import Namespace
from pathlib import Path

from descant.actions.config import load_config
from descant.actions.requests import WrongCall
from descant.actions.versions import differences, list_backups, restore, state_of_file
from descant.cli import output
from descant.merge.state import State
from descant.source.diagnostics import DescantError
from descant.source.display import command_line


def run_diff(options: Namespace) -> int:
    def state_of(path: str, name: Path | None = None) -> State | None:
        return state_of_file(Path(path), config, options.encoding, output.StatusLine(), name)

    given, config = options.files, load_config()
    if len(given) == 2:
        lines = differences(*map(state_of, given))
    # Git sends the name, then a copy, an id and a mode for each side, then two more for a rename.
    elif len(given) in (7, 9):
        name = Path(given[0])
        output.say(f"descant diff {name}")
        try:
            lines = differences(state_of(given[1], name), state_of(given[4], name))
        except DescantError as problem:
            # Failing would end git's whole listing.
            lines = [f"Not compared: {problem}"]
    else:
        raise WrongCall("name two files, each a .song or an .svp")
    for line in lines or ["The music is the same."]:
        output.say(line)
    return 0


def run_restore(options: Namespace) -> int:
    path = options.file
    if options.number is not None:
        backup = restore(path, options.number)
        kept = f" (what stood there is in {backup})" if backup else ""
        output.say(f"Restored {path} from backup {options.number}{kept}")
        return 0
    backups, project = list_backups(path)
    for each in backups:
        output.say(f"{each.number:4}  {each.made}  {each.path}")
    if backups:
        command = command_line("descant", "restore", path, backups[0].number)
        output.say(f"To bring one back, give its number: {command}")
    else:
        output.say(f"{path} has no backups")
    if project:
        output.say(f"Its project has backups of its own: descant restore {command_line(project)}")
    return 0
