"""Where the `br` note of a `{breath}` lies."""

from collections.abc import Sequence

from descant.score.model import Note, Origin
from descant.score.time import ONE, Fraction

# In beats: the most of a rest that a breath fills, the least rest that will do, and how long a
# breath is that has to be taken from a note.
_LONGEST = ONE
_SHORTEST_REST = Fraction(1, 4)
_STOLEN = Fraction(1, 2)


def breath_after(onset: Fraction, end: Fraction, until: Fraction) -> tuple[Fraction, Fraction]:
    """The start and the end of a note's breath, where the voice sings again at `until`."""
    start, stop = end, min(until, end + _LONGEST)
    if stop - start < _SHORTEST_REST:
        start = min(start, stop - min(_STOLEN, (stop - onset) / 2))
    return start, stop


def without_breaths(notes: Sequence[Note]) -> list[Note]:
    """A voice's notes without those of `{breath}`, each as long as it is written."""
    found: list[Note] = []
    for note in notes:
        if note.origin is not Origin.BREATH:
            found.append(note)
        elif note.taken:
            found[-1] = found[-1]._replace(duration=found[-1].duration + note.taken)
    return found
