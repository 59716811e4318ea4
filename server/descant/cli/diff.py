"""descant diff"""

from argparse import Namespace
from pathlib import Path

from descant.actions.config import load_config
from descant.actions.requests import WrongCall
from descant.actions.versions import differences, state_of_file
from descant.cli import output
from descant.merge.state import State
from descant.source.diagnostics import DescantError


def run(options: Namespace) -> int:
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
