"""Finds the note with which each voice would open a section that starts at some bar."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise
from math import inf

from descant.notate.pauses import LONGEST_PAUSE, NO_PAUSE, SLIGHT_PAUSE
from descant.notate.phrases import Phrasing, is_too_short
from descant.notate.values import as_float
from descant.score.time import Bars

# What the start of a line of the lyric adds to the pause before it.
_FOR_A_LINE = 2.0
# A pickup of more than half a bar needs so much more of a pause than any later note has.
_FOR_A_LONG_PICKUP = 0.9


class _VoiceOpenings:
    """One voice's notes, and how well each would open a section."""

    def __init__(self, phrasing: Phrasing, bars: Bars) -> None:
        self.phrasing = phrasing
        self._bars = bars
        notes = phrasing.notes
        self._onsets = [as_float(note.onset) for note in notes]
        self._knows_lines = sum(note.played.starts_line for note in notes) > 1
        self._pauses = [
            pause + _FOR_A_LINE * (note.played.starts_line and pause > NO_PAUSE)
            for note, pause in zip(notes, phrasing.pauses, strict=True)
        ]

    def first_at(self, bar: int) -> int:
        """The first note of a section that starts at a bar: of its pickup, if it has one."""
        notes, pauses = self.phrasing.notes, self._pauses
        usual = bisect_left(self.phrasing.note_bars, bar)
        downbeat, length = as_float(self._bars.start(bar)), as_float(self._bars.length(bar))
        after = bisect_left(self._onsets, downbeat)
        if not bar or after == len(notes) or self._onsets[after] >= downbeat + length / 2:
            return usual
        earliest = max(downbeat - length, as_float(self._bars.start(bar - 1))) + 0.4

        def merit(index: int) -> float:
            is_long = downbeat - self._onsets[index] > length / 2
            return pauses[index] - _FOR_A_LONG_PICKUP * is_long

        best = max(range(after, bisect_left(self._onsets, earliest, 0, after) - 1, -1), key=merit)
        # Even a poor pickup is better than a start inside a word.
        is_needed = pauses[usual] <= NO_PAUSE < pauses[best]
        is_better = merit(best) > merit(usual) and pauses[best] >= SLIGHT_PAUSE
        gaps = (new.onset - old.end for old, new in pairwise(notes[best:after]))
        return best if (is_needed or is_better) and not any(map(is_too_short, gaps)) else usual

    def opening_at(self, bar: int) -> tuple[float, float] | None:
        """The pause before a section at a bar, and the harm of one. None if no note opens it."""
        notes, first = self.phrasing.notes, self.first_at(bar)
        if first == len(notes) or self.phrasing.note_bars[first] > bar:
            return None
        pause = self.phrasing.pauses[first]
        if pause <= NO_PAUSE:
            return pause, inf
        starts_line = notes[first].played.starts_line or not first
        in_a_line = not starts_line and pause < (
            LONGEST_PAUSE if self._knows_lines else SLIGHT_PAUSE
        )
        is_held_over = first > 0 and notes[first - 1].end > self._bars.start(bar)
        # Notes that start late in the bar are more likely to lead to the next.
        is_late = notes[first].onset - self._bars.start(bar) >= self._bars.length(bar) / 2
        harm = (6.0 if self._knows_lines else 1.5) * in_a_line + 0.7 * is_held_over + 0.7 * is_late
        return self._pauses[first], harm


class Openings:
    """How well a section would open at each bar, by what the voices sing there."""

    def __init__(self, phrasings: Sequence[Phrasing], bars: Bars, total: int) -> None:
        """The voices come foremost first."""
        self._voices = [_VoiceOpenings(phrasing, bars) for phrasing in phrasings]
        self._pauses = [0.0] * total
        self._harms = [inf] * total
        # The bars that start inside a word of the foremost voice.
        self.inside_words: set[int] = set()
        opened = set()
        for voice in self._voices:
            for bar in dict.fromkeys(voice.phrasing.note_bars):
                if bar >= total or not (opening := voice.opening_at(bar)):
                    continue
                pause, harm = opening
                if bar not in opened:
                    opened.add(bar)
                    self.inside_words.update([bar] if harm == inf else [])
                    self._pauses[bar], self._harms[bar] = pause, harm
                elif harm == inf:
                    # In counterpoint some voice is inside a word at every bar line.
                    self._harms[bar] += 2.5

    def pause_at(self, bar: int) -> float:
        """The evidence for a section's start from the foremost voice's pause before it."""
        return 0.55 * min(max(self._pauses[bar], 0), 4)

    def harm_at(self, bar: int) -> float:
        """How badly a start would cut the words. It is infinite inside the foremost voice's."""
        return self._harms[bar]

    def first_note_at(self, bar: int) -> int:
        """The foremost voice's note with which a section at a bar would open."""
        return self._voices[0].first_at(bar)

    def open_at(self, starts: Sequence[int]) -> None:
        """Give each section's pickup to its first bar, in every voice's phrasing."""
        for voice in self._voices:
            note_bars = voice.phrasing.note_bars
            for bar in starts[1:-1]:
                first, usual = voice.first_at(bar), bisect_left(note_bars, bar)
                note_bars[first:usual] = [bar] * (usual - first)
                note_bars[usual:first] = [bar - 1] * (first - usual)
