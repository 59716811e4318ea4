"""Finds which bar of an old version became which bar of a new one, be that a text or a project.

Bars are numbered from 0 here. A mapping named `forward` leads from old numbers to new ones.
"""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence, Set
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

from descant.merge.align.sections import (
    PickupKey,
    PlayedSection,
    namesakes,
    pickup_key,
    pickups_in,
    shared_ends,
    spans_of,
)
from descant.merge.curve_segments import FOREVER
from descant.merge.state import NUDGE, NoteState, State
from descant.merge.time_map import MovedStretch, TimeMap
from descant.score.time import index_at
from descant.source.limits import MAX_BARS
from descant.svp.blicks import to_blicks

_MOST_SHIFTS_TRIED = 24
_CAREFUL_ROUNDS = 20
_MOST_ROUNDS = 50
_COMMONEST = 16
# Bars with one rhythm, and nothing else in common, can be half alike.
_ALIKE = 0.6
# An edited bar is more alike than this, and other words to the same tune are less so.
_EDITED = 0.7
# The number of features of a bar in which all voices sing one note.
_ONE_NOTE = 3
# No step between two notes is as large.
_FIRST_IN_BAR = 1000

# A note's time in its bar, its length in nudges, word, step from the note before, and pitch.
_NoteTraits = tuple[int, int, str, int, int]
# The name of a bar's section, and its place in that.
BarLabel = tuple[str, int]
# Fewer notes than this are not told to have moved with their bars.
_A_PASSAGE = 3


class BarProfile:
    """What a bar is recognized by, whichever voices sing in it."""

    def __init__(
        self, span: range, label: BarLabel, traits: list[_NoteTraits], pickups: Set[PickupKey]
    ) -> None:
        self.start, self.length, self.label = span.start, len(span), label
        self._traits = self._own = traits
        if pickups:
            self._own = [
                (offset, length, lyric, step, pitch)
                for offset, length, lyric, step, pitch in traits
                if pickup_key(len(span) - offset, lyric) not in pickups
            ]
        # Its rhythm, words and intervals, whoever sings them and in whatever key.
        features: list[object] = []
        for offset, length, lyric, step, _ in self._own:
            at = (offset + NUDGE // 2) // NUDGE
            features += (at, length), (at, lyric), (at, step, None)
        self.features = frozenset(features)

    @cached_property
    def notes(self) -> frozenset[object]:
        """Each note's word, interval and rough place, which are seldom all alike by chance."""
        return frozenset(
            ((offset + NUDGE) // (2 * NUDGE), lyric, step)
            for offset, _, lyric, step, _ in self._traits
        )

    @cached_property
    def pitches(self) -> tuple[int, ...]:
        return tuple(sorted(pitch for _, _, _, _, pitch in self._own))

    @property
    def sound(self) -> object:
        """What is equal for two bars that repeat one another exactly."""
        return self.length, self.label, self.features, self.pitches


def bars_of(
    state: State,
    voices: Sequence[Sequence[NoteState]],
    stand_ins: Sequence[Sequence[NoteState]] = (),
    at_least: int = 0,
    pickups: Set[PickupKey] = frozenset(),
) -> list[BarProfile]:
    """Profile each bar of a state from the notes of `voices`.

    A bar in which none of them sings is profiled from `stand_ins`. Pickups are left out of a bar's
    features, as they belong to the next section.
    """
    grid = state.bars()
    labels = [(name, bar) for name, bars in state.sections for bar in range(bars)]
    lasts = (state.bar_of(notes[-1].onset) for notes in (*voices, *stand_ins) if notes)
    count = max(len(labels), at_least, min(max(lasts, default=0), MAX_BARS))
    labels += [("", 0)] * (count - len(labels))
    starts = [to_blicks(grid.start(bar)) for bar in range(count + 1)]
    sung, spare = _traits_by_bar(voices, starts), _traits_by_bar(stand_ins, starts)
    return [
        BarProfile(range(starts[bar], starts[bar + 1]), label, sung[bar] or spare[bar], pickups)
        for bar, label in enumerate(labels)
    ]


def _traits_by_bar(
    voices: Sequence[Sequence[NoteState]], starts: Sequence[int]
) -> list[list[_NoteTraits]]:
    """The traits of the notes in each bar. `starts` are the bar lines."""
    found: list[list[_NoteTraits]] = [[] for _ in starts]
    for notes in voices:
        last_bar = last_pitch = -1
        for onset, end, pitch, lyric, _ in notes:
            bar = index_at(starts, onset + NUDGE // 2)
            step = pitch - last_pitch if bar == last_bar else _FIRST_IN_BAR
            length = (end - onset + NUDGE // 2) // NUDGE
            found[bar].append((onset - starts[bar], length, lyric, step, pitch))
            last_bar, last_pitch = bar, pitch
    return found


def _likeness(old: BarProfile, new: BarProfile) -> float:
    """The share of their features that two bars have in common, from 0 to 1."""
    size = max(len(old.features), len(new.features))
    return len(old.features & new.features) / size if size else 1.0


def _kept_under_their_names(
    old: State, new: State, before: list[BarProfile], after: list[BarProfile]
) -> Iterator[tuple[int, int]]:
    """Pair the bars of sections that have the same name. Only names tell choruses apart."""

    def music(bars: list[BarProfile], span: range) -> tuple[frozenset[object], ...]:
        return tuple(bars[index].features for index in span)

    def played(state: State, bars: list[BarProfile]) -> list[PlayedSection]:
        sections = zip(state.sections, spans_of(state.sections), strict=True)
        return [PlayedSection(name, music(bars, span)) for (name, _), span in sections]

    old_spans, new_spans = spans_of(old.sections), spans_of(new.sections)
    named = namesakes(played(old, before), played(new, after))
    pairs = [(old_spans[i], new_spans[j]) for i, j in named]
    is_in_order = all(one.start < other.start for (_, one), (_, other) in pairwise(pairs))
    if is_in_order and [bar.features for bar in before] == [bar.features for bar in after]:
        # At most a heading moved.
        return
    unchanged = [(a, b) for a, b in pairs if music(before, a) == music(after, b)]
    old_left = {music(before, span) for span in {*old_spans} - {span for span, _ in unchanged}}
    new_left = {music(after, span) for span in {*new_spans} - {span for _, span in unchanged}}
    for olds, news in pairs:
        was, now = music(before, olds), music(after, news)
        if was == now:
            yield from zip(olds, news, strict=True)
            continue
        is_kept = shares_most_notes([before[bar] for bar in olds], [after[bar] for bar in news])
        if not is_kept and (was in new_left or now in old_left):
            # It stands whole under another name, as when verses are numbered anew.
            continue
        head, tail = shared_ends(was, now)
        yield from zip(olds[:head], news, strict=False)
        yield from zip(olds[::-1][:tail], news[::-1], strict=False)
        old_rest, new_rest = olds[head : len(olds) - tail], news[head : len(news) - tail]
        if is_kept or len(old_rest) == len(new_rest) == 1:
            # A pasted copy of the old section must not outbid the section itself.
            within = _BarMatcher([before[at] for at in old_rest], [after[at] for at in new_rest])
            within.take_runs()
            yield from ((old_rest[i], new_rest[j]) for i, j in within.forward.items())


def _opening_sections(
    old: State, before: list[BarProfile], after: list[BarProfile]
) -> Iterator[tuple[int, int]]:
    """Pair the bars of the sections with which a project begins just as the text did.

    A project has no section names, so these could otherwise be taken for a later repeat.
    """
    same, _ = shared_ends([bar.features for bar in before], [bar.features for bar in after])
    for span in spans_of(old.sections):
        if span.stop <= same:
            yield from zip(span, span, strict=True)


def _is_same_or_edited(old: BarProfile, new: BarProfile) -> bool:
    return old.notes == new.notes or _likeness(old, new) > _EDITED


def shares_most_notes(one: Sequence[BarProfile], other: Sequence[BarProfile]) -> bool:
    """Whether more than half of the notes of the fuller run of bars are in the other too."""
    ours, theirs = (Counter(note for bar in bars for note in bar.notes) for bars in (one, other))
    return 2 * (ours & theirs).total() > max(ours.total(), theirs.total())


class _BarMatcher:
    """Pairs bars in runs that moved by one distance, the best first, so that sections can move."""

    def __init__(
        self, old: list[BarProfile], new: list[BarProfile], known: Iterable[tuple[int, int]] = ()
    ) -> None:
        self._old, self._new = old, new
        self.forward: dict[int, int] = {}
        self._backward: dict[int, int] = {}
        self._worths: dict[int, list[tuple[int, float, float]]] = {}
        for pair in known:
            self._pair(*pair)

    def take_runs(self) -> None:
        # Unchanged bars go first: a verse that moved is then not taken for another with new words.
        self._take_runs(1.0)
        self._take_runs(_ALIKE)

    def complete(self) -> dict[int, int]:
        self.take_runs()
        self._prefer_earlier_repeats()
        self._fill_in_place()
        return self.forward

    def _pair(self, old: int, new: int) -> None:
        """Pair two bars, in place of any pair that either was in."""
        self.forward.pop(self._backward.get(new, -1), None)
        self._backward.pop(self.forward.get(old, -1), None)
        self.forward[old], self._backward[new] = new, old

    def _distances(self) -> list[int]:
        """The distances, in bars, by which the unpaired bars have most likely moved."""
        holders: dict[object, list[int]] = {}
        for index, bar in enumerate(self._old):
            if index not in self.forward:
                for key in (bar.features, bar.label, bar.pitches):
                    holders.setdefault(key, []).append(index)
        votes: Counter[int] = Counter()
        for index, bar in enumerate(self._new):
            if index in self._backward:
                continue
            for key in (bar.features, bar.label, bar.pitches):
                found = holders.get(key, [])
                near = max(bisect_right(found, index) - _COMMONEST // 2, 0)
                votes.update(index - old for old in found[near : near + _COMMONEST])
        likely = [distance for distance, _ in votes.most_common(_MOST_SHIFTS_TRIED)]
        return sorted({0, len(self._new) - len(self._old), *likely}, key=abs)

    def _worths_at(self, distance: int) -> list[tuple[int, float, float]]:
        """Each old bar, how like the bar at that distance it is, and what that adds to a run."""
        if distance not in self._worths:
            row = self._worths[distance] = []
            for index in range(max(-distance, 0), min(len(self._old), len(self._new) - distance)):
                old, new = self._old[index], self._new[index + distance]
                likeness = _likeness(old, new)
                worth = 2 * likeness - 0.9 if old.features or new.features else 0.05
                for_pitches = 0.1 if old.pitches and old.pitches == new.pitches else 0.0
                for_label = 0.2 if old.label == new.label else 0.0
                worth += for_pitches + for_label
                row.append((index, likeness, worth))
        return self._worths[distance]

    def _best_run(self, distance: int, least: float) -> tuple[float, list[int]]:
        """The worth and the old bars of the best run at a distance, of bars `least` alike."""
        best_total = total = 0.0
        run: list[int] = []
        best_run, best_length = run, 0
        for index, likeness, worth in self._worths_at(distance):
            if index in self.forward or index + distance in self._backward or total + worth <= 0:
                total, run = 0.0, []
                continue
            total += worth
            # An empty bar is like any other, and one long note much like another. They go only
            # with a run or under their own name.
            old, new = self._old[index], self._new[index + distance]
            is_telling = old.features and (likeness == 1 or len(old.features) > _ONE_NOTE)
            if likeness >= least and (is_telling or run or old.label == new.label):
                run.append(index)
            if run and total > best_total:
                best_total, best_run, best_length = total, run, len(run)
        return best_total, best_run[:best_length]

    def _take_runs(self, least: float) -> None:
        """Pair the best run of bars that are `least` alike, until none is left."""
        for rounds in range(_MOST_ROUNDS):
            if len(self.forward) == min(len(self._old), len(self._new)):
                return
            runs = [(*self._best_run(distance, least), distance) for distance in self._distances()]
            runs.sort(key=lambda each: -round(each[0], 6))
            _, best_run, _ = runs[0]
            if not best_run:
                return
            # Each round reads the whole song, so one that is cut to pieces takes many at a time.
            for _, run, distance in runs if rounds >= _CAREFUL_ROUNDS else runs[:1]:
                if not any(i in self.forward or i + distance in self._backward for i in run):
                    for index in run:
                        self._pair(index, index + distance)

    def _prefer_earlier_repeats(self) -> None:
        """Among equal bars, pair the earliest: when `x2` becomes `x3`, the third time is new."""
        for new in range(len(self._new)):
            old = self._backward.get(new - 1, -2) + 1 if new else 0
            if not 0 <= old < len(self._old) or self._old[old].sound != self._new[new].sound:
                continue
            inserted = new not in self._backward and self.forward.get(old, -1) > new
            removed = old not in self.forward and self._backward.get(new, -1) > old
            if inserted or removed:
                self._pair(old, new)

    def _fill_in_place(self) -> None:
        """Pair the bars that were rewritten past knowing, by their place beside paired ones."""
        for step in (1, -1):
            # Where the bar before went. The two versions' starts and ends count as paired.
            beside: int | None = -1 if step == 1 else len(self._new)
            for old in range(len(self._old))[::step]:
                if beside is not None and old not in self.forward:
                    new = beside + step
                    if 0 <= new < len(self._new) and new not in self._backward:
                        self._pair(old, new)
                beside = self.forward.get(old)


class Alignment(NamedTuple):
    """The bars of two versions, and which became which."""

    old: list[BarProfile]
    new: list[BarProfile]
    # From an old bar's number to its new one.
    forward: dict[int, int]

    def time_map(self) -> TimeMap:
        """The same moves in blicks. What lies beyond the last bar goes with the song's end."""
        before, after, forward = self
        if not before or not after:
            return TimeMap()
        stretches = [MovedStretch(-FOREVER, 0, 0)]
        for index, target in forward.items():
            bar = before[index]
            end = bar.start + min(bar.length, after[target].length)
            stretches.append(MovedStretch(bar.start, end, after[target].start - bar.start))
        old_end, new_end = (bars[-1].start + bars[-1].length for bars in (before, after))
        # Where the song only grew at its end, what lay beyond it stays where it is.
        grew = new_end >= old_end and TimeMap(stretches).stretches == [(-FOREVER, old_end, 0)]
        beyond = MovedStretch(old_end, FOREVER, 0 if grew else new_end - old_end)
        return TimeMap([*stretches, beyond])


def align_bars(
    old: State, new: State, before: list[BarProfile], after: list[BarProfile]
) -> Alignment:
    """Pair the bars of two states. `before` and `after` are their profiles."""
    could_be_unmoved = not old.sections and len(before) <= len(after)
    if could_be_unmoved and all(map(_is_same_or_edited, before, after)):
        # With no names to go by, an edited bar would lose its place to a repeat of the old one.
        return Alignment(before, after, {bar: bar for bar in range(len(before))})
    if new.sections:
        known = _kept_under_their_names(old, new, before, after)
    else:
        known = _opening_sections(old, before, after)
    return Alignment(before, after, _BarMatcher(before, after, known).complete())


def bars_moved(base: State, held: State, links: Mapping[int, int]) -> Alignment | None:
    """Where a text's bars lie in a project. None unless moving them explains more of its notes."""
    pickups = pickups_in(base)
    before = bars_of(base, [base.parts[old].anchored_notes() for old in links], pickups=pickups)
    tracks = [held.parts[track].notes for track in set(links.values())]
    after = bars_of(held, tracks, at_least=len(before), pickups=pickups)
    in_place = sum(len(old.notes & new.notes) for old, new in zip(before, after, strict=False))
    if sum(len(bar.notes) for bar in before) - in_place < _A_PASSAGE:
        return None
    alignment = align_bars(base, held, before, after)
    moved = sum(len(before[old].notes & after[new].notes) for old, new in alignment.forward.items())
    return alignment if moved - in_place >= _A_PASSAGE else None


def bar_order(song: State, held: State) -> list[int | None] | None:
    """For each bar of a project, the song's that stands there. None if all are in their places."""
    tracks = {number: part.clue.position for number, part in enumerate(song.parts)}
    alignment = bars_moved(song, held, {part: at for part, at in tracks.items() if at >= 0})
    if alignment is None:
        return None
    bars = sum(length for _, length in song.sections)
    backward = {new: old for old, new in alignment.forward.items() if old < bars}
    order = [backward.get(bar) for bar in range(max(backward, default=-1) + 1)]
    # The project has no last bar, so the empty ones that close the song follow its last note.
    last = max((old for old in range(bars) if alignment.old[old].notes), default=-1)
    return order + [old for old in range(last + 1, bars) if old not in backward.values()]
