"""Finds the notes that a word's `[…]` and `{…}` are for, and gives them its options."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from descant.language.notes import LaidNote
from descant.language.option_values import note_options
from descant.language.parse import syntax
from descant.language.parse.syntax import Line, WordMarks
from descant.language.unfold.words.whole_words import words_among
from descant.language.word_marks import report_bad_marks
from descant.score.options import NO_OPTIONS
from descant.source.diagnostics import Report


class PlacedMarks(NamedTuple):
    """A syllable's marks, with the index of its note and the line that they are on."""

    note: int
    line: Line
    marks: WordMarks
    # An exception has since made another word of the one that they were written for.
    is_reworded: bool


class MarkedWord(NamedTuple):
    """A word with marks on some of its syllables. The ranges are of its notes' indexes."""

    word: range
    # The word, and before it any kana or characters that run into it with no space between.
    row: range
    marked: Sequence[PlacedMarks]


def marked_words(notes: Sequence[LaidNote]) -> Iterator[MarkedWord]:
    return (word for word in words_in_rows(notes) if word.marked)


def words_in_rows(notes: Sequence[LaidNote]) -> Iterator[MarkedWord]:
    """Every word, with or without marks."""
    row_start, last = 0, None
    for word in words_among(notes):
        if last is None or not _runs_into(last, notes[word.start]):
            row_start = word.start
        marked = _marks_in(notes, word)
        yield MarkedWord(word, range(row_start, word.stop), marked)
        runs_on = not marked and _is_unspaced(notes[word.start])
        last = next(notes[at] for at in reversed(word) if notes[at].syllable) if runs_on else None


def _marks_in(notes: Sequence[LaidNote], word: range) -> list[PlacedMarks]:
    written = [
        (index, note.words, note.syllable.marks)
        for index in word
        if (note := notes[index]).syllable and note.words
    ]
    exceptions = {line for _, line, _ in written if type(line.statement) is syntax.Except}
    return [
        PlacedMarks(index, line, marks, not exceptions <= {line})
        for index, line, marks in written
        if marks
    ]


def _is_unspaced(note: LaidNote) -> bool:
    return note.syllable is not None and note.syllable.is_unspaced


def _runs_into(before: LaidNote, note: LaidNote) -> bool:
    """Whether a mora or a character is written right against the syllable before it."""
    line = note.words
    if not (_is_unspaced(note) and line and line is before.words):
        return False
    assert before.syllable
    assert note.syllable
    start, end = before.syllable.end, note.syllable.start
    return start <= end and not line.plain.text[start:end].strip("&)")


def with_word_options(notes: Sequence[LaidNote], report: Report) -> list[LaidNote]:
    """A voice's notes with their words' options, which outrank their own but not an exception's.

    An ornament goes to the word's first note or its last, as it does in a group.
    """
    result = list(notes)
    for _, row, marked in marked_words(notes):
        options = NO_OPTIONS
        for _, line, marks, is_reworded in marked:
            report_bad_marks(line, marks, report)
            if marks.options:
                own = note_options(line, marks.options, report).without(["phonemes"])
                lapsed = ["language"] if is_reworded else []
                options = own.without(lapsed).over(options)
        for index in row if options != NO_OPTIONS else ():
            share = options.shared(is_first=index == row[0], is_last=index == row[-1])
            note = result[index] = notes[index].clone()
            excepted = note.sources.excepted if note.sources else NO_OPTIONS
            note.options = excepted.over(share.over(note.options))
    return result
