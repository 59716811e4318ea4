"""Fits `lyrics:` lines to a tune, and writes the result into them as ordinary marks.

`fitting` chooses the underlay. `underlay_words` tells it what the lines hold, and `underlay_marks`
turns its choice into edits.
"""

from collections.abc import Iterator, Mapping, Sequence
from enum import Enum
from itertools import chain, islice
from statistics import fmean
from typing import NamedTuple

from descant.fitting.engine import fit
from descant.fitting.phrases import PairedPhrase
from descant.fitting.syllables import FitSyllable, RowTime, Sharing, Sort, SyllablePlace
from descant.fitting.timing import TimeShift
from descant.fitting.tune import Slur, Tune
from descant.language.parse.syntax import Line
from descant.language.underlay_marks import Sung, bar_lines_missed, edits_for
from descant.language.underlay_words import WordToFit, bar_lines_in, words_to_fit
from descant.score.time import Fraction
from descant.source.text import Edit, Span, apply_edits

# A syllable that is less likely than this to be on its note is in doubt.
_DOUBTFUL = 0.7
# Words of some length whose syllables are on average less likely than this hardly fit.
_UNEASY, _FEWEST_TO_JUDGE = 0.8, 30
# In beats: the singer has stopped.
_REST = Fraction(1, 2)


class LyricRow(NamedTuple):
    # A `lyrics:` line, which is no other row's. Its words need not be split.
    line: Line
    language: str
    opens_stanza: bool = False
    # In seconds.
    start: float | None = None
    end: float | None = None


class FitChoice(Enum):
    """What was guessed. Each value heads a list of places."""

    HELD = "Held over more than one note"
    JOINED = "Sung on the note before"
    CUT = "Given part of the note before"
    SWALLOWED = "Sung with a syllable fewer"
    STRETCHED = "Sung with a syllable more"
    OVER_A_REST = "Going on across a rest"
    UNMARKED = "With a sign taken out"
    DOUBTFUL = "Least sure, and perhaps a note or more early or late"
    SILENT = "Left without words"


class UnderlayGuess(NamedTuple):
    choice: FitChoice
    beat: Fraction
    # The syllable, or its word. Empty for notes without words.
    text: str


class LaidSyllable(NamedTuple):
    """A syllable that is sung, or a `_` or `+` that was kept."""

    # Without hyphens or marks.
    text: str
    # Indexes into the tune: the note that it starts on or shares, and those that hold it.
    notes: range
    # How it shares its first note with the syllable before. None if the note is its own.
    sharing: Sharing | None
    # It is a later syllable of a word in Latin letters.
    goes_on: bool
    chance: float
    # Where its word starts in the text.
    word: Span


class FittedRow(NamedTuple):
    # At the offsets of the row's line. They are in order, and don't overlap.
    edits: Sequence[Edit]
    # What follows `lyrics:` once they are applied.
    text: str
    # Indexes into the tune, slurred notes included.
    notes: range
    # Without those that stood after a `&` already, which keep their places.
    syllables: Sequence[LaidSyllable]


class Underlay(NamedTuple):
    # One for each that was given.
    rows: Sequence[FittedRow]
    # The notes that get no words.
    silences: Sequence[range]
    # In order of time.
    guesses: Sequence[UnderlayGuess]
    # How the rows' times were laid on the tune's. None if there were none, or they fit nowhere.
    shift: TimeShift | None

    @property
    def edits(self) -> list[Edit]:
        return [edit for row in self.rows for edit in row.edits]

    @property
    def hardly_fits(self) -> bool:
        """Whether so much is in doubt that the words may be for another tune, or not be whole."""
        chances = [each.chance for row in self.rows for each in row.syllables]
        return len(chances) >= _FEWEST_TO_JUDGE and fmean(chances) < _UNEASY


def words_of(rows: Sequence[LyricRow]) -> list[list[WordToFit]]:
    """The words of each row."""
    bar_lines = bar_lines_in(row.line for row in rows)
    return [
        list(words_to_fit(row.line, row.language, number, row.opens_stanza, bar_lines))
        for number, row in enumerate(rows)
    ]


def fit_lines(rows: Sequence[LyricRow], tune: Tune, *, may_skip: bool = False) -> Underlay:
    """Mark the rows so that they come out even on the tune. Raises FarFromFitting.

    No word is dropped or moved. With `may_skip`, phrases between the rows may go without words.
    """
    return fit_words(rows, words_of(rows), tune, may_skip=may_skip)


def fit_words(
    rows: Sequence[LyricRow],
    words: Sequence[Sequence[WordToFit]],
    tune: Tune,
    *,
    may_skip: bool = False,
    phrases: Sequence[PairedPhrase] = (),
) -> Underlay:
    """As `fit_lines`, given each row's words. Each of `phrases` keeps to its own notes."""
    syllables = [each for row in words for word in row for each in word.syllables]
    found = fit(syllables, tune, _times(rows), may_skip=may_skip, phrases=phrases)

    placements = iter(found.placements)
    edits: dict[Line, list[Edit]] = {row.line: [] for row in rows}
    laid: list[list[LaidSyllable]] = [[] for _ in rows]
    guesses: list[UnderlayGuess] = []
    before = None
    for word in chain.from_iterable(words):
        placed = list(islice(placements, len(word.syllables)))
        sung = _as_sung(word, placed, tune)
        for line, edit in bar_lines_missed(word, sung[0], before, tune):
            edits[line].append(edit)
        edits[word.line] += edits_for(word, sung)
        laid[word.syllables[0].row] += _laid(word, sung)
        guesses += _guesses(word, placed, tune)
        before = sung[-1]

    fitted, notes = [], range(0)
    for row, of_row in zip(rows, laid, strict=True):
        taken = [each.notes for each in of_row] or [range(notes.stop, notes.stop)]
        notes = range(taken[0].start, taken[-1].stop)
        ordered = sorted(edits[row.line], key=lambda edit: edit.span)
        fitted.append(FittedRow(ordered, _body_after(row.line, ordered), notes, of_row))
    guesses += [
        UnderlayGuess(FitChoice.SILENT, tune.notes[at].onset, "")
        for silence in found.silences
        for at in silence
    ]
    return Underlay(fitted, found.silences, sorted(guesses, key=lambda at: at.beat), found.shift)


def _times(rows: Sequence[LyricRow]) -> Mapping[int, RowTime]:
    return {at: RowTime(row.start, row.end) for at, row in enumerate(rows) if row.start is not None}


def _is_left_out(syllable: FitSyllable, placed: SyllablePlace) -> bool:
    return placed.shares and syllable.sharing in (Sharing.SWALLOWED, Sharing.ABSENT)


def _as_sung(word: WordToFit, placements: Sequence[SyllablePlace], tune: Tune) -> list[Sung]:
    """What is written for each syllable of a word. One that is swallowed has nothing."""
    sung: list[Sung] = []
    for syllable, placed in zip(word.syllables, placements, strict=True):
        held = tune.notes[placed.note + 1 : placed.stop]
        holds = sum(note.slur is not Slur.WRITTEN for note in held)
        if placed.shares and syllable.sharing is Sharing.SWALLOWED:
            before = sung[-1]
            longer = before.placed._replace(stop=placed.stop)
            sung[-1] = before._replace(placed=longer, holds=before.holds + holds)
            continue
        takes_a_slur = not placed.shares and tune.notes[placed.note].slur is Slur.WRITTEN
        sharing = syllable.sharing if placed.shares else Sharing.CUT if takes_a_slur else None
        sung.append(Sung(placed, sharing, holds))
    return sung


def _laid(word: WordToFit, sung: Sequence[Sung]) -> Iterator[LaidSyllable]:
    for at, (text, (placed, sharing, _)) in enumerate(
        zip(word.parts(len(sung)), sung, strict=True)
    ):
        if sharing is not Sharing.ABSENT:
            notes = range(placed.note, placed.stop)
            how = sharing if placed.shares else None
            span = word.line.span(word.typed[0])
            yield LaidSyllable(text, notes, how, bool(at) or word.goes_on, placed.chance, span)


def _body_after(line: Line, edits: Sequence[Edit]) -> str:
    start, end = line.body_span
    inside = [Edit(Span(span.start - start, span.end - start), text) for span, text in edits]
    return apply_edits(line.typed[start - line.offset : end - line.offset], inside).strip()


def _guesses(
    word: WordToFit, placements: Sequence[SyllablePlace], tune: Tune
) -> Iterator[UnderlayGuess]:
    notes = tune.notes
    for at, (syllable, placed) in enumerate(zip(word.syllables, placements, strict=True)):
        choices = []
        held = range(placed.note + 1, placed.stop)
        if any(notes[index].slur is Slur.NONE for index in held):
            choices.append(FitChoice.HELD)
        if not placed.shares:
            if syllable.is_faint and len(word.typed) < len(placements):
                choices.append(FitChoice.STRETCHED)
            if notes[placed.note].slur is Slur.WRITTEN:
                choices.append(FitChoice.CUT)
        elif syllable.sharing is not Sharing.SWALLOWED or len(word.typed) == len(placements):
            choices.append(_ON_A_SHARED_NOTE[syllable.sharing])
        goes_on = (at or word.goes_on or syllable.sort is Sort.SIGN) and not placed.shares
        joints = range(max(placed.note + (not goes_on), 1), placed.stop)
        if any(notes[index].onset - notes[index - 1].end >= _REST for index in joints):
            choices.append(FitChoice.OVER_A_REST)
        if placed.chance < _DOUBTFUL and not _is_left_out(syllable, placed):
            choices.append(FitChoice.DOUBTFUL)
        beat = notes[max(placed.note, 0)].onset
        yield from (UnderlayGuess(choice, beat, word.text) for choice in choices)


_ON_A_SHARED_NOTE = {
    Sharing.CUT: FitChoice.CUT,
    Sharing.JOINED: FitChoice.JOINED,
    Sharing.SWALLOWED: FitChoice.SWALLOWED,
    Sharing.ABSENT: FitChoice.UNMARKED,
}
