"""Passes one voice's new words on to those that sing with it."""

from bisect import bisect_left
from collections.abc import Callable, Iterable, Iterator, Sequence
from operator import attrgetter
from typing import NamedTuple

from descant.compose.cover.melody import is_wordless
from descant.compose.cover.rows import SheetRow
from descant.compose.cover.shared_words import LeadsWords, SharedWords
from descant.edit.rewording.places import NewWords, WordPlace
from descant.edit.word_pieces import WordPiece, as_a_line, pieces_of_row, words_of_pieces
from descant.score.time import Fraction
from descant.source.grouping import grouped, rows_outside

# The share of a voice's syllables that start with the lead's, if it sings with the lead.
_TOGETHER = 0.6
# A voice that joins in may have one note in so many cut, to sing all the words.
_NOTES_FOR_A_CUT = 3
_MOST_TRIED = 4
_ONSET = attrgetter("onset")


class PlacedRow(NamedTuple):
    row: SheetRow
    # The places that take a piece of it.
    places: Sequence[WordPlace]


# Fits a row to other notes, or gives nothing.
Refit = Callable[[SheetRow, Sequence[WordPlace]], NewWords]


def part_of(row: SheetRow, pieces: Sequence[WordPiece]) -> SheetRow:
    """Some of a row, with no times and without the cuts that it had."""
    untimed = row.line._replace(start=None, end=None)
    return row._replace(line=untimed, text=as_a_line(pieces).replace("&", ""))


def passed_on(
    rows: Sequence[PlacedRow],
    old: LeadsWords,
    new: NewWords,
    voice: Sequence[WordPlace],
    refit: Refit,
    *,
    takes_default: bool,
) -> dict[WordPlace, WordPiece]:
    """The new words of another voice: where it had the lead's, or had none and has its rhythm.

    With `takes_default`, a voice on `la` takes the words even where the lead had some.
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
    for stretch in rows_outside(own, set(passed)):
        for shared in old.shared_by([at for at in stretch if not at.is_left_out]):
            passed |= _for_shared(shared, rows[shared.row], new, refit)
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


def _for_shared(shared: SharedWords, placed: PlacedRow, new: NewWords, refit: Refit) -> NewWords:
    """The whole words that the lead now has where it had a voice's old ones."""
    row, every = placed
    sung = [place for place in shared.places if place.is_sung]
    first, stop = every.index(shared.first), every.index(shared.last) + 1
    words = words_of_pieces([new[place] for place in every])
    met = [word for word in words if word.start < stop and first < word.stop]
    if not sung or not met:
        return {}
    theirs = every[met[0].start : met[-1].stop]
    if len(theirs) == stop - first:
        found = dict(_in_one_rhythm(sung, theirs, new))
        if found and _spelled(found.values()) == _spelled(map(new.__getitem__, theirs)):
            return found
        if _words(sung) == _words(theirs):
            found = dict(zip(sung, map(new.__getitem__, theirs), strict=True))
            return found | {sung[0]: found[sung[0]]._replace(opens_line=True)}

    def strain(part: Sequence[range]) -> tuple[int, int]:
        """The syllables for which the voice has no note, and how far its edges are out."""
        start, end = part[0].start, part[-1].stop
        extra = _syllables(every[start:end], new) - len(sung)
        return max(extra - len(sung) // _NOTES_FOR_A_CUT, 0), abs(start - first) + abs(end - stop)

    parts = [met[at:end] for at in range(len(met)) for end in range(at + 1, len(met) + 1)]
    for part in sorted(parts, key=strain)[:_MOST_TRIED]:
        pieces = [new[place] for place in every[part[0].start : part[-1].stop]]
        if fitted := refit(part_of(row, pieces), shared.places):
            return fitted
    return _crowded([new[place] for place in theirs], sung)


def _syllables(places: Sequence[WordPlace], new: NewWords) -> int:
    return sum(len(new[at].syllables) for at in places if not new[at].holds_vowel)


def _spelled(pieces: Iterable[WordPiece]) -> str:
    return "".join(piece.letters for piece in pieces)


def _crowded(pieces: Sequence[WordPiece], places: Sequence[WordPlace]) -> NewWords:
    """Words for notes that the fit refuses: held to their end, or else just the last word."""
    said = [piece for piece in pieces if not piece.holds_vowel]
    if not said:
        return {}
    if len(said) > len(places):
        last = said[words_of_pieces(said)[-1].start :]
        whole = pieces_of_row(as_a_line(last).replace("&", "").replace("-", ""))
        said = last if len(last) <= len(places) else whole[: len(places)]
    text = as_a_line(said) + " _" * (len(places) - len(said))
    row = [piece._replace(language=pieces[0].language) for piece in pieces_of_row(text)]
    return dict(zip(places, row, strict=True)) if len(row) == len(places) else {}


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
        if places[at + 1].onset in pieces:
            continue
        if row[at].typed.endswith("-"):
            row[at + 1] = row[at + 1]._replace(typed="_-")
        elif not row[at].typed.endswith(" "):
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
