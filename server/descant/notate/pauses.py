"""Measures the pause before each of a voice's notes, and finds those that are inside a word."""

from collections.abc import Sequence
from itertools import pairwise
from math import log2

from descant.notate.values import as_float
from descant.notate.voices import TextNote
from descant.score.model import BREATH, HOLD_VOWEL, NEXT_SYLLABLE

# A pause is measured in doublings of the voice's usual note, and a rest adds to it.
SLIGHT_PAUSE = 0.95
CLEAR_PAUSE = 1.9
LONGEST_PAUSE = 5.0
# Before a note that goes on with a word.
NO_PAUSE = -3.0
# In beats.
_LONGEST_GAP_IN_A_VOWEL = 4


def goes_on(before: TextNote, note: TextNote) -> bool:
    """Whether a note holds a vowel, or has a later syllable, however a project spells that."""
    lyric, last = note.played.lyric.lstrip("'"), before.played.lyric
    if lyric == HOLD_VOWEL:
        return as_float(note.onset) - as_float(before.end) < _LONGEST_GAP_IN_A_VOWEL
    return (
        note.is_mid_word
        or lyric.startswith((HOLD_VOWEL, NEXT_SYLLABLE))
        or (last[1:].endswith("-"))
    )


def pauses_before(notes: Sequence[TextNote]) -> list[float]:
    """How much of a pause comes before each note."""
    times = [(as_float(note.onset), as_float(note.end)) for note in notes]
    strides = sorted(new - old for (old, _), (new, _) in pairwise(times))
    usual = strides[2 * len(strides) // 5] if strides else 1.0
    pauses = [LONGEST_PAUSE] if notes else []
    for index in range(1, len(notes)):
        (before, end), (onset, until) = times[index - 1], times[index]
        last, note, gap = notes[index - 1].played, notes[index].played, onset - end
        pause = max(log2((onset - before) / usual), 0) + (0.8 + gap if gap > 0.2 else 0)
        if goes_on(notes[index - 1], notes[index]):
            pause = NO_PAUSE if gap < _LONGEST_GAP_IN_A_VOWEL else min(pause, SLIGHT_PAUSE) - 1
        elif note.lyric == BREATH:
            # One that a rest follows ends its phrase.
            leads_on = index + 1 < len(notes) and times[index + 1][0] - until < max(gap, 1)
            pause = max(pause, CLEAR_PAUSE) + 1 if leads_on else NO_PAUSE
        elif last.lyric == BREATH and (gap < 1 or (pauses[-1] > NO_PAUSE and gap < 2)):
            pause = NO_PAUSE
        elif last.options.breath or last.options.fermata or note.starts_line:
            pause = max(pause, CLEAR_PAUSE) + 1
        pauses.append(min(pause, LONGEST_PAUSE))
    return pauses
