"""descant restore"""

from argparse import Namespace

from descant.actions.versions import list_backups, restore
from descant.cli import output
from descant.source.display import command_line


def run(options: Namespace) -> int:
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
