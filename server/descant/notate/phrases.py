"""Where a voice's phrases start, and which bar each note belongs to."""

from bisect import bisect_left
from itertools import groupby, pairwise
from operator import attrgetter

from descant.notate.bars import SHORTEST
from descant.notate.line_starts import line_start_signs
from descant.notate.pauses import SLIGHT_PAUSE, pauses_before
from descant.notate.voices import TextVoice
from descant.score.time import Bars, Fraction


def is_too_short(length: Fraction) -> bool:
    """Whether a length is not zero, and yet too short for the notation."""
    return length.denominator > SHORTEST.denominator and abs(length) < SHORTEST


class Phrasing:
    """A voice's notes, with the pause before each and the bar that each belongs to."""

    def __init__(self, voice: TextVoice, bars: Bars) -> None:
        self.voice = voice
        self.notes = voice.notes
        self.pauses = pauses_before(voice.notes)
        self.line_signs = line_start_signs(voice, self.pauses, bars)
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
