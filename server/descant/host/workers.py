"""Python processes that answer requests, so that a library's crash is not Descant's."""

import atexit
import subprocess
import sys
import threading
from contextlib import suppress

from descant.source.diagnostics import DescantError

_PATIENCE_SECONDS = 90
_MAX_REPLY_BYTES = 64 * 2**20


class WorkerFailed(DescantError):
    pass


class Worker:
    """Starts at the first request, and again at the next one after it has ended."""

    def __init__(self, module: str, *arguments: str) -> None:
        # -P keeps the song's folder, which may hold anything, off the path of imports.
        self._command = [sys.executable, "-P", "-m", module, *arguments]
        self._process: subprocess.Popen[bytes] | None = None
        self._turn = threading.Lock()
        atexit.register(self.stop)

    def start(self) -> None:
        """Ahead of the first request, which is where a failure is told."""
        with self._turn, suppress(OSError):
            if self._process is None:
                self._running()

    def ask(self, request: bytes) -> bytes:
        """The request is one line. The reply is a line with its size, or with `!` and a reason."""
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
