"""Finds leaps that are hard to land."""

from collections.abc import Iterator
from itertools import pairwise

from descant.advice.passage import Finding, Passage

_INTERVALS = {8: "a minor sixth", 9: "a major sixth", 10: "a minor seventh", 11: "a major seventh"}
# In seconds: a rest, or a long note that ends a line, gives time to find the next pitch.
_REST = 0.2
_SETTLED = 0.7
_QUICK = 0.15


def review_leaps(passage: Passage) -> Iterator[Finding]:
    for phrase in passage.phrases(passage.pitched, _REST):
        for before, note in pairwise(phrase):
            size, time = abs(note.pitch - before.pitch), passage.seconds(before.onset, note.onset)
            is_seventh = size in (10, 11) and time < _SETTLED
            is_rushed = size >= 8 and time < _QUICK
            if size <= 12 and not is_seventh and not is_rushed:
                continue
            way = 1 if note.pitch > before.pitch else -1
            interval = _INTERVALS.get(size, "an octave" if size == 12 else f"{size} semitones")
            problem = (
                f"{passage.described(before)} to {passage.described(note)} leaps "
                f"{'up' if way > 0 else 'down'} {interval}"
                + (f" after only {time:.2f} s." if is_rushed else " with no rest.")
            )
            nearer = passage.name(note.pitch - 12 * way * round(size / 12), note.onset)
            remedy = f"Put a rest or a note between them, or sing {nearer} instead."
            yield passage.finding("leap", note.onset, problem, remedy)
