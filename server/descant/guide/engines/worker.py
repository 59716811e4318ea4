"""The process in which an engine speaks: `python -m descant.guide.engines.worker ENGINE [PATHS]`.

Each request is `[words, language]` in JSON, and each reply is a packed `Speech`.
"""

import json
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Protocol

from descant.guide.speech import Speech
from descant.host.process import keep_numpy_to_one_thread
from descant.host.programs import answer_requests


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


def _speaker() -> Callable[[bytes], bytes]:
    engine = _started(*sys.argv[1:])
    return lambda request: engine.speak(*json.loads(request)).packed()


if __name__ == "__main__":
    keep_numpy_to_one_thread()
    answer_requests(_speaker)
