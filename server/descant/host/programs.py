"""Starts other programs: the one that opens a file, and Descant's own worker processes.

A library that may crash, hang or exhaust memory runs in a worker, so that Descant survives it.
`Worker` and `answer_requests` are the two ends of one that stays, and `run_on_file` runs one once.
"""

import atexit
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from descant.host.files import explained
from descant.source.diagnostics import DescantError

_PATIENCE_SECONDS = 90
_MAX_REPLY_BYTES = 64 * 2**20
# A server keeps its workers between previews, but not their memory all day.
_IDLE_SECONDS = 600
# An opener that is still running by then has become the program itself.
_OPENING_SECONDS = 2


def open_in_its_program(path: Path | str) -> None:
    """Hand a file, or a page's address, to the program that the system opens it with."""
    # An absolute path can't be taken for an option.
    target = path.absolute() if isinstance(path, Path) else path
    if sys.platform == "win32":
        with explained(f"open {path}"):
            os.startfile(target)
        return
    opener = "open" if sys.platform == "darwin" else "xdg-open"
    quiet = subprocess.DEVNULL
    with explained(f"open {path} with {opener}"):
        process = subprocess.Popen(
            [opener, target], stdin=quiet, stdout=quiet, stderr=quiet, start_new_session=True
        )
    try:
        failed = process.wait(_OPENING_SECONDS)
    except subprocess.TimeoutExpired:
        return
    if failed:
        raise DescantError(f"can't open {path}: no program is set to open such files")


def _python_running(module: str, *arguments: str) -> list[str]:
    # -P keeps the song's folder, which may hold anything, off the path of imports.
    return [sys.executable, "-P", "-m", module, *arguments]


def run_on_file(
    module: str, arguments: Sequence[str], name: str, data: bytes, seconds: float
) -> "subprocess.CompletedProcess[bytes] | None":
    """Run a module with a temporary file of these bytes as its last argument.

    Returns None if it had not ended after `seconds`.
    """
    import tempfile

    with tempfile.TemporaryDirectory(prefix="descant-") as folder:
        path = Path(folder, name)
        path.write_bytes(data)
        command = _python_running(module, *arguments, str(path))
        with suppress(subprocess.TimeoutExpired):
            return subprocess.run(
                command, stdin=subprocess.DEVNULL, capture_output=True, timeout=seconds
            )
    return None


class WorkerFailed(DescantError):
    """A worker said what went wrong, or ended without a whole reply."""


class Worker:
    """A process that answers requests. It starts at the first, and again if it has ended."""

    def __init__(self, module: str, *arguments: str) -> None:
        self._command = _python_running(module, *arguments)
        self._process: subprocess.Popen[bytes] | None = None
        self._turn = threading.Lock()
        atexit.register(self.stop)

    def start(self) -> None:
        """Start it ahead of the first request. A failure is told at that request."""
        with self._turn, suppress(OSError):
            if self._process is None:
                self._running()

    def ask(self, request: bytes) -> bytes:
        """Send one line, and return the bytes of the reply."""
        with self._turn:
            try:
                return self._exchange(self._running(), request)
            except BaseException as problem:
                self.stop()
                if isinstance(problem, OSError | ValueError):
                    raise WorkerFailed("it stopped unexpectedly") from problem
                raise

    def stop(self) -> None:
        process, self._process = self._process, None
        if process:
            process.kill()
            process.wait()
            for pipe in filter(None, (process.stdin, process.stdout)):
                with suppress(OSError):
                    pipe.close()

    def _running(self) -> "subprocess.Popen[bytes]":
        if self._process is None or self._process.poll() is not None:
            self.stop()
            pipe = subprocess.PIPE
            self._process = subprocess.Popen(
                self._command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL
            )
        return self._process

    @staticmethod
    def _exchange(process: "subprocess.Popen[bytes]", request: bytes) -> bytes:
        assert process.stdin
        assert process.stdout
        watchdog = threading.Timer(_PATIENCE_SECONDS, process.kill)
        watchdog.daemon = True
        watchdog.start()
        try:
            # One that failed to start has still said why.
            with suppress(OSError):
                process.stdin.write(request + b"\n")
                process.stdin.flush()
            head = process.stdout.readline(1024)
            if head.startswith(b"!"):
                raise WorkerFailed(head[1:].decode(errors="replace").strip())
            reply = process.stdout.read(min(int(head), _MAX_REPLY_BYTES))
        finally:
            watchdog.cancel()
        if len(reply) != int(head):
            raise WorkerFailed("it stopped in the middle of a reply")
        return reply


def answer_requests(start: Callable[[], Callable[[bytes], bytes]]) -> None:
    """Be the process behind a `Worker`. `start` gives the function that answers one request.

    A reply is a line with its size and then its bytes, or a line with `!` and a reason.
    """
    # Ctrl+C ends it at once, even inside a library, so that the parent is not left waiting.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # Libraries print, so the replies get a stream of their own.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    try:
        answer = start()
        while request := _next_request():
            data = answer(request)
            replies.write(b"%d\n%b" % (len(data), data))
            replies.flush()
    except Exception as problem:
        why = " ".join(f"{type(problem).__name__}: {problem}".split())[:200]
        replies.write(f"!{why}\n".encode(errors="replace"))
        replies.flush()


def _next_request() -> bytes:
    idle = threading.Timer(_IDLE_SECONDS, os._exit, [0])
    idle.start()
    try:
        return sys.stdin.buffer.readline()
    finally:
        idle.cancel()
