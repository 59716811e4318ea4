"""descant fmt"""

from argparse import Namespace
from pathlib import Path

from descant.actions.format import NotWellFormed, format_file
from descant.actions.read import songs_in
from descant.cli import output
from descant.source.diagnostics import DescantError


def run(options: Namespace) -> int:
    done = [_format_one(song, options) for song in songs_in(options.songs)]
    return 0 if all(done) else 1


def _format_one(song: Path, options: Namespace) -> bool:
    try:
        changed = format_file(song, options.encoding, output.StatusLine(), dry_run=options.check)
    except DescantError as problem:
        if isinstance(problem, NotWellFormed):
            output.show(problem.analysis.errors, problem.analysis.index, song)
        output.complain(str(problem), song)
        return False
    if changed and options.check:
        output.remark(f"{song} would be reformatted")
        return False
    if changed:
        output.say(f"Formatted {song}")
    return True
