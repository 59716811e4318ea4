"""The process in which an engine speaks: `python -m descant.guide.engines.worker ENGINE [PATHS]`.

Each line of input is `[words, language]` in JSON. Each reply is a line with a number of bytes and
then a packed `Speech`, or a line that starts with `!` and says what went wrong.
"""

import json
import os
import signal
import sys
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

from descant.guide.speech import Speech

# A server keeps its workers between previews, but not their memory all day.
_IDLE_SECONDS = 600


class _Engine(Protocol):
    def speak(self, words: Sequence[str], language: str) -> Speech: ...


def _started(name: str, *paths: str) -> _Engine:
    if name == "piper":
        from descant.guide.engines.piper import Piper

        return Piper(*map(Path, paths))
    if name == "openjtalk":
        from descant.guide.engines.openjtalk import OpenJTalk

        return OpenJTalk()
    from descant.guide.engines.espeak import Espeak

    return Espeak()


def main() -> None:
    # Ctrl+C ends it at once, even inside an engine, so that the parent is not left waiting.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    # No engine multiplies matrices with NumPy, whose threads would spin while the engine loads.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    # Engines print, so the replies get a stream of their own.
    replies = os.fdopen(os.dup(1), "wb")
    os.dup2(2, 1)
    try:
        engine = _started(*sys.argv[1:])
        while request := _next_request():
            data = engine.speak(*json.loads(request)).packed()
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


if __name__ == "__main__":
    main()
