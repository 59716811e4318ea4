"""This process itself: its standard streams, its environment and its end."""

import atexit
import io
import os
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from ctypes import CDLL

_INTERRUPTED = 130


def run_as_command(work: Callable[[], int]) -> int:
    """Do a command's work with streams that can print any lyric, and return its exit status."""
    # Windows gives a pipe or a file its old code page, which can't hold most lyrics.
    encoding = "utf-8" if os.name == "nt" and "PYTHONIOENCODING" not in os.environ else None
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=encoding, errors="backslashreplace")
    # Freeing a song's many small objects is waste. This handler runs after all others, and then
    # ends the process.
    ended_with: list[int] = []
    atexit.register(lambda: ended_with and os._exit(*ended_with))
    try:
        status = work()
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


def keep_numpy_to_one_thread() -> None:
    """Call before NumPy loads. Descant's matrices are small, and threads only cost time."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")


def errors_can_be_coloured() -> bool:
    """Whether standard error is a terminal that shows colours, for a user who wants them."""
    # Windows' old console prints the codes themselves. Each newer terminal names itself.
    if os.name == "nt" and not any(map(os.environ.get, ("WT_SESSION", "TERM_PROGRAM", "TERM"))):
        return False
    return (
        sys.stderr.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    )


def read_input() -> bytes:
    """Wait for more of standard input, and return what has come. It is empty at the end."""
    # A thread that waits in `sys.stdin` holds its lock, and Python then aborts as it exits.
    return os.read(sys.stdin.fileno(), 1 << 20)


def load_library(path: str, folder: str) -> "CDLL":
    """Load a C library, and move this process into the folder of its data. For a worker only."""
    import ctypes

    library = ctypes.CDLL(path)
    os.chdir(folder)
    return library
