"""The releases that have a folder here."""

import json
from functools import cache
from pathlib import Path

RELEASES = sorted(path.parent for path in Path(__file__).parent.glob("*/interface.json"))
# Without one, every test here would be skipped in silence.
assert RELEASES


@cache
def read(release, name):
    return json.loads((release / f"{name}.json").read_bytes())
