"""Where a voice's phrases start, and which bar each note belongs to."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import groupby, pairwise
from math import log2
from operator import attrgetter

from descant.notate.bars import SHORTEST
from descant.notate.values import as_float
from descant.notate.voices import Sung, TextVoice
from descant.score.model import BREATH, HOLD_VOWEL, NEXT_SYLLABLE
from descant.score.time import Bars, Fraction

# A pause is measured in doublings of the voice's usual note, and a rest adds to it.
SLIGHT_PAUSE = 0.95
CLEAR_PAUSE = 1.9
LONGEST_PAUSE = 5.0
# Before a note that goes on with a word.
NO_PAUSE = -3.0


def is_hair(length: Fraction) -> bool:
    """Too short to write, yet not nothing."""
    return length.denominator > SHORTEST.denominator and abs(length) < SHORTEST


class Phrasing:
    def __init__(self, voice: TextVoice, bars: Bars) -> None:
        self.voice = voice
        self.notes = voice.notes
        # Before each note.
        self.pauses = _pauses(voice.notes)
        # Each note's bar; but for a pickup, the bar that it leads to.
        self.homes: list[int] = []
        for bar, found in groupby(bars.at(note.onset) for note in voice.notes):
            first = len(self.homes)
            stop = first + len(list(found))
            pickup = self._pickup(first, stop, bars.start(bar), bars, bar)
            self.homes += [bar] * (pickup - first) + [bar + 1] * (stop - pickup)

    def within(self, first_bar: int, stop_bar: int) -> range:
        return range(bisect_left(self.homes, first_bar), bisect_left(self.homes, stop_bar))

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
        return best if (leads_on or is_early) and not any(map(is_hair, gaps)) else stop


def _pauses(notes: Sequence[Sung]) -> list[float]:
    times = [(as_float(note.onset), as_float(note.end)) for note in notes]
    strides = sorted(new[0] - old[0] for old, new in pairwise(times))
    usual = strides[2 * len(strides) // 5] if strides else 1.0
    pauses = [LONGEST_PAUSE] * bool(notes)
    for index in range(1, len(notes)):
        (before, end), onset = times[index - 1], times[index][0]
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
