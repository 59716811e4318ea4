"""The `descant` command. Each subcommand's module is imported only when it runs."""

import atexit
import gc
import io
import os
import sys
from collections.abc import Sequence
from importlib import import_module
from keyword import iskeyword

from descant.cli.arguments import WrongCall, make_parser
from descant.cli.output import complain
from descant.source.diagnostics import DescantError

_INTERRUPTED = 130


def run(arguments: Sequence[str]) -> int:
    """Returns 0 for success and 1 for errors in the input. A wrong call exits with 2."""
    options = make_parser(arguments[0] if arguments else None).parse_args(arguments)
    try:
        module = options.command + "_" * iskeyword(options.command)
        status: int = import_module(f"descant.cli.{module}").run(options)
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
    # Windows gives a pipe or a file its old code page, which can't hold most lyrics.
    encoding = "utf-8" if os.name == "nt" and "PYTHONIOENCODING" not in os.environ else None
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    # The audio's matrices are small, and threads for them only cost time to start.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # A song is many small objects that all live to the end; searching them for cycles is waste.
    gc.set_threshold(500_000)
    # Nor is it worth freeing them. This handler runs after all others, and then ends the process.
    ended_with: list[int] = []
    atexit.register(lambda: ended_with and os._exit(*ended_with))
    try:
        status = run(sys.argv[1:])
        sys.stdout.flush()
    except KeyboardInterrupt:
        return _INTERRUPTED
    except BrokenPipeError:
        # The reader has seen enough, as `head` does. Keep the last flush quiet too.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 1
    sys.stderr.flush()
    ended_with.append(status)
    return status
