"""Tells apart the remarks that new words outdate, and those that an export has no use for."""

import re
from collections.abc import Container, Iterable
from typing import Self


class OnWords(str):
    """A remark that holds only while a track has the file's own words. With no track, any."""

    track: str

    def __new__(cls, sentence: str, track: str = "") -> Self:
        remark = super().__new__(cls, sentence)
        remark.track = track
        return remark


class OnSongOnly(str):
    """A remark on the song that an import saves, which says nothing of another format."""


def for_an_export(remarks: Iterable[str]) -> list[str]:
    """An import's remarks, where its text is only the way to another file."""
    kept = (each for each in remarks if not isinstance(each, OnSongOnly))
    return [re.sub(r"(^|\. )The text ", r"\1The export ", each) for each in kept]


def still_true(remarks: Iterable[str], keeping_words: Container[str]) -> list[str]:
    """The remarks that hold once all but some tracks have other words."""
    return [at for at in remarks if not isinstance(at, OnWords) or at.track in keeping_words]
