"""Keeps words from running over the edge of a range.

A range takes whole words, so one that did would give a following voice or a copy other notes.
"""

from collections.abc import Collection
from itertools import pairwise

from descant.compose.cover.other_voices import PlacedRow, Refit, part_of
from descant.edit.rewording.places import NewWords, Places, WordPlace
from descant.edit.word_pieces import WordPiece, words_of_pieces
from descant.source.grouping import grouped


def edges_of_ranges(places: Places) -> set[WordPlace]:
    """The places at which some range starts, or which are the first after one."""
    every = [place for own in places.values() for place in own]
    models = {(at.laid.span, at.onset): at for at in every if not at.is_taken}
    takers: dict[WordPlace | None, set[object]] = {}
    for place in every:
        if place.is_taken:
            own_words = None if place.has_models_words else place.laid.words
            model = models.get((place.laid.span, place.onset))
            takers.setdefault(model, set()).add((place.voice, own_words))
        elif place.section.written.copied_range and not place.turn[1]:
            takers.setdefault(place.source, set()).add(place.section)
    return {
        place
        for own in places.values()
        for here in grouped((at for at in own if at.is_sung), lambda at: at.turn).values()
        for before, place in pairwise(here)
        if takers.get(before) != takers.get(place)
    }


def within_edges(
    placed: PlacedRow,
    new: NewWords,
    edges: Collection[WordPlace],
    refit: Refit,
) -> dict[WordPlace, WordPiece]:
    """A row's pieces, with a word starting at each edge. Where none can, they are as they were."""
    row, places = placed
    pieces = {place: new[place] for place in places}
    start = 0
    for cut in (at for at in range(1, len(places)) if places[at] in edges):
        own = [pieces[place] for place in places[start:]]
        starts = [start + word.start for word in words_of_pieces(own)]
        # The word on the edge goes to the side that has more of it, if that can take it.
        for first in sorted(starts[1:], key=lambda at: abs(at - cut))[:2] * (cut not in starts):
            before, after = own[: first - start], own[first - start :]
            left = refit(part_of(row, before), places[start:cut])
            if left and (right := refit(part_of(row, after), places[cut:])):
                pieces |= {**left, **right}
                break
        start = cut
    return {at: piece._replace(opens_line=at is places[0]) for at, piece in pieces.items()}
