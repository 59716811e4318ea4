"""A voice's notes, each moved to its beat and its place in the text only when it is asked for."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import accumulate
from typing import TypeVar, overload

from descant.language.reuse.anchors import Places, rank_of
from descant.score.columns import (
    Columns,
    LazyNotes,
    SpanField,
    edges_of,
)
from descant.score.model import Note, Replaced
from descant.score.options import NoteOptions
from descant.score.sums import plus
from descant.score.time import Fraction
from descant.source.text import Span

T = TypeVar("T")


class Stretch:
    """Notes with anchored spans, and beats that count from the stretch's own start."""

    def __init__(self, notes: Sequence[Note]) -> None:
        self.notes = notes
        self._edges = edges_of(notes)
        self._placed: tuple[tuple[int, int], list[float]] = ((0, 0), [])
        self.pitches = [note.pitch for note in notes]
        self.lyrics = [note.lyric for note in notes]
        self.options = [note.options for note in notes]
        self.by_place: dict[SpanField, dict[Span | None, list[Note]]] = {
            "span": {},
            "lyric_span": {},
        }
        for note in notes:
            self.by_place["span"].setdefault(note.span, []).append(note)
            self.by_place["lyric_span"].setdefault(note.lyric_span, []).append(note)
        self.ranks = {rank_of(span) for spans in self.by_place.values() for span in spans if span}

    def edges_from(self, start: Fraction) -> list[float]:
        """Most edits move no later note, so the last answer is kept."""
        a, b = ratio = start.as_integer_ratio()
        if self._placed[0] != ratio:
            self._placed = ratio, [(a * d + c * b) / (b * d) for c, d in self._edges]
        return self._placed[1]


class PlacedNotes(LazyNotes):
    def __init__(self, stretches: Sequence[tuple[Fraction, Stretch]], places: Places) -> None:
        self._stretches = stretches
        self._places = places
        self._firsts = [0, *accumulate(len(stretch.notes) for _, stretch in stretches)]

    def __len__(self) -> int:
        return self._firsts[-1]

    @overload
    def __getitem__(self, index: int) -> Note: ...
    @overload
    def __getitem__(self, index: slice) -> list[Note]: ...
    def __getitem__(self, index: int | slice) -> Note | list[Note]:
        if isinstance(index, slice):
            return [self[each] for each in range(len(self))[index]]
        index = range(len(self))[index]
        place = bisect_right(self._firsts, index) - 1
        start, stretch = self._stretches[place]
        return self._placed(start, stretch.notes[index - self._firsts[place]])

    def __iter__(self) -> Iterator[Note]:
        return iter(self._all)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, list | PlacedNotes) and self._all == list(other)

    def __repr__(self) -> str:
        return repr(self._all)

    def columns(self) -> Columns:
        edges = _joined(stretch.edges_from(start) for start, stretch in self._stretches)
        return Columns(edges[::2], edges[1::2], *self._untimed)

    @cached_property
    def _untimed(self) -> tuple[list[int], list[str], list[NoteOptions]]:
        return (
            _joined(stretch.pitches for _, stretch in self._stretches),
            _joined(stretch.lyrics for _, stretch in self._stretches),
            _joined(stretch.options for _, stretch in self._stretches),
        )

    def written_at(self, field: SpanField, span: Span) -> list[Note]:
        anchored = self._places.anchored(span)
        return [
            self._placed(start, note)
            for start, stretch in self._by_line.get(rank_of(anchored), ())
            for note in stretch.by_place[field].get(anchored, ())
        ]

    @cached_property
    def _by_line(self) -> dict[int, list[tuple[Fraction, Stretch]]]:
        """By a line's rank, the stretches that have a note or a syllable on it."""
        found: dict[int, list[tuple[Fraction, Stretch]]] = {}
        for start, stretch in self._stretches:
            for rank in stretch.ranks:
                found.setdefault(rank, []).append((start, stretch))
        return found

    @cached_property
    def _all(self) -> list[Note]:
        return [self._placed(start, note) for start, each in self._stretches for note in each.notes]

    def _placed(self, start: Fraction, note: Note) -> Note:
        onset, duration, pitch, lyric, options, span, lyric_span, replaces, early = note
        if replaces:
            replaces = Replaced._make(each and self._places.span(each) for each in replaces)
        places = self._places.span(span), lyric_span and self._places.span(lyric_span), replaces
        return Note(plus(start, onset), duration, pitch, lyric, options, *places, early)


def _joined(lists: Iterable[list[T]]) -> list[T]:
    whole: list[T] = []
    for each in lists:
        whole += each
    return whole
