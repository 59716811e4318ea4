"""Notices that an editor opened a song in the wrong encoding, while its file is still whole."""

import re
from functools import lru_cache
from pathlib import Path

from descant.host import files
from descant.source import limits
from descant.source.diagnostics import DescantError
from descant.source.encoding import Decoded, Encoding, encoding_of

# What other encodings' bytes become when they are read as UTF-8, or as Latin-1.
_GARBLED = re.compile("[\ufffd\x80-\x9f]|[\xa1-\xff]{4}")
_BEYOND_ASCII = re.compile(r"[^\x00-\x7f]+")
_MOST_COMPARED = 20


def encoding_to_reopen_in(text: str, path: Path) -> Encoding | None:
    """The file's encoding, if an editor's `text` is garbled only for being read in another."""
    if text.isascii() or not _GARBLED.search(text):
        return None
    try:
        stored, encoding = _read_properly(files.read(path, limits.MAX_TEXT_BYTES))
    except (DescantError, UnicodeDecodeError):
        return None
    runs = set(_BEYOND_ASCII.findall(stored)[:_MOST_COMPARED])
    is_shown = not runs.isdisjoint(_BEYOND_ASCII.findall(text))
    return encoding if runs and not is_shown and "\ufffd" not in stored else None


@lru_cache(1)
def _read_properly(data: bytes) -> Decoded:
    encoding = encoding_of(data)
    return Decoded(data.removeprefix(encoding.mark).decode(encoding.codec), encoding)
