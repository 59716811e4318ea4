"""The other ways in which a file could have been imported, for a user to choose among."""

from collections.abc import Sequence
from typing import NamedTuple

from descant.source.encoding import Encoding


class Alternative(NamedTuple):
    """A track, a part or a tune."""

    # What names it among an import's `tracks`.
    key: str
    name: str
    is_taken: bool
    # Not counted for a tune.
    notes: int = 0


class Guess(NamedTuple):
    """An encoding that was guessed, and the text that it was guessed for."""

    encoding: Encoding
    data: bytes


class Alternatives(NamedTuple):
    guess: Guess | None = None
    # Only of a file that has several.
    tunes: Sequence[Alternative] = ()
    tracks: Sequence[Alternative] = ()
    # The language of each, or "" where that is not known.
    translations: Sequence[str] = ()
    # One that the notes fit far better than the file's.
    tempo: float | None = None
