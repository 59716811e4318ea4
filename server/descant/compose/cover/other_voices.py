"""Passes one voice's new words on to those that sing with it."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

from descant.compose.cover.melody import is_wordless
from descant.compose.cover.rows import SheetRow
from descant.edit.rewording.places import NewWords, WordPlace
from descant.edit.word_pieces import WordPiece, pieces_of_row
from descant.score.time import Fraction
from descant.source.grouping import grouped

# The share of a voice's syllables that start with the lead's, if it sings with the lead.
_TOGETHER = 0.6
_ONSET = attrgetter("onset")


class PlacedRow(NamedTuple):
    row: SheetRow
    # The places that take a piece of it.
    places: Sequence[WordPlace]


def passed_on(
    rows: Sequence[PlacedRow],
    new: NewWords,
    voice: Sequence[WordPlace],
    refit: Callable[[SheetRow, Sequence[WordPlace]], NewWords],
    *,
    takes_default: bool,
) -> dict[WordPlace, WordPiece]:
    """The new words of another voice: where it had the lead's, or had none and has its rhythm.

    `refit` fits a row to other notes. With `takes_default`, a voice on `la` takes the words even
    where the lead had some.
    """
    own = [at for at in voice if at not in new and not at.has_models_words and not at.is_breath]
    led = grouped((place for row in rows for place in row.places), lambda place: place.turn)
    passed: dict[WordPlace, WordPiece] = {}
    had_the_same = set()
    for turn, here in grouped((at for at in own if at.is_sung), lambda at: at.turn).items():
        theirs: Sequence[WordPlace] = led.get(turn, [])
        if _letters(here) and _letters(here) == _letters(theirs):
            had_the_same.add(turn)
            if _words(here) == _words(theirs):
                passed |= zip(here, map(new.__getitem__, theirs), strict=True)
    for (row, theirs), following in zip(rows, [*rows[1:], None], strict=True):
        end = min(theirs[-1].end, following.places[0].onset) if following else theirs[-1].end
        during = own[
            bisect_left(own, theirs[0].onset, key=_ONSET) : bisect_left(own, end, key=_ONSET)
        ]
        sung = [place for place in during if place.is_sung]
        if not sung or not passed.keys().isdisjoint(sung):
            continue
        by_onset = {place.onset: place for place in theirs}
        if sung[0].turn in had_the_same or _sings_with(
            sung, by_onset, takes_default or is_wordless(theirs)
        ):
            found: NewWords = dict(_in_one_rhythm(sung, theirs, new))
            has_room = len(sung) >= _TOGETHER * sum(not new[at].holds_vowel for at in theirs)
            passed |= found or (refit(row, during) if has_room else {})
    return passed


def _letters(places: Sequence[WordPlace]) -> str:
    return "".join(place.letters for place in places)


def _words(places: Sequence[WordPlace]) -> list[str]:
    return [place.piece.word if place.piece else "" for place in places]


def _sings_with(
    places: Sequence[WordPlace], theirs: dict[Fraction, WordPlace], may_lack_words: bool
) -> bool:
    if is_wordless(places):
        together = sum(place.onset in theirs for place in places)
        return may_lack_words and together >= _TOGETHER * len(places)
    worded = [place for place in places if place.letters]
    same = sum(at.onset in theirs and theirs[at.onset].letters == at.letters for at in worded)
    return same >= _TOGETHER * len(worded)


def _in_one_rhythm(
    places: Sequence[WordPlace], theirs: Sequence[WordPlace], new: NewWords
) -> Iterator[tuple[WordPlace, WordPiece]]:
    """The pieces on the same beats, if the places miss no syllable between their first and last."""
    ours = {place.onset: place for place in places}
    first = bisect_left(theirs, places[0].onset, key=_ONSET)
    met = [at for at in theirs[first:] if at.onset <= places[-1].onset]
    missed = [at for at in met if at.onset not in ours and not new[at].holds_vowel]
    pieces = {at.onset: new[at] for at in met if at.onset in ours}
    if missed or places[0].onset not in pieces or len(pieces) < _TOGETHER * len(places):
        return
    [hold] = pieces_of_row("_")
    row = [pieces.get(at.onset) or hold._replace(opens_line=False) for at in places]
    for at in range(len(row) - 1):
        if places[at + 1].onset not in pieces and not row[at].typed.endswith(" "):
            row[at] = row[at]._replace(typed=f"{row[at].word} ")
    # A voice that comes in on a held vowel sings its syllable, and one that leaves ends its word.
    before = [new[at] for at in theirs[: first + 1] if new[at].letters]
    opening = row[0] if row[0].letters or not before else _alone(before[-1], before[-1].word)
    row[0] = opening._replace(opens_line=True)
    last = max(at for at, piece in enumerate(row) if piece.letters or not at)
    if row[last].syllables[-1].joins_next:
        row[last] = _alone(row[last], row[last].word.rstrip("-"))
    yield from zip(places, row, strict=True)


def _alone(piece: WordPiece, word: str) -> WordPiece:
    [alone] = pieces_of_row(word)
    return alone._replace(opens_line=piece.opens_line, language=piece.language)
