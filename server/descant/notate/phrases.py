"""Where a voice's phrases start, and which bar each note belongs to."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import groupby, pairwise
from math import log2
from operator import attrgetter

from descant.notate.bars import SHORTEST
from descant.notate.values import as_float
from descant.notate.voices import TextNote, TextVoice
from descant.score.model import BREATH, HOLD_VOWEL, NEXT_SYLLABLE
from descant.score.time import Bars, Fraction

# A pause is measured in doublings of the voice's usual note, and a rest adds to it.
SLIGHT_PAUSE = 0.95
CLEAR_PAUSE = 1.9
LONGEST_PAUSE = 5.0
# Before a note that goes on with a word.
NO_PAUSE = -3.0


def is_too_short(length: Fraction) -> bool:
    """Whether a length is not zero, and yet too short for the notation."""
    return length.denominator > SHORTEST.denominator and abs(length) < SHORTEST


class Phrasing:
    """A voice's notes, with the pause before each and the bar that each belongs to."""

    def __init__(self, voice: TextVoice, bars: Bars) -> None:
        self.voice = voice
        self.notes = voice.notes
        self.pauses = _pauses(voice.notes)
        # Each note's bar; but for a pickup, the bar that it leads to.
        self.note_bars: list[int] = []
        for bar, found in groupby(bars.at(note.onset) for note in voice.notes):
            first = len(self.note_bars)
            stop = first + len(list(found))
            pickup = self._pickup(first, stop, bars.start(bar), bars, bar)
            self.note_bars += [bar] * (pickup - first) + [bar + 1] * (stop - pickup)

    def within(self, first_bar: int, stop_bar: int) -> range:
        """The numbers of the notes that belong to some bars."""
        return range(bisect_left(self.note_bars, first_bar), bisect_left(self.note_bars, stop_bar))

    def _pickup(self, first: int, stop: int, start: Fraction, bars: Bars, bar: int) -> int:
        """The first of a bar's notes that lead to the next bar, or `stop`."""
        notes, pauses = self.notes, self.pauses
        length, following = bars.length(bar), bars.length(bar + 1)
        end = start + length
        # A short first bar is an upbeat as a whole.
        earliest = start if bar == 0 and length < following else end - min(length, following) / 2
        late = range(bisect_left(notes, earliest, first, stop, key=attrgetter("onset")), stop)
        best = max(late, key=pauses.__getitem__, default=stop)
        if not late or pauses[best] < SLIGHT_PAUSE:
            return stop
        leads_on = stop < len(notes) and notes[stop].onset <= end and pauses[stop] < pauses[best]
        is_early = notes[stop - 1].end > end and stop < len(notes) and pauses[stop] < pauses[best]
        gaps = (new.onset - old.end for old, new in pairwise(notes[best:stop]))
        return best if (leads_on or is_early) and not any(map(is_too_short, gaps)) else stop


def _pauses(notes: Sequence[TextNote]) -> list[float]:
    """How much of a pause comes before each note."""
    times = [(as_float(note.onset), as_float(note.end)) for note in notes]
    strides = sorted(new - old for (old, _), (new, _) in pairwise(times))
    usual = strides[2 * len(strides) // 5] if strides else 1.0
    pauses = [LONGEST_PAUSE] if notes else []
    for index in range(1, len(notes)):
        (before, end), (onset, _) = times[index - 1], times[index]
        lyric, gap = notes[index].played.lyric, onset - end
        pause = max(log2((onset - before) / usual), 0) + (0.8 + gap if gap > 0.2 else 0)
        if lyric == BREATH:
            pause = max(pause, CLEAR_PAUSE + 1)
        elif gap < 1 and (
            lyric in (HOLD_VOWEL, NEXT_SYLLABLE) or notes[index - 1].played.lyric == BREATH
        ):
            pause = NO_PAUSE
        pauses.append(min(pause, LONGEST_PAUSE))
    return pauses
