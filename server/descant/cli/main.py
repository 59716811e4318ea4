"""The `descant` command. Each subcommand's module is imported only when it runs."""

import gc
import sys
from collections.abc import Sequence
from importlib import import_module

from descant.actions.requests import WrongCall
from descant.cli.arguments import make_parser
from descant.cli.output import complain
from descant.host import process
from descant.source.diagnostics import DescantError

# The module of each command that has none of its own.
_MODULES = {
    **dict.fromkeys(("check", "fmt"), "texts"),
    **dict.fromkeys(("import", "pull"), "importing"),
    **dict.fromkeys(("diff", "restore"), "versions"),
    **dict.fromkeys(("render", "play"), "previews"),
    **dict.fromkeys(("styles", "doctor", "completion"), "setup"),
    **dict.fromkeys(("lsp", "mcp"), "servers"),
}


def run(arguments: Sequence[str]) -> int:
    """Run a command. Returns 0, or 1 for errors in the input; a wrong call exits with 2."""
    options = make_parser(arguments[0] if arguments else None).parse_args(arguments)
    try:
        module = import_module(f"descant.cli.{_MODULES.get(options.command, options.command)}")
        status: int = getattr(module, f"run_{options.command}")(options)
    except WrongCall as problem:
        options.parser.error(str(problem))
    except DescantError as problem:
        complain(str(problem))
        return 1
    except MemoryError:
        complain("the computer ran out of memory. No file is left half written")
        return 1
    return status


def main() -> int:
    process.keep_numpy_to_one_thread()
    # A song is many small objects that all live to the end; searching them for cycles is waste.
    gc.set_threshold(500_000)
    return process.run_as_command(lambda: run(sys.argv[1:]))
