"""Tries the short forms of a text, such as patched copies, and gives up those that go wrong."""

from bisect import bisect_right
from collections.abc import Callable, Iterator, Sequence
from itertools import accumulate
from typing import NamedTuple, TypeVar

from descant.language.analysis import Analysis, analyse
from descant.notate.proof import Unwritable
from descant.score.model import Note, Score
from descant.score.time import Fraction

_Proven = TypeVar("_Proven")
_MOST_TRIALS = 3
# The warnings that tell of how a text is put together, and not of its music.
OF_THE_TEXTS_MAKING = frozenset(
    """empty-section lost-tie cut-tie stale-exception chords-fit no-words lyrics-shifted whose-words
    unsung-words broken-word enters-mid-word empty-range longer-copy stray-pickup key-and-transpose
    which-section""".split()  # noqa: SIM905
)


class TrialText(NamedTuple):
    """A song's text. Its sections are known by their first bars."""

    header: str
    sections: Sequence[tuple[int, str]]
    # Those that have a short form.
    shortened: set[int]

    def analysed(self) -> Analysis:
        return analyse("\n".join([self.header, *(text for _, text in self.sections)]))


def shortest_proven(
    write: Callable[[Callable[[int], bool]], TrialText], prove: Callable[[Analysis], _Proven]
) -> _Proven:
    """Prove the text that keeps the most short forms. Only the plain text's proof can fail.

    `write` is told which sections to write plainly, and `prove` raises Unwritable.
    """
    given_up: set[int] = set()
    plain: Analysis | None = None
    for _ in range(_MOST_TRIALS):
        text = write(given_up.__contains__)
        analysis = text.analysed()
        if not text.shortened:
            return prove(analysis)
        faulty = _faulted(analysis, text) & text.shortened
        if not faulty:
            try:
                return prove(analysis)
            except Unwritable:
                plain = plain or write(lambda _: True).analysed()
                faulty = _differing(analysis.score, plain.score) & text.shortened
        given_up |= faulty or text.shortened
    return prove(write(lambda _: True).analysed())


def _faulted(analysis: Analysis, text: TrialText) -> set[int]:
    """The sections that have an error, or a warning of the text's own making."""
    lengths = (len(section) + 1 for _, section in text.sections[:-1])
    starts = list(accumulate(lengths, initial=len(text.header) + 1))
    return {
        text.sections[max(bisect_right(starts, label.span.start) - 1, 0)][0]
        for found in analysis.diagnostics
        if found.severity == "error" or found.code in OF_THE_TEXTS_MAKING
        for label in (found.primary, *found.related)
    }


def _differing(score: Score, wanted: Score) -> set[int]:
    """The sections in which a score is not the wanted one."""
    starts = [section.start for section in wanted.sections]
    places = {max(bisect_right(starts, beat) - 1, 0) for beat in _differing_beats(score, wanted)}
    return {wanted.sections[place].first_bar for place in places}


def _differing_beats(score: Score, wanted: Score) -> Iterator[Fraction]:
    for ours, theirs in zip(score.voices, wanted.voices, strict=False):
        unlike = set(map(_heard, ours.notes)) ^ set(map(_heard, theirs.notes))
        yield from (beat for beat, *_ in unlike)


def _heard(note: Note) -> tuple[Fraction, object]:
    """A note's place in its section, and all that is heard of it."""
    return note.beat_in_section, (note.onset, note.duration, note.pitch, note.lyric, note.options)
