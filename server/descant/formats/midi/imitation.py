"""Finds words for the passages in which a part does not move with the one that has the lyrics.

Parts that answer each other sing the same words to the same rhythm, only at another time.
"""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise

from descant.formats.importing.words import MARKS
from descant.formats.midi.pairing import NEAR, share_near
from descant.formats.midi.syllables import TimedSyllable, times_of, words_of
from descant.score.imported import PlayedNote
from descant.source.grouping import rows_while

_FEWEST_NOTES = 4
_MOST_NOTES = 32
_MOST_MODELS = 24
_CLEAR = 6
_IN_STEP, _WELL_IN_STEP = 0.7, 0.9
# In beats.
_REST = 0.4


def phrases_of(line: Sequence[PlayedNote]) -> list[range]:
    """Return the runs of notes that no rest parts."""
    rows = rows_while(range(len(line)), lambda row, at: line[at].onset - line[row[-1]].end < _REST)
    return [range(row[0], row[-1] + 1) for row in rows]


def with_imitations(
    timed: Sequence[TimedSyllable], line: Sequence[PlayedNote]
) -> tuple[list[TimedSyllable], set[int]]:
    """Give each phrase that is out of step the syllables that have its rhythm.

    Returns all the borrowed syllables, and the notes of those phrases.
    """
    times, models = times_of(timed), _Models(timed)
    answers: list[TimedSyllable] = []
    replaced: set[int] = set()
    out_of_step: set[int] = set()
    for span in phrases_of(line):
        phrase = line[span.start : span.stop]
        onsets = [float(note.onset) for note in phrase]
        first = bisect_left(times, onsets[0] - NEAR)
        stop = bisect_left(times, float(phrase[-1].end) - NEAR)
        share = share_near(times[first:stop], onsets)
        enters = first in models.openers and abs(times[first] - onsets[0]) <= NEAR
        is_in_step = share >= (_IN_STEP if enters else _WELL_IN_STEP)
        # Few words under many notes are a melisma, unless the notes have another passage's rhythm.
        is_sparse = 2 * (stop - first) < len(onsets)
        is_answer = is_sparse and (
            not enters or len(models.longest(onsets[:_MOST_NOTES])) >= _CLEAR
        )
        if is_in_step and not is_answer:
            continue
        out_of_step.update(span)
        at = 0
        while model := models.longest(onsets[at : at + _MOST_NOTES]):
            notes = phrase[at : at + len(model)]
            answers += [timed[n]._replace(beat=x.onset) for n, x in zip(model, notes, strict=True)]
            at += len(model)
        if at:
            end = onsets[at] if at < len(onsets) else float(phrase[-1].end)
            replaced.update(range(first, bisect_left(times, end - NEAR)))
    # A word gives way as a whole, and an answer must not land inside another.
    kept = [timed[at] for word in words_of(timed) if replaced.isdisjoint(word) for at in word]
    return sorted([*kept, *answers], key=lambda each: each.beat), out_of_step


class _Models:
    """The runs of whole words among some syllables, by their rhythm."""

    def __init__(self, timed: Sequence[TimedSyllable]) -> None:
        self._times = times_of(timed)
        words = [word for word in words_of(timed) if timed[word[0]].text not in MARKS]
        self.openers = {word[0] for word in words}
        self._closers = {word[-1] for word in words}
        self._lines = {at for at, each in enumerate(timed) if each.starts_line}
        self._by_rhythm: dict[tuple[int, ...], list[int]] = {}
        for first in sorted(self.openers):
            opening = _rhythm(self._times[first : first + _FEWEST_NOTES])
            self._by_rhythm.setdefault(opening, []).append(first)

    def longest(self, onsets: Sequence[float]) -> range:
        """Return the syllables that fit most of these notes, and of equals the nearest in time."""
        if len(onsets) < _FEWEST_NOTES:
            return range(0)
        firsts = self._by_rhythm.get(_rhythm(onsets[:_FEWEST_NOTES]), [])
        middle = bisect_left(firsts, onsets[0], key=self._times.__getitem__)
        near = firsts[max(middle - _MOST_MODELS, 0) : middle + _MOST_MODELS]
        runs = [run for first in near if len(run := self._run(first, onsets)) >= _FEWEST_NOTES]
        return max(
            runs,
            key=lambda run: (
                len(run),
                run[0] in self._lines,
                -abs(self._times[run[0]] - onsets[0]),
            ),
            default=range(0),
        )

    def _run(self, first: int, onsets: Sequence[float]) -> range:
        stop, delay = first, onsets[0] - self._times[first]
        for at, onset in zip(range(first, len(self._times)), onsets, strict=False):
            if abs(self._times[at] + delay - onset) > NEAR:
                break
            stop = at + 1 if at in self._closers else stop
        return range(first, stop)


def _rhythm(times: Sequence[float]) -> tuple[int, ...]:
    return tuple(round((later - earlier) * 4) for earlier, later in pairwise(times))
