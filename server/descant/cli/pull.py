"""descant pull"""

from argparse import Namespace

from descant.actions.build import project_beside
from descant.actions.check import SongHasErrors
from descant.actions.config import load_config
from descant.actions.pull import pull
from descant.cli import output


def run(options: Namespace) -> int:
    song = options.song
    project = options.project or project_beside(song)
    try:
        pulled = pull(
            song, project, load_config(), encoding=options.encoding, dry_run=options.dry_run
        )
    except SongHasErrors as problem:
        output.show_all(problem.checked, song)
        output.remark(f"{song} has errors; nothing was written")
        return 1
    if not pulled.diff and pulled.changes_project:
        output.say(f"{'Would update' if options.dry_run else 'Updated'} {project}, and not {song}")
    elif not pulled.diff:
        output.say(f"{song} is up to date with {project}")
    elif options.dry_run:
        output.say(f"Would update {song} from {project}")
    else:
        output.say(f"Updated {song} from {project} (the old text is in {pulled.backup})")
    for line in [*(f"  {remark}" for remark in pulled.remarks), *pulled.diff.splitlines()]:
        output.say(line)
    return 0
