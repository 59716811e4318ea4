"""Packs a review's rolls and sound for the player that a chat client shows.

A reply can't carry megabytes, and the server remembers nothing, so they wait in the user's cache in
pieces, named by their digest. An old message in a chat thus plays its own take, whatever has become
of the song since, and the player can ask for nothing but what a review put there.
"""

import gzip
import json
from collections.abc import Sequence
from typing import NamedTuple

from descant.actions.preview.excerpt import Excerpt, Preview
from descant.actions.preview.picture import narrower_pictures
from descant.host.cache import Cache, entry_name
from descant.host.roots import Roots
from descant.pictures.page import roll_for_a_page
from descant.pictures.shapes import Picture
from descant.source.diagnostics import DescantError

# As base64 it is 96,000 characters, and some clients refuse a result of 150,000.
_PIECE_BYTES = 72_000
_CACHE_BYTES = 200 * 2**20


class Kept(NamedTuple):
    name: str
    pieces: int


def packed_rolls(preview: Preview, excerpt: Excerpt, opening: Picture) -> bytes:
    """An excerpt's roll at each width, as gzipped JSON. Past a picture's limits, its `opening`."""
    try:
        pictures = narrower_pictures(preview, excerpt)
    except DescantError:
        pictures = [opening]
    rolls = [
        roll_for_a_page(each) | {"bars": [each.bars.start + 1, each.bars.stop]} for each in pictures
    ]
    return gzip.compress(json.dumps(rolls, separators=(",", ":")).encode(), 6, mtime=0)


class PlayerCache:
    """What was kept for players. A server finds only what one with the same roots kept."""

    def __init__(self, roots: Roots) -> None:
        self._cache = Cache("players", _CACHE_BYTES)
        self._folders: Sequence[str] = sorted(map(str, roots.folders))

    def keep(self, data: bytes) -> Kept:
        name, starts = entry_name(data), range(0, len(data), _PIECE_BYTES)
        for number, start in enumerate(starts):
            self._cache.put(self._key(f"{name}/{number}"), data[start : start + _PIECE_BYTES])
        return Kept(name, len(starts))

    def piece(self, address: str) -> bytes | None:
        """The piece at `NAME/NUMBER`, counted from 0, if it is still kept."""
        return self._cache.get(self._key(address))

    def _key(self, address: str) -> bytes:
        return json.dumps([self._folders, address]).encode()
