"""Chooses the bars at which sections start."""

from bisect import bisect_left, bisect_right, insort
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from descant.notate.phrases import LONGEST_PAUSE, NO_PAUSE, SLIGHT_PAUSE, Phrasing, is_hair
from descant.notate.values import as_float
from descant.score.imported import ImportedMusic
from descant.score.time import Bars

# In bars.
_SHORTEST_SECTION = 4
_LONGEST_SECTION = 16
_SHORTEST_INTERLUDE = 2
_FEWEST_NOTES_REPEATED = 8


class _Repeat(NamedTuple):
    source: int
    copy: int
    length: int


def section_starts(
    performance: ImportedMusic, phrasings: Sequence[Phrasing], bars: Bars, total: int
) -> list[int]:
    """From bar 0, and ending with `total`."""
    form = _Form(phrasings, bars, total)
    for mark in performance.sections:
        form.add(mark.bar)
    if performance.sections:
        first_sung = min((phrasing.homes[0] for phrasing in phrasings if phrasing.homes), default=0)
        if first_sung < form.starts[1] and not performance.chords:
            form.add(first_sung * all(mark.bar for mark in performance.sections))
        return form.starts

    form.split_at_silences()
    for bar, _ in bars.changes:
        if form.room_at(bar) >= _SHORTEST_SECTION and not form.is_inside_a_word(bar):
            form.add(bar)
    repeats = form.split_at_repeats()
    # A group that starts late in a bar starts with a pickup.
    hints = {bars.at(beat + bars.length(bars.at(beat)) / 2) for beat in performance.boundaries}
    form.split_long_sections(hints, repeats)
    return form.starts


class _Form:
    def __init__(self, phrasings: Sequence[Phrasing], bars: Bars, total: int) -> None:
        self.starts = [0, total]
        self._total = total
        self._sounding = [False] * total
        # Of the busiest voice that sings in each bar: its tune as rhythm and intervals, the
        # pitch that this starts on, and the pause before it.
        self._tunes: list[tuple[object, ...]] = [()] * total
        self._first_pitches = [0] * total
        self._pauses = [0.0] * total
        # Bar lines so near a note's edge that the note could not be tied over them.
        self._unusable: set[int] = set()
        for phrasing in sorted(phrasings, key=lambda each: -len(each.notes)):
            self._survey(phrasing, bars)

    def _survey(self, phrasing: Phrasing, bars: Bars) -> None:
        notes = phrasing.notes
        for bar, found in groupby(range(len(notes)), phrasing.homes.__getitem__):
            indexes = list(found)
            stop = max(bars.needed(notes[indexes[-1]].end), bar + 1)
            self._sounding[bar:stop] = [True] * (stop - bar)
            if not self._tunes[bar]:
                start = bars.start(bar)
                own = notes[indexes[0] : indexes[-1] + 1]
                downbeat, first_pitch = float(start), own[0].pitch
                self._first_pitches[bar] = first_pitch
                self._tunes[bar] = tuple(
                    (
                        *(round(as_float(edge) - downbeat, 6) for edge in n[:2]),
                        n.pitch - first_pitch,
                    )
                    for n in own
                )
                held_in = indexes[0] and notes[indexes[0] - 1].end > start
                self._pauses[bar] = phrasing.pauses[indexes[0]] - 2 * held_in
        for note in notes:
            for edge in note[:2]:
                if edge.denominator > 1000:
                    near = (bars.at(edge), bars.needed(edge))
                    self._unusable.update(bar for bar in near if is_hair(edge - bars.start(bar)))

    def room_at(self, bar: int) -> int:
        """The distance to the nearest start."""
        index = min(max(bisect_left(self.starts, bar), 1), len(self.starts) - 1)
        return min(bar - self.starts[index - 1], self.starts[index] - bar)

    def is_inside_a_word(self, bar: int) -> bool:
        return self._pauses[bar] <= NO_PAUSE

    def add(self, bar: int) -> bool:
        is_new = self.room_at(bar) > 0 and bar not in self._unusable
        if is_new:
            insort(self.starts, bar)
        return is_new

    def split_at_silences(self) -> None:
        bar = 0
        for sounding, found in groupby(self._sounding):
            length = len(list(found))
            if not sounding and (bar == 0 or length >= _SHORTEST_INTERLUDE):
                self.add(bar)
                self.add(bar + length)
            bar += length

    def split_at_repeats(self) -> list[_Repeat]:
        kept = []
        for source, copy, length in sorted(self._repeats(), key=lambda each: -each.length):
            edges = [
                offset
                for offset in range(length + 1)
                if self._may_start(source + offset) and self._may_start(copy + offset)
            ]
            if edges and edges[-1] - edges[0] >= _SHORTEST_SECTION:
                repeat = _Repeat(source + edges[0], copy + edges[0], edges[-1] - edges[0])
                between = repeat.copy - repeat.source - repeat.length
                if not 0 < between < _SHORTEST_INTERLUDE:
                    kept.append(repeat)
                    for bar in repeat[:2]:
                        self.add(bar)
                        self.add(bar + repeat.length)
        self._split_alike(kept)
        return kept

    def _may_start(self, bar: int) -> bool:
        room = self.room_at(bar)
        return room == 0 or (room >= _SHORTEST_SECTION and self._pauses[bar] >= SLIGHT_PAUSE)

    def _repeats(self) -> Iterator[_Repeat]:
        tunes, pitches = self._tunes, self._first_pitches
        first_seen: dict[object, int] = {}
        covered = 0
        for bar in range(self._total - _SHORTEST_SECTION + 1):
            window = slice(bar, bar + _SHORTEST_SECTION)
            if not tunes[bar] or sum(map(len, tunes[window])) < _FEWEST_NOTES_REPEATED:
                continue
            shape = tuple(tunes[window])
            sources = [
                first_seen.setdefault(key, bar) for key in ((shape, *pitches[window]), shape)
            ]
            for source in sources:
                length = self._length_alike(source, bar) if bar >= covered else 0
                # A short phrase at another pitch is a sequence, and no change of key.
                if length >= _SHORTEST_SECTION * (1 if pitches[source] == pitches[bar] else 2):
                    covered = bar + length
                    yield _Repeat(source, bar, length)

    def _length_alike(self, source: int, copy: int) -> int:
        tunes, pitches = self._tunes, self._first_pitches
        shift = pitches[copy] - pitches[source]
        most = min(copy - source, self._total - copy)
        for offset in range(most):
            old, new = source + offset, copy + offset
            if tunes[old] != tunes[new] or (tunes[old] and pitches[new] - pitches[old] != shift):
                return offset
        return most

    def _split_alike(self, repeats: Sequence[_Repeat]) -> None:
        """A start inside a repeat or its source is one in the other too."""
        in_order = sorted(repeats, key=lambda each: each.copy)
        backward = [(copy, source, length) for source, copy, length in reversed(in_order)]
        for origin, target, length in (*backward, *in_order):
            inside = slice(
                bisect_right(self.starts, origin), bisect_left(self.starts, origin + length)
            )
            for bar in self.starts[inside]:
                self.add(bar - origin + target)

    def split_long_sections(self, hints: set[int], repeats: Sequence[_Repeat]) -> None:
        copied = {bar for _, copy, length in repeats for bar in range(copy, copy + length)}
        for first, stop in list(pairwise(self.starts)):
            while first not in copied and (bar := self._next_start(first, stop, hints)):
                self.add(bar)
                first = bar
        self._split_alike(repeats)

    def _next_start(self, first: int, stop: int, hints: set[int]) -> int | None:
        def merit(bar: int) -> float:
            length = bar - first
            evenness = (length % 8 == 0) + (length % 4 == 0) + 0.5 * (length % 2 == 0)
            return self._pauses[bar] + evenness + 2 * (bar in hints) - 1.5 * (length < 8)

        last = min(first + _LONGEST_SECTION, stop - _SHORTEST_SECTION)
        sung = [bar for bar in range(first + _SHORTEST_SECTION, last + 1) if self._tunes[bar]]
        best = max(sung, key=merit, default=None)
        if best is None or stop - first > _LONGEST_SECTION:
            return best
        return best if merit(best) > LONGEST_PAUSE + 1.5 else None
