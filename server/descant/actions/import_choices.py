"""What a user can choose among for an import, for a front end that shows lists."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from descant.actions.import_song import tempo_for
from descant.actions.read import SongInput, alternatives_in, is_project, read_project
from descant.score.alternatives import Alternatives, Guess
from descant.source.display import printable
from descant.source.encoding import Encoding, is_valid
from descant.svp.importing import music_in

# Each codec, and the words that are usually saved in it.
_LANGUAGES = {
    "cp932": "Japanese",
    "euc_jp": "Japanese",
    "gbk": "Simplified Chinese",
    "cp950": "Traditional Chinese",
    "cp949": "Korean",
    "cp1252": "Western European",
    "cp1250": "Central European",
    "cp1251": "Cyrillic",
    "koi8-r": "Russian",
    "cp1253": "Greek",
    "cp1254": "Turkish",
    "cp1255": "Hebrew",
    "cp1257": "Baltic",
    "cp874": "Thai",
}
_SAMPLE_CHARACTERS = 48


class Reading(NamedTuple):
    """Some of a file's words, as one encoding gives them."""

    encoding: Encoding
    language: str
    words: str


def alternatives_of(given: SongInput, song: Path) -> Alternatives:
    if is_project(given.path):
        return Alternatives(tempo=tempo_for(music_in(read_project(given.path), given.path.stem)))
    return alternatives_in(given, song)


def track_keys(tune: str | None, tracks: Sequence[str], translation: int) -> list[str]:
    """A tune, its tracks and a translation, counted from 1, as a `SongInput` names them all."""
    return [
        *([tune] if tune else []),
        *tracks,
        *([f"translation {translation}"] if translation else []),
    ]


def readings(guess: Guess) -> list[Reading]:
    """The words in each encoding that they could be in, the likeliest first."""
    possible = [codec for codec in _LANGUAGES if is_valid(guess.data, codec)]
    return [
        Reading(Encoding(codec), _LANGUAGES.get(codec, ""), _sample(guess.data, codec))
        for codec in dict.fromkeys([guess.encoding.codec, *guess.encoding.rivals, *possible])
    ]


def _sample(data: bytes, codec: str) -> str:
    """The first words that are not plain ASCII, since only those tell encodings apart."""
    runs = re.split(r"[\x00-@\[-`{-\x7f]+", data.decode(codec, "replace"))
    words = " ".join(run for run in runs if not run.isascii())
    return printable(words[:_SAMPLE_CHARACTERS])
