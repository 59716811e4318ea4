"""Descant's optional parts, and word to a front end when a feature finds one missing."""

from collections.abc import Callable
from typing import NamedTuple


class Extra(NamedTuple):
    title: str
    # What it brings, as a sentence.
    gives: str


# By their names in pyproject.toml.
EXTRAS = {
    "japanese": Extra(
        "Japanese readings and voice",
        "Descant can suggest the readings of kanji, and sing Japanese clearly.",
    ),
    "sing": Extra("Clearer guide vocal", "The guide vocal can sing its words more clearly."),
    "formats": Extra(
        "More file formats", "Descant can import the files of more editors, such as ACE Studio."
    ),
}


class Missing(NamedTuple):
    extra: str
    # What was asked for could not be done at all.
    is_required: bool = False
    # Its libraries are there, and only the English voice is still to be downloaded.
    is_only_voice: bool = False


# The features lie deep in analyses, threads and readers, whose results are words for the user.
# A front end that can offer an extra adds itself here, and is called in the feature's thread.
watchers: list[Callable[[Missing], None]] = []


def report(missing: Missing) -> None:
    for watcher in watchers:
        watcher(missing)
