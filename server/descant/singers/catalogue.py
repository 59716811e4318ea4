"""The real singers, and what is known of each. A wrong name gives a placeholder tone.

A row of `singers.json` leaves out what no source says. Its `seen` is a key of `EVIDENCE`, and its
`sources` are explained at the top of the file. `aliases` stand for its name. `spellings` are the
names that other sources give the product: any may be the exact one, so each is written as it is.
`backend` follows from the kind of product where no project shows it, and `voice`, which picks one
of `ranges`, is model-labelled from the source's description.
"""

import json
import math
import unicodedata
from collections.abc import Iterable, Sequence
from functools import cache
from typing import Any, NamedTuple

from descant.host.installed import data_text
from descant.source.text import letters_key

STANDARD_BACKEND, AI_BACKEND, STUDIO_2_BACKEND = "SVR2Standard", "SVR2AI", "SVR3"
_STUDIO_OF_BACKEND = {STANDARD_BACKEND: 1, AI_BACKEND: 1, STUDIO_2_BACKEND: 2}
# How well a name is known, from the best.
EVIDENCE = {
    "project": "seen in a project that Studio saved",
    "program": "as another program writes or reads it in projects",
    "product": "a product's name, not seen in a project",
    "machine": "found on this machine",
    "configuration": "from your configuration",
}
_MOST_NEAR_NAMES = 3
_LONGEST_NAME = 100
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
    # MIDI numbers, generous for the type of voice, if that is known.
    range: tuple[int, int] | None = None
    # Where the maker says that it sings best, such as `E3-G5`.
    advertised_range: str = ""
    # The vocal modes that are known. It may have more.
    modes: tuple[str, ...] = ()
    # A key of `EVIDENCE`, or nothing for a name that is not known.
    seen: str = ""
    sources: tuple[str, ...] = ()
    # Whether `language` is only the one that it was asked to sing.
    is_language_assumed: bool = False

    @property
    def is_known(self) -> bool:
        return bool(self.seen)

    @property
    def studio(self) -> int | None:
        """The Studio that it was made for, 1 or 2, if that is known."""
        return _STUDIO_OF_BACKEND.get(self.backend)

    @property
    def is_lite(self) -> bool:
        return self.name.lower().endswith("lite)")

    @property
    def is_standard(self) -> bool:
        """Whether it is made of samples, and is no AI voice."""
        return self.backend == STANDARD_BACKEND

    def sings(self, language: str) -> bool:
        """Whether the singer can sing a language. Only full AI voices sing other than their own."""
        return language == self.language or not (self.is_lite or self.is_standard)


def is_usable_name(name: str) -> bool:
    """Whether a text could name a singer or a mode: it is short, and all of it can be shown."""
    is_shown = not any(unicodedata.category(each) in ("Cc", "Cs") for each in name)
    return is_shown and len(name) <= _LONGEST_NAME and bool(singer_key(name))


def singer_key(name: str) -> str:
    """What is left of a name without its case, width, spaces and punctuation."""
    return letters_key(unicodedata.normalize("NFKC", name))


@cache
def _data() -> Any:
    return json.loads(data_text("singers/singers.json"))


@cache
def _rows() -> dict[str, Any]:
    """The rows by each name that is written into projects."""
    rows = _data()["singers"]
    return {name: row for row in rows for name in (row["name"], *row.get("spellings", ()))}


@cache
def _names_by_key() -> dict[str, str]:
    names = {singer_key(name): name for name in _rows()}
    for row in _data()["singers"]:
        names |= dict.fromkeys(map(singer_key, row.get("aliases", ())), row["name"])
    return names


@cache
def _singer(name: str) -> Singer:
    row = _rows()[name]
    compass = _data()["ranges"].get(row.get("voice"))
    return Singer(
        name,
        row.get("language", ""),
        row.get("backend", ""),
        row.get("version", UNKNOWN_VERSION),
        tuple(compass) if compass else None,
        row.get("advertised", ""),
        tuple(row.get("modes", ())),
        row["seen"] if name == row["name"] else "product",
        tuple(_data()["sources"][source] for source in row["sources"]),
    )


def singers() -> list[Singer]:
    """The catalogue. A singer whose own language is not known has none."""
    return [_singer(row["name"]) for row in _data()["singers"]]


def type_of_voice(compass: tuple[int, int]) -> str:
    """The key of `ranges` that a range is nearest to, such as `low`. Only its own is `choir`."""
    types = _data()["ranges"]
    solo = [name for name, ends in types.items() if name != "choir" or tuple(ends) == compass]
    return str(min(solo, key=lambda name: math.dist(types[name], compass)))


def catalogued(name: str) -> Singer | None:
    """The catalogue's singer of exactly that name."""
    return _singer(name) if name in _rows() else None


def singer_named(name: str, language: str, own: Sequence[Singer] = ()) -> Singer:
    """The singer that a name stands for: one of the user's `own`, else one of the catalogue.

    Any other is taken to have that exact name. One of no known language is taken to sing this one.
    """
    singer = _among(own, name)
    if singer is None:
        exact = name if name in _rows() else _names_by_key().get(singer_key(name))
        singer = (_among(own, exact) or _singer(exact)) if exact else Singer(name, "")
    if singer.language:
        return singer
    return singer._replace(language=language, is_language_assumed=True)


def _among(own: Iterable[Singer], name: str) -> Singer | None:
    return next((each for each in own if singer_key(each.name) == singer_key(name)), None)


def nearest_names(name: str, own: Sequence[Singer] = ()) -> list[str]:
    """The few known names that one may be meant for, the likeliest first."""
    from difflib import SequenceMatcher

    typed = singer_key(name)
    if not 0 < len(typed) <= _LONGEST_NAME:
        return []
    names = _names_by_key() | {singer_key(each.name): each.name for each in own}
    matcher, likeness = SequenceMatcher(b=typed), {}
    for key in names:
        matcher.set_seq1(key)
        # `Rikka` and `Kevin AI` are far from their names by letters, but plain to a reader.
        shorter, longer = sorted((typed, key), key=len)
        is_part = len(shorter) >= 4 and shorter in longer
        if is_part or (matcher.quick_ratio() >= 0.7 and matcher.ratio() >= 0.7):
            likeness[key] = matcher.ratio() + (0.2 if is_part else 0)
    ranked = sorted(likeness, key=lambda key: -likeness[key])
    return list(dict.fromkeys(names[key] for key in ranked))[:_MOST_NEAR_NAMES]
