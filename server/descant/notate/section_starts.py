"""Chooses the bars at which sections start."""

from bisect import bisect_left, bisect_right, insort
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from descant.notate.phrases import LONGEST_PAUSE, NO_PAUSE, SLIGHT_PAUSE, Phrasing, is_too_short
from descant.notate.values import as_float
from descant.score.imported import ImportedMusic
from descant.score.time import Bars

# In bars.
_SHORTEST_SECTION = 4
_LONGEST_SECTION = 16
_SHORTEST_INTERLUDE = 2
_FEWEST_NOTES_REPEATED = 8
# What it is worth for a section's length to be a multiple of so many bars.
_EVEN_LENGTHS = ((8, 1), (4, 1), (2, 0.5))


class _RepeatedBars(NamedTuple):
    source: int
    copy: int
    length: int


def section_starts(
    imported: ImportedMusic, phrasings: Sequence[Phrasing], bars: Bars, total: int
) -> list[int]:
    """The first bar of each section, from 0, and last of all `total`.

    Marked sections are taken as they are. Otherwise the song is split at silences, changes of meter
    and repeats, and then wherever a section is still long.
    """
    form = _Form(phrasings, bars, total)
    for mark in imported.sections:
        form.add(mark.bar)
    if imported.sections:
        first_sung = min(
            (phrasing.note_bars[0] for phrasing in phrasings if phrasing.note_bars), default=0
        )
        starts_unmarked = all(mark.bar for mark in imported.sections)
        if starts_unmarked and first_sung < form.starts[1] and not imported.chords:
            form.add(first_sung)
        return form.starts

    form.split_at_silences()
    for bar, _ in bars.changes:
        if form.room_at(bar) >= _SHORTEST_SECTION and not form.is_inside_a_word(bar):
            form.add(bar)
    repeats = form.split_at_repeats()
    # A group that starts late in a bar starts with a pickup.
    hints = {bars.at(beat + bars.length(bars.at(beat)) / 2) for beat in imported.boundaries}
    form.split_long_sections(hints, repeats)
    return form.starts


class _Form:
    """The starts that are chosen so far, and what is known of each bar to choose more by."""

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
            self._add_voice(phrasing, bars)

    def _add_voice(self, phrasing: Phrasing, bars: Bars) -> None:
        """Note for each bar what a voice sings in it, and how long it has paused before."""
        notes = phrasing.notes
        for bar, found in groupby(range(len(notes)), phrasing.note_bars.__getitem__):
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
                        round(as_float(note.onset) - downbeat, 6),
                        round(as_float(note.end) - downbeat, 6),
                        note.pitch - first_pitch,
                    )
                    for note in own
                )
                self._pauses[bar] = phrasing.pauses[indexes[0]]
                # A note that is held over the bar line makes it a worse place to start.
                if indexes[0] > 0 and notes[indexes[0] - 1].end > start:
                    self._pauses[bar] -= 2
        for note in notes:
            for edge in (note.onset, note.end):
                if edge.denominator > 1000:
                    near = (bars.at(edge), bars.needed(edge))
                    self._unusable.update(
                        bar for bar in near if is_too_short(edge - bars.start(bar))
                    )

    def room_at(self, bar: int) -> int:
        """The distance to the nearest start."""
        index = min(max(bisect_left(self.starts, bar), 1), len(self.starts) - 1)
        return min(bar - self.starts[index - 1], self.starts[index] - bar)

    def is_inside_a_word(self, bar: int) -> bool:
        return self._pauses[bar] <= NO_PAUSE

    def add(self, bar: int) -> None:
        """Start a section at a bar, unless one starts there or none can."""
        if self.room_at(bar) > 0 and bar not in self._unusable:
            insort(self.starts, bar)

    def split_at_silences(self) -> None:
        bar = 0
        for sounding, found in groupby(self._sounding):
            length = len(list(found))
            if not sounding and (bar == 0 or length >= _SHORTEST_INTERLUDE):
                self.add(bar)
                self.add(bar + length)
            bar += length

    def split_at_repeats(self) -> list[_RepeatedBars]:
        """Make sections of repeats and their sources, the longest first. Returns those made."""
        kept = []
        for source, copy, length in sorted(self._repeats(), key=lambda each: -each.length):
            edges = [
                offset
                for offset in range(length + 1)
                if self._may_start(source + offset) and self._may_start(copy + offset)
            ]
            if edges and edges[-1] - edges[0] >= _SHORTEST_SECTION:
                repeat = _RepeatedBars(source + edges[0], copy + edges[0], edges[-1] - edges[0])
                between = repeat.copy - repeat.source - repeat.length
                if not 0 < between < _SHORTEST_INTERLUDE:
                    kept.append(repeat)
                    for bar in (repeat.source, repeat.copy):
                        self.add(bar)
                        self.add(bar + repeat.length)
        self._split_alike(kept)
        return kept

    def _may_start(self, bar: int) -> bool:
        room = self.room_at(bar)
        return room == 0 or (room >= _SHORTEST_SECTION and self._pauses[bar] >= SLIGHT_PAUSE)

    def _repeats(self) -> Iterator[_RepeatedBars]:
        """Each run of bars with the tune of an earlier one, at the same pitch or at another."""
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
                    yield _RepeatedBars(source, bar, length)

    def _length_alike(self, source: int, copy: int) -> int:
        tunes, pitches = self._tunes, self._first_pitches
        shift = pitches[copy] - pitches[source]
        most = min(copy - source, self._total - copy)
        for offset in range(most):
            old, new = source + offset, copy + offset
            if tunes[old] != tunes[new] or (tunes[old] and pitches[new] - pitches[old] != shift):
                return offset
        return most

    def _split_alike(self, repeats: Sequence[_RepeatedBars]) -> None:
        """Give each repeat the starts that lie inside its source, and the other way round."""
        in_order = sorted(repeats, key=lambda each: each.copy)
        backward = [(copy, source, length) for source, copy, length in reversed(in_order)]
        for origin, target, length in (*backward, *in_order):
            inside = slice(
                bisect_right(self.starts, origin), bisect_left(self.starts, origin + length)
            )
            for bar in self.starts[inside]:
                self.add(bar - origin + target)

    def split_long_sections(self, hints: set[int], repeats: Sequence[_RepeatedBars]) -> None:
        """Split long sections at their pauses. `hints` are bars that the source suggests."""
        copied = {bar for _, copy, length in repeats for bar in range(copy, copy + length)}
        for first, stop in list(pairwise(self.starts)):
            while first not in copied and (bar := self._next_start(first, stop, hints)):
                self.add(bar)
                first = bar
        self._split_alike(repeats)

    def _next_start(self, first: int, stop: int, hints: set[int]) -> int | None:
        """The best bar at which to end a section that begins at `first`. None leaves it whole."""

        def merit(bar: int) -> float:
            length = bar - first
            evenness = sum(worth for bars, worth in _EVEN_LENGTHS if length % bars == 0)
            for_hint = 2 if bar in hints else 0
            for_shortness = 1.5 if length < 8 else 0
            return self._pauses[bar] + evenness + for_hint - for_shortness

        last = min(first + _LONGEST_SECTION, stop - _SHORTEST_SECTION)
        sung = [bar for bar in range(first + _SHORTEST_SECTION, last + 1) if self._tunes[bar]]
        best = max(sung, key=merit, default=None)
        if best is None or stop - first > _LONGEST_SECTION:
            return best
        return best if merit(best) > LONGEST_PAUSE + 1.5 else None
