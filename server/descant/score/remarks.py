"""Tells the remarks on a file's words from those on its music, as new words outdate the first."""

from collections.abc import Container, Iterable
from typing import Self


class OnWords(str):
    """A remark that holds only while a track has the file's own words. With no track, any."""

    track: str

    def __new__(cls, sentence: str, track: str = "") -> Self:
        remark = super().__new__(cls, sentence)
        remark.track = track
        return remark


def still_true(remarks: Iterable[str], keeping_words: Container[str]) -> list[str]:
    """The remarks that hold once all but some tracks have other words."""
    return [at for at in remarks if not isinstance(at, OnWords) or at.track in keeping_words]
