"""The process in which an engine speaks: `python -m descant.guide.engines.worker ENGINE [PATHS]`.

Each request is `[words, language]` in JSON, and each reply is a packed `Speech`.
"""

import json
import sys
from collections.abc import Callable
from pathlib import Path

from descant.host.process import keep_numpy_to_one_thread
from descant.host.programs import answer_requests


def _speaker() -> Callable[[bytes], bytes]:
    name, *paths = sys.argv[1:]
    if name == "piper":
        from descant.guide.engines.piper import Piper

        speak = Piper(*map(Path, paths)).speak
    elif name == "openjtalk":
        from descant.guide.engines.openjtalk import OpenJTalk

        speak = OpenJTalk().speak
    else:
        from descant.guide.engines.espeak import Espeak

        speak = Espeak().speak
    return lambda request: speak(*json.loads(request)).packed()


if __name__ == "__main__":
    keep_numpy_to_one_thread()
    answer_requests(_speaker)
