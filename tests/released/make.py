"""Makes a release's folder beside this script, by running that release's own code.

    git worktree add ../release TAG
    python tests/released/make.py ../release TAG

The tests here hold the current code to every such folder. Add one for each release, and leave the
older ones as they are: they stand for what users have. Python needs the release's dependencies.

| In a release's folder | Holds |
|---|---|
| `interface.json` | Commands, MCP tools, LSP requests, diagnostic codes and the Python API |
| `expected.json` | What the release made of each of the folders below |
| `songs/` | Songs in each encoding |
| `histories/` | A song, its project and their records, for each kind of history |
| `backups/`, `outputs/` | Backups; exports and a band, with their records |
| `configuration/` | A configuration with a user's style and a SoundFont |
"""

import argparse
import json
import os
import shutil
import sys
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory

HERE = Path(__file__).resolve().parent
_WIDTH = 100


def readable(value, indent="", taken=0):
    """JSON with whatever fits on one line, and long lists of notes or names filled like prose."""
    flat = json.dumps(value, ensure_ascii=False)
    if not isinstance(value, dict | list) or len(indent) + taken + len(flat) < _WIDTH:
        return flat
    inner = indent + " "
    if isinstance(value, dict):
        rows = [
            f"{json.dumps(key)}: {readable(item, inner, len(key) + 4)}"
            for key, item in value.items()
        ]
    elif all(isinstance(item, str) for item in value):
        rows = []
        for item in map(readable, value):
            fits = rows and len(inner + rows[-1] + item) + 2 < _WIDTH
            rows.append(f"{rows.pop()}, {item}" if fits else item)
    else:
        rows = [readable(item, inner) for item in value]
    body = ",\n".join(inner + row for row in rows)
    return f"{flat[0]}\n{body}\n{indent}{flat[-1]}"


def make(checkout, target):
    # These imports wait until the path leads to the release, and not to the installed Descant.
    sys.path[:1] = [str(checkout / "server"), str(HERE.parent)]
    import descant
    from released import interface, stored

    assert Path(descant.__file__).is_relative_to(checkout), descant.__file__
    with TemporaryDirectory() as scratch, chdir(scratch):
        os.environ["DESCANT_CONFIG"] = str(Path("config.toml").absolute())
        os.environ["DESCANT_CACHE"] = str(Path("cache").absolute())
        with stored.inside("calls"):
            listing = interface.listing()
        with stored.inside("release"):
            expected = stored.store_all(checkout)
            for name, data in {"interface.json": listing, "expected.json": expected}.items():
                Path(name).write_bytes(f"{readable(data)}\n".encode())
        shutil.copytree("release", target)


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("checkout", type=Path, help="the release's source")
    parser.add_argument("name", help="the folder to make: the release's tag or commit")
    options = parser.parse_args()
    checkout, target = options.checkout.resolve(), HERE / options.name
    if not (checkout / "server" / "descant").is_dir():
        parser.error(f"{checkout} is not a checkout of Descant")
    if target.exists():
        parser.error(f"{target} exists. To make it again, remove it first")
    make(checkout, target)


if __name__ == "__main__":
    main()
