"""Finds the words with which every verse ends, and makes them a chorus of their own."""

import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from descant.lyrics.languages import section_pattern
from descant.notate.openings import Openings
from descant.notate.phrases import Phrasing
from descant.notate.repeats import NO_WORD
from descant.notate.section_names import CHORUS, VERSE, FoundSection, piece_name
from descant.source.grouping import grouped

# In bars, for a verse and for its refrain.
_SHORTEST = 4
# A refrain of fewer bars and fewer words than these is only a verse's last line.
_SURELY_LONG = 8
_FEWEST_WORDS = 12
_OPENING_WORDS = 3
# Shares of the pairs of neighbouring words.
_SAME_WORDS = 0.8
_NEW_WORDS = 0.6
# What a start may cost by a held note or a late entry. One inside a line costs more.
_MOST_HARM = 1.45
_LONGEST_STANZA = 128


class _Stanza(NamedTuple):
    """A verse, and the sung sections after it that the file does not name."""

    sections: list[FoundSection]

    @property
    def first(self) -> int:
        return self.sections[0].first

    @property
    def stop(self) -> int:
        return self.sections[-1].stop


def with_refrains(
    sections: Sequence[FoundSection],
    tune: Phrasing,
    openings: Openings,
    named: Collection[int],
    fixed: Collection[int],
) -> list[FoundSection]:
    """The sections, with a chorus parted from the verses that all end in it, if there is none yet.

    The file names the sections at the `named` bars, and those at the `fixed` bars must stay.
    """
    if any(re.search(section_pattern("chorus"), each.name, re.I) for each in sections):
        return list(sections)
    by_tune = grouped(_stanzas(sections, named), lambda stanza: stanza.sections[0].tune)
    stanzas = max(by_tune.values(), key=len, default=[])
    if len(stanzas) < 2 or not (offset := _refrain_at(stanzas, tune, openings)):
        return list(sections)
    length = min(stanza.stop - stanza.first for stanza in stanzas)
    replaced = {each.first for stanza in stanzas for each in stanza.sections}
    found = [each for each in sections if each.first not in replaced]
    for number, stanza in enumerate(stanzas, 1):
        found += _parted(stanza, number, range(stanza.first + offset, stanza.first + length), fixed)
    openings.open_at([0, *(stanza.first + offset for stanza in stanzas), sections[-1].stop])
    return sorted(found, key=lambda each: each.first)


def _stanzas(sections: Sequence[FoundSection], named: Collection[int]) -> list[_Stanza]:
    stanzas: list[_Stanza] = []
    for section in (each for each in sections if each.tune is not None):
        if re.fullmatch(rf"{VERSE} \d+", section.name):
            stanzas.append(_Stanza([section]))
        elif stanzas and stanzas[-1].stop == section.first and section.first not in named:
            stanzas[-1].sections.append(section)
    return stanzas


def _refrain_at(stanzas: Sequence[_Stanza], tune: Phrasing, openings: Openings) -> int | None:
    """The first bar, counted from a stanza's start, from which all have the same lines."""
    length = min(stanza.stop - stanza.first for stanza in stanzas)

    def words(first: int, stop: int) -> list[str]:
        notes = tune.notes[openings.first_note_at(first) : openings.first_note_at(stop)]
        lyrics = (note.played.lyric for note in notes)
        return [re.sub(r"\W", "", lyric.lower()) for lyric in lyrics if lyric not in NO_WORD]

    for offset in range(_SHORTEST, min(length, _LONGEST_STANZA) - _SHORTEST + 1):
        if any(openings.harm_at(each.first + offset) > _MOST_HARM for each in stanzas):
            continue
        refrain, *others = (words(each.first + offset, each.first + length) for each in stanzas)
        if all(
            other[:_OPENING_WORDS] == refrain[:_OPENING_WORDS]
            and _shared(refrain, other) >= _SAME_WORDS
            for other in others
        ):
            verse, *later = (words(each.first, each.first + offset) for each in stanzas)
            is_long = len(refrain) >= _FEWEST_WORDS or length - offset >= _SURELY_LONG
            are_verses = any(_shared(verse, other) < _NEW_WORDS for other in later)
            return offset if is_long and are_verses and len(set(refrain)) > 2 else None
    return None


def _shared(ours: Sequence[str], theirs: Sequence[str]) -> float:
    one, other = Counter(pairwise(ours)), Counter(pairwise(theirs))
    return (one & other).total() / max(one.total(), other.total(), 1)


def _parted(
    stanza: _Stanza, number: int, refrain: range, fixed: Collection[int]
) -> Iterator[FoundSection]:
    """A stanza's sections, with the chorus of some number in the `refrain`'s bars."""
    own = {each.first: each for each in stanza.sections}
    kept = (bar for bar in own if bar in fixed or abs(bar - refrain.start) >= _SHORTEST)
    starts = sorted({*kept, refrain.start, stanza.stop})
    chorus = CHORUS if number == 1 else f"{CHORUS} {number}"
    for piece, (first, stop) in enumerate(pairwise(starts)):
        if first in refrain:
            piece -= starts.index(refrain.start)
            yield FoundSection(first, stop, piece_name(chorus, piece), CHORUS)
        elif first < refrain.start:
            yield own[first]._replace(stop=stop, name=piece_name(stanza.sections[0].name, piece))
        else:
            yield own[first]._replace(stop=stop)
