"""Chooses the bars at which sections start."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import compress, groupby, pairwise
from math import inf
from statistics import fmean

from descant.notate.openings import Openings
from descant.notate.phrases import Phrasing, is_too_short
from descant.notate.repeats import SHORTEST_REPEAT, BarTune, TuneRepeat
from descant.score.imported import ImportedMusic, SectionMark
from descant.score.pitch import Key
from descant.score.time import Bars

# In bars.
_SHORTEST_SECTION = 4
_LONGEST_USUAL = 16
_LONGEST_SECTION = 32
_LONGEST_MARKED = 40
_SHORTEST_INTERLUDE = 2
_LONGEST_ENDING = 4
# The evidence that a start needs, and how much more a certain one has.
_NEEDED = 3.1
_CERTAIN = 3.0
# For a tune that goes on higher or lower.
_SEMITONES_A_POINT = 2.5
_MOST_FOR_HEIGHT = 1.2
_FOR_A_NEW_KEY = 3.0
_USUAL_LENGTHS = {4: -1.0, 8: 1.2, 12: 0.0, 16: 0.6}
# How much of a repeat's evidence goes to the bars around its edges. Its last bars often differ.
_AROUND_A_START = ((0, 1.0), (1, 0.5), (-1, 0.4))
_AROUND_AN_END = ((0, 0.7), (1, 0.7), (2, 0.4), (-1, 0.3))
_ENDING = re.compile(r"Ending \d+")


def marks_by_bar(marks: Sequence[SectionMark], total: int) -> dict[int, SectionMark]:
    """The marks that start sections. A short first or second ending belongs to what it ends."""
    in_order = sorted({max(mark.bar, 0): mark for mark in marks}.items())
    kept: dict[int, SectionMark] = {}
    # The lengths of the endings of the repeat that is under way.
    endings: list[int] = []
    follows_ending = False
    stops = [bar for bar, _ in in_order[1:]]
    for (bar, mark), stop in zip(in_order, [*stops, total], strict=False):
        if follows_ending and not mark.name:
            # The bracket of a last ending is often shorter than the ending.
            bar += max(endings[-2] - endings[-1], 0) if len(endings) > 1 else 0
        follows_ending = (
            bool(kept and _ENDING.fullmatch(mark.name)) and stop - bar <= _LONGEST_ENDING
        )
        if follows_ending:
            endings.append(stop - bar)
        elif bar < stop:
            kept[bar] = mark
    return kept


class FormFinder:
    """Weighs the evidence for a section's start at each bar, and chooses the best of them."""

    def __init__(
        self,
        phrasings: Sequence[Phrasing],
        tunes: Sequence[BarTune],
        repeats: Sequence[TuneRepeat],
        bars: Bars,
    ) -> None:
        """The voices come foremost first."""
        self._tunes, self._repeats, self._bars = tunes, repeats, bars
        self._total = len(tunes)
        self.openings = Openings(phrasings, bars, self._total)
        self._sounding = [False] * self._total
        self._evidence = [0.0] * (self._total + 1)
        # Bar lines so near a note's edge that the note could not be tied over them.
        self._unusable: set[int] = set()
        self._needed = _NEEDED
        for phrasing in phrasings:
            self._add_voice(phrasing, is_alone=len(phrasings) == 1)

    def starts(self, imported: ImportedMusic) -> list[int]:
        """The first bar of each section, from 0, and last of all the song's length.

        Marks are taken as they are, and what they name is divided only if it is very long.
        """
        marks = marks_by_bar(imported.sections, self._total)
        # A mark with no name and no new key is only a bar line, which a word may cross.
        keys = [imported.key, *(mark.key for mark in marks.values())]
        plain = {
            bar
            for (bar, mark), key in zip(marks.items(), keys, strict=False)
            if not mark.name and mark.key == key
        }
        passed_over = self._unusable | (plain & self.openings.inside_words)
        marked = sorted({0, self._total, *marks.keys() - passed_over})
        self._pass_over_opening_pickup(imported)
        stretches = []
        for first, stop in pairwise(marked):
            if first in marks and marks[first].name:
                stretches.append((first, stop, stop - first > _LONGEST_MARKED))
            elif marks and imported.chords and stop - first <= _LONGEST_USUAL:
                stretches.append((first, stop, False))
            else:
                stretches += self._between_silences(first, stop)
        self._weigh(imported, [first for first, _, _ in stretches if self._sounding[first]])
        # A second look divides each repeat as the first divided its source, and the reverse.
        self._favour_alike(self._chosen(stretches))
        starts = [*self._chosen(stretches), self._total]
        starts = [
            bar for n, bar in enumerate(starts) if bar in marks or not self._fills_out(starts, n)
        ]
        self.openings.open_at(starts)
        return starts

    def _add_voice(self, phrasing: Phrasing, *, is_alone: bool) -> None:
        """Note the bars in which a voice sounds, and where it enters or leaves."""
        bars, notes = self._bars, phrasing.notes
        silent_from = 0
        for bar, found in groupby(range(len(notes)), phrasing.note_bars.__getitem__):
            *_, last = found
            stop = min(max(bars.needed(notes[last].end), bar + 1), self._total)
            self._sounding[bar:stop] = [True] * (stop - bar)
            if bar - silent_from >= _SHORTEST_SECTION and not is_alone:
                for place, worth in ((bar, 1.0), (silent_from, 0.4)):
                    self._evidence[place] = min(self._evidence[place] + worth, 1.6)
            silent_from = stop
        for edge in (edge for note in notes for edge in (note.onset, note.end)):
            if edge.denominator > 1000:
                near = (bars.at(edge), bars.needed(edge))
                self._unusable.update(bar for bar in near if is_too_short(edge - bars.start(bar)))

    def _pass_over_opening_pickup(self, imported: ImportedMusic) -> None:
        """Take the notes of the bar before the first chord for a pickup, however many they are."""
        struck = [self._bars.at(beat) for beat, chord in imported.chords if chord]
        bar = min(struck, default=0) - 1
        if (
            0 <= bar < self._total - 1
            and not any(self._sounding[:bar])
            and self._tunes[bar + 1].notes
        ):
            self._sounding[bar] = self._sounding[bar] and bool(self._tunes[bar].onsets & 1)

    def _between_silences(self, first: int, stop: int) -> Iterator[tuple[int, int, bool]]:
        """Divide some bars into what is sung and what is not. What is sung may be divided."""
        edges = [first]
        for _, found in groupby(self._sounding[first:stop]):
            edges.append(edges[-1] + len(list(found)))
        cuts = {first, stop}
        since = first
        for index, (start, end) in enumerate(pairwise(edges)):
            if self._sounding[start]:
                continue
            ahead = edges[index + 2] - end if end < stop else _SHORTEST_SECTION
            # A short rest after a line or two is part of the tune.
            parts_sections = min(start - since, 2 * ahead) >= _SHORTEST_SECTION
            least = _SHORTEST_INTERLUDE if parts_sections else _SHORTEST_SECTION
            if start == 0 or end - start >= least:
                cuts |= {start, end} - self._unusable
                since = end
        for start, end in pairwise(sorted(cuts)):
            yield start, end, any(self._sounding[start:end])

    def _fills_out(self, starts: Sequence[int], index: int) -> bool:
        """Whether a start is that of a rest that fills the section before to a usual length."""
        if not 0 < index < len(starts) - 1:
            return False
        before, first, stop = starts[index - 1 : index + 2]
        is_rest = stop - first < _SHORTEST_SECTION and not any(self._sounding[first:stop])
        return is_rest and (stop - before) % _SHORTEST_SECTION == 0

    def _weigh(self, imported: ImportedMusic, certain: Sequence[int]) -> None:
        """Add up the evidence at each bar, and share it with the bars that repeat that one."""
        bars, evidence = self._bars, self._evidence
        for bar, worth in enumerate(self._at_edges_of_repeats()):
            evidence[bar] += worth + self.openings.pause_at(bar) + self._change_of_tune(bar)
        for (bar, _), (until, _) in pairwise([*bars.changes[1:], (self._total, None)]):
            evidence[bar] += 2.5 if until - bar >= _SHORTEST_SECTION else 0
        # A group that starts late in a bar starts with a pickup.
        for bar in {bars.at(at + bars.length(bars.at(at)) / 2) for at in imported.boundaries}:
            if 0 <= bar < self._total:
                evidence[bar] += 2
        # Where short phrases or many voices give every other bar some evidence, a start needs more.
        usual = sorted(compress(evidence, self._sounding)) or [0]
        self._needed = max(_NEEDED, usual[7 * len(usual) // 10])
        for bar in certain:
            evidence[bar] = self._needed + _CERTAIN
        self._evidence = [
            (own + fmean(others)) / 2 if others else own
            for own, others in zip(evidence, self._at_repeats_of_each(evidence), strict=True)
        ]

    def _at_repeats_of_each(self, values: Sequence[float]) -> list[list[float]]:
        """For each bar, the values of the bars that it repeats or that repeat it."""
        found: list[list[float]] = [[] for _ in values]
        for source, copy, length, _ in self._repeats:
            # A phrase that comes twice within a section does not make two of it.
            if copy - source > _SHORTEST_SECTION and length > _SHORTEST_SECTION + 1:
                for offset in range(length):
                    found[source + offset].append(values[copy + offset])
                    found[copy + offset].append(values[source + offset])
        return found

    def _favour_alike(self, starts: Sequence[int]) -> None:
        chosen = [0.0] * len(self._evidence)
        for bar in starts:
            chosen[bar] = 1.0
        for bar, others in enumerate(self._at_repeats_of_each(chosen)):
            if others:
                self._evidence[bar] += 3 * (fmean([chosen[bar], *others]) - 0.4)
        # However short a section is, it is one again where it returns whole.
        stops = dict(pairwise([*starts, self._total]))
        edges: dict[int, float] = {}
        for source, copy, length, _ in self._repeats:
            for one, other in ((source, copy), (copy, source)):
                if stops.get(one, inf) - one <= min(length + 1, _SHORTEST_SECTION + 1):
                    # One that stands between silences is surely a section.
                    is_alone = not any(
                        self._sounding[one - 1 : stops[one] + 1 : stops[one] - one + 1]
                    )
                    for bar in (other, min(other + stops[one] - one, self._total)):
                        edges[bar] = max(edges.get(bar, 0), _CERTAIN if is_alone else 1.8)
        for bar, worth in edges.items():
            self._evidence[bar] += worth

    def _at_edges_of_repeats(self) -> list[float]:
        """The evidence at each bar from repeats, of tune or words, that start or end there."""
        opening, closing, of_words = ([0.0] * self._total for _ in range(3))

        def note(found: list[float], bar: int, worth: float) -> None:
            if 0 <= bar < self._total:
                found[bar] = max(found[bar], worth)

        for repeat in self._repeats:
            source, copy, length, _ = repeat
            worth = min(length, copy - source, 10) / 4
            for first in (source, copy):
                for offset, share in _AROUND_A_START:
                    note(opening, first + offset, worth * share)
                for offset, share in _AROUND_AN_END:
                    note(closing, first + length + offset, worth * share)
                for offset in self._where_words_return(repeat):
                    note(of_words, first + offset, 3.0)
                    note(of_words, first + offset + 1, 1.0)
        return [sum(worths) for worths in zip(opening, closing, of_words, strict=True)]

    def _where_words_return(self, repeat: TuneRepeat) -> Iterator[int]:
        """The bars of a repeat, from 0, at which it goes from new words to its source's."""
        pairs = (
            (offset, self._tunes[repeat.copy + offset], self._tunes[repeat.source + offset])
            for offset in range(repeat.length)
        )
        worded = [
            (at, new.has_words_of(old))
            for at, new, old in pairs
            if new.words and not new.only_leads_on
        ]
        runs = [
            (same, [at for at, _ in run]) for same, run in groupby(worded, lambda each: each[1])
        ]
        for (_, before), (same, offsets) in pairwise(runs):
            if same and len(before) > 1 and len(offsets) >= SHORTEST_REPEAT - 1:
                yield offsets[0]

    def _change_of_tune(self, bar: int) -> float:
        """The evidence from a tune that goes on higher or lower at a bar, or in another key."""
        before, after = (
            [note.pitch for tune in self._tunes[first : first + 4] for note in tune.notes]
            for first in (max(bar - 4, 0), bar)
        )
        if not (before and after):
            return 0
        old, new = (frozenset(pitch % 12 for pitch in pitches) for pitches in (before, after))
        # One note outside the scale would be an accidental.
        is_new_key = (
            not (_outside_any_key(old) or _outside_any_key(new)) and _outside_any_key(old | new) > 1
        )
        height = abs(fmean(after) - fmean(before)) / _SEMITONES_A_POINT
        return min(height, _MOST_FOR_HEIGHT) + _FOR_A_NEW_KEY * is_new_key

    def _chosen(self, stretches: Sequence[tuple[int, int, bool]]) -> list[int]:
        return [
            bar
            for first, stop, may_divide in stretches
            for bar in (self._divided(first, stop) if may_divide else [first])
        ]

    def _divided(self, first: int, stop: int) -> list[int]:
        """The starts among some bars that have the most evidence and the most usual lengths."""
        inner = range(first + _SHORTEST_SECTION, stop - _SHORTEST_SECTION + 1)
        usable = (bar for bar in inner if bar not in self._unusable)
        places = [first, *(bar for bar in usable if self.openings.harm_at(bar) < inf), stop]
        best = {first: (0.0, first)}
        for index, bar in enumerate(places[1:], 1):
            nearest = min(bisect_left(places, bar - _LONGEST_SECTION), index - 1)
            worth = (
                0.0
                if bar == stop
                else self._evidence[bar] - self.openings.harm_at(bar) - self._needed
            )
            best[bar] = max(
                (best[start][0] + worth + _worth_of_length(bar - start, is_last=bar == stop), start)
                for start in places[nearest:index]
            )
        starts = [best[stop][1]]
        while starts[-1] > first:
            starts.append(best[starts[-1]][1])
        return starts[::-1]


def _worth_of_length(length: int, *, is_last: bool) -> float:
    """How usual a length is. The last before a silence may hold a note over, or stop short."""
    if is_last:
        near = (_worth_of_length(length + more, is_last=False) - 0.2 for more in (-1, 1))
        return max(_worth_of_length(length, is_last=False), *near)
    if length < _SHORTEST_SECTION:
        return -20.0
    odd = -1.1 if length % 2 else -0.6 if length % 4 else 0.0
    return _USUAL_LENGTHS.get(
        length, odd - 0.5 * (length < 8) - 0.3 * max(length - _LONGEST_USUAL, 0)
    )


@cache
def _outside_any_key(pitch_classes: frozenset[int]) -> int:
    """How many of some pitch classes lie outside the major scale that holds the most."""
    scale = Key.of("C").scale
    return min(
        sum((each - tonic) % 12 not in scale for each in pitch_classes) for tonic in range(12)
    )
