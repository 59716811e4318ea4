"""The table of independent readers, and a cache of what they have read."""

import hashlib
import pickle
from functools import cache
from pathlib import Path
from pkgutil import resolve_name

from import_checks.expected import Reading

# As `module:function` in this package. It takes a file's bytes, and returns a `Reading`, or None
# if the file is not in its format.
READERS = {
    **dict.fromkeys((".mid", ".midi", ".kar", ".rmi"), "midi_singers:read"),
    ".ust": "utau_singers:read_ust",
    ".ustx": "utau_singers:read_ustx",
    ".abc": "abc_played:read",
    ".musicxml": "musicxml_singers:read",
    ".mxl": "musicxml_singers:read",
    ".txt": "ultrastar_timed:read",
    ".xml": "musicxml_singers:read",
}


def reading_of(path: Path, folder: Path) -> Reading | None:
    """Read a file, or recall it from `folder` if neither it nor its reader has changed."""
    reader, data = READERS[path.suffix.lower()], path.read_bytes()
    kept = folder / hashlib.sha256(_source_of(reader) + data).hexdigest()
    if kept.exists():
        return pickle.loads(kept.read_bytes())
    reading = resolve_name(f"{__package__}.{reader}")(data)
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    kept.write_bytes(pickle.dumps(reading))
    return reading


@cache
def _source_of(reader: str) -> bytes:
    """The code behind a reading: the shared modules, and those named like the reader."""
    here, family = Path(__file__).parent, reader.partition(":")[0].partition("_")[0]
    paths = [here / "expected.py", here / "languages.py", *sorted(here.glob(f"{family}*.py"))]
    return b"".join(path.read_bytes() for path in paths)
