"""Answers questions about the words among one voice's laid notes."""

from collections.abc import Iterator, Sequence

from descant.language.notes import LaidNote
from descant.language.parse.bar_ranges import BarRange
from descant.language.parse.syntax import Line, WordMarks
from descant.language.unfold.pronunciation.marked_words import (
    marked_words,
    with_word_options,
    words_in_rows,
)
from descant.language.unfold.pronunciation.own_words import without_lapsed_options
from descant.language.unfold.ranges.next_pickup import pickup_in
from descant.language.unfold.words.whole_words import words_among
from descant.score.time import Bars
from descant.source.diagnostics import Report


def notes_of_words(notes: Sequence[LaidNote]) -> list[range]:
    """The indexes of each word's notes."""
    return list(words_among(notes))


def reach_of_words(notes: Sequence[LaidNote]) -> Iterator[tuple[range, range]]:
    """The indexes of each word's notes, and of those that a `{…}` after it would be for."""
    return ((each.word, each.row) for each in words_in_rows(notes))


def stray_pickup(notes: Sequence[LaidNote], stated: BarRange, bars: Bars) -> Sequence[LaidNote]:
    """The last notes of a range of whole bars, if they only open a phrase that goes on after it."""
    pickup = pickup_in(notes, stated, bars)
    return notes[pickup] if pickup else ()


def marks_of_words(notes: Sequence[LaidNote]) -> Iterator[tuple[range, Line, WordMarks]]:
    """Each `[…]` and `{…}` after a syllable, with the indexes of its notes, and its line."""
    for word in marked_words(notes):
        yield from ((word.row, each.line, each.marks) for each in word.marked)


def with_options_as_sung(notes: Sequence[LaidNote]) -> list[LaidNote]:
    """The notes with their words' options, and without those written for other words."""
    return with_word_options(without_lapsed_options(notes), Report())
