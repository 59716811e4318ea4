"""Whether two pieces of music, or two texts, are versions of one song."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise

from descant.merge.state import NoteState, PartState

# Two songs share less than this of the shorter one by chance.
_RELATED = 0.4
_A_TUNE = 6
_A_PHRASE = 3


def _rows(items: Sequence[object], size: int) -> Iterator[Sequence[object]]:
    return (tuple(items[first : first + size]) for first in range(len(items) - size + 1))


def _in_place(notes: Sequence[NoteState], shortest: int) -> Iterator[object]:
    return ((note.onset, note.pitch, note.lyric) for note in notes)


def _tune(notes: Sequence[NoteState], shortest: int) -> Iterator[object]:
    """The fragments of a tune, which are the same in any key, at any place and to any words."""
    steps = [(b.pitch - a.pitch, round((b.onset - a.onset) / 2e8)) for a, b in pairwise(notes)]
    return _rows(steps, max(min(_A_TUNE, shortest) - 1, 1))


def _words(notes: Sequence[NoteState], shortest: int) -> Iterator[object]:
    words = [note.lyric for note in notes if note.has_word]
    return _rows(words, min(_A_PHRASE, shortest))


def are_related(one: Sequence[PartState], other: Sequence[PartState]) -> bool:
    """Whether much of the shorter is in the longer, though it be moved, transposed or reworded."""
    sides = [[part.notes for part in parts if part.notes] for parts in (one, other)]
    if not all(sides):
        return not any(sides)
    shortest = min(max(map(len, voices)) for voices in sides)
    for trait in (_in_place, _tune, _words):
        ours, theirs = (
            {each for notes in side for each in trait(notes, shortest)} for side in sides
        )
        if len(ours & theirs) > _RELATED * min(len(ours), len(theirs)):
            return True
    return False


def shared_lines(one: str, other: str) -> tuple[float, float]:
    """How much of the shorter text, and of the longer, is lines that both have in any voice."""
    ours, theirs = (
        {" ".join(line.split(":", 1)[-1].split()) for line in text.splitlines()} - {""}
        for text in (one, other)
    )
    shorter, longer = sorted((len(ours) or 1, len(theirs) or 1))
    return len(ours & theirs) / shorter, len(ours & theirs) / longer


def text_distance(one: str, other: str) -> int:
    """About twice the number of words and notes that one text has and the other lacks."""
    ours, theirs = (Counter(pairwise(["", *text.split(), ""])) for text in (one, other))
    return (ours - theirs).total() + (theirs - ours).total()


def lacks_edit(
    song: Sequence[PartState], before: Sequence[PartState], after: Sequence[PartState]
) -> bool:
    """Whether a song lacks the edit from `before` to `after`, whatever else it changed."""
    now, old, new = map(_neighbours, (song, before, after))
    gone, come = old - new, new - old
    is_back = 2 * ((now - new) & gone).total() > gone.total()
    return is_back and 4 * ((now - old) & come).total() <= come.total()


def _neighbours(parts: Sequence[PartState]) -> Counter[object]:
    """Each two notes that follow one another, wherever they stand."""
    rows = ([(note.pitch, note.lyric, note.length) for note in part.notes] for part in parts)
    return Counter(pair for row in rows for pair in pairwise([None, *row, None]))
