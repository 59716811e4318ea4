"""A voice's notes as plain columns, for the checks that read every one."""

from abc import abstractmethod
from collections.abc import Sequence
from operator import attrgetter
from typing import Literal, NamedTuple

from descant.score.model import PHONEME_LYRIC, Note
from descant.score.options import NoteOptions
from descant.source.text import Span

SpanField = Literal["span", "lyric_span"]


class Columns(NamedTuple):
    """A voice's notes, with a list for each field. The lists may be shared, so never change one."""

    # In beats, each the nearest float to the exact one.
    onsets: list[float]
    ends: list[float]
    pitches: list[int]
    lyrics: list[str]
    options: list[NoteOptions]


# The fields of `Columns`, with each edge as the nearest tick.
TickColumns = tuple[list[int], list[int], list[int], list[str], list[NoteOptions]]


class LazyNotes(Sequence[Note]):
    """Notes that are made only when asked for, and can be searched without making them."""

    @abstractmethod
    def columns(self) -> Columns: ...

    @abstractmethod
    def stretches(self) -> list[tuple[object, slice]]:
        """All its notes in stretches that no written word runs across, each after a token.

        A token that comes again, as in a later analysis, stands for the same notes written by the
        same text, though they may start on another beat.
        """

    @abstractmethod
    def lyric_span(self, index: int) -> Span | None: ...

    @abstractmethod
    def written_at(self, field: SpanField, span: Span) -> list[Note]:
        """The notes that have a span in one of their fields, in order of time."""


def columns_of(notes: Sequence[Note]) -> Columns:
    if isinstance(notes, LazyNotes):
        return notes.columns()
    edges = [top / bottom for top, bottom in edges_of(notes)]
    return Columns(edges[::2], edges[1::2], *_untimed(notes))


def lyric_span_of(notes: Sequence[Note], index: int) -> Span | None:
    return notes.lyric_span(index) if isinstance(notes, LazyNotes) else notes[index].lyric_span


def columns_in(ticks_a_beat: int, notes: Sequence[Note]) -> TickColumns:
    """The notes' columns, with each edge as the nearest tick."""
    twice = 2 * ticks_a_beat
    edges = [(twice * top + bottom) // (2 * bottom) for top, bottom in edges_of(notes)]
    return (edges[::2], edges[1::2], *_untimed(notes))


def edges_of(notes: Sequence[Note]) -> list[tuple[int, int]]:
    """Each note's onset and then its end, as numerator and denominator.

    Adding these integers is much quicker than adding fractions.
    """
    edges = []
    for note in notes:
        (a, b), (c, d) = note.onset.as_integer_ratio(), note.duration.as_integer_ratio()
        edges += [(a, b), (a * d + c * b, b * d)]
    return edges


def _untimed(notes: Sequence[Note]) -> tuple[list[int], list[str], list[NoteOptions]]:
    return (
        [note.pitch for note in notes],
        [note.lyric for note in notes],
        [note.options for note in notes],
    )


def words_and_options(notes: Sequence[Note]) -> tuple[list[str], list[NoteOptions]]:
    """The columns of lyrics and options, without the cost of the times."""
    if isinstance(notes, LazyNotes):
        columns = notes.columns()
        return columns.lyrics, columns.options
    return [note.lyric for note in notes], [note.options for note in notes]


def stated_phonemes(lyric: str, options: NoteOptions) -> str:
    """The phonemes that a note states, in its options or as its lyric."""
    return options.phonemes or (lyric[1:] if lyric.startswith(PHONEME_LYRIC) else "")


def has_phonemes(notes: Sequence[Note]) -> bool:
    """Whether any note has `stated_phonemes`."""
    lyrics, options = words_and_options(notes)
    has_lyric = any(lyric.startswith(PHONEME_LYRIC) for lyric in set(lyrics))
    return has_lyric or any(map(attrgetter("phonemes"), options))


def languages_in(notes: Sequence[Note]) -> set[str]:
    """The languages that notes state for themselves, apart from their voice's."""
    _, options = words_and_options(notes)
    return set(filter(None, map(attrgetter("language"), options)))
