"""What every reader is given."""

from collections.abc import Sequence
from typing import NamedTuple


class InputFile(NamedTuple):
    data: bytes
    # The file's name without its suffix. It is the title, unless the file holds one.
    stem: str
    suffix: str = ""
    # The user's choices. Tracks are names, or numbers from 1.
    encoding: str | None = None
    tracks: Sequence[str] = ()
