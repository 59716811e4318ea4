"""The singers whose exact names are known. A wrong name gives a placeholder tone."""

import json
import unicodedata
from functools import cache
from typing import Any, NamedTuple

from descant.host.installed import data_text
from descant.source.text import letters_key
from descant.source.wording import closest

UNKNOWN_VERSION = "-2"
# Where a tune sits well, which is narrower than where a warning starts.
COMFORTABLE_RANGES = {
    "Kasane Teto": (57, 76),
    "soprano": (60, 81),
    "mezzo-soprano": (57, 77),
    "alto": (53, 74),
    "tenor": (48, 69),
    "baritone": (45, 65),
    "bass": (40, 62),
}


class Singer(NamedTuple):
    name: str
    # The singer's own language, which need not be the one that is sung.
    language: str
    backend: str = ""
    version: str = UNKNOWN_VERSION
    # MIDI numbers, generous for the type of voice. None for a singer not in the catalogue.
    range: tuple[int, int] | None = None

    @property
    def is_known(self) -> bool:
        return self.range is not None

    @property
    def is_lite(self) -> bool:
        return self.name.lower().endswith("lite)")

    def sings(self, language: str) -> bool:
        """Whether the singer can sing a language. Only full AI voices sing other than their own."""
        bound = self.is_lite or self.backend == "SVR2Standard"
        return language == self.language or not bound


def _key(name: str) -> str:
    return letters_key(unicodedata.normalize("NFKC", name))


@cache
def _data() -> Any:
    return json.loads(data_text("singers/singers.json"))


@cache
def _by_name() -> dict[str, Singer]:
    found: dict[str, Singer] = {}
    for row in _data()["singers"]:
        low, high = _data()["ranges"][row["voice"]]
        singer = Singer(row["name"], row["language"], row["backend"], row["version"], (low, high))
        found |= dict.fromkeys(map(_key, (singer.name, *row.get("aliases", ()))), singer)
    return found


def singers() -> list[Singer]:
    return list(dict.fromkeys(_by_name().values()))


def singer_named(name: str, language: str) -> Singer:
    """The catalogue's singer, or else one of that exact name, taken to sing the language."""
    return _by_name().get(_key(name)) or Singer(name, language)


def nearest_name(name: str) -> str | None:
    key = closest(_key(name), _by_name())
    return _by_name()[key].name if key else None
