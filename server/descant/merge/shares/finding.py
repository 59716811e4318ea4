"""Finds in a track's curves the gestures that builds have laid there.

The record says where the last build laid each one. But the user may have moved it since, with its
note or without, and another build may have laid the text's newer ones. So every likely shape is
looked for, the surest first, and each that is found is taken away before the search goes on.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator
from typing import NamedTuple

from descant.merge.curve_segments import points_within
from descant.merge.plan.entry import PlanEntry
from descant.merge.plan.track_plan import TrackPlan
from descant.merge.shares import evidence
from descant.merge.shares.arithmetic import cropped, subtract
from descant.merge.shares.model import Gesture
from descant.merge.shares.shaping import gestures_over
from descant.merge.state import NUDGE, NoteState, Points
from descant.source.grouping import grouped
from descant.svp.editor import Home

# One curve of one group.
Layer = tuple[Home, str]
# A gesture by its note and its key.
GestureOf = tuple[PlanEntry, tuple[str, str]]


class FoundGesture(NamedTuple):
    """A note's gesture where the project has it. With no `home`, it was erased or drawn over."""

    gesture: Gesture
    home: Home | None
    # The user has been told what stands in its place.
    is_told: bool = False


class _Guess(NamedTuple):
    """A shape that a note's gesture may have in one group."""

    entry: PlanEntry
    gesture: Gesture
    home: Home
    is_recorded: bool
    # It lies as if it had gone with a note's edge. Marks are mostly laid before edges are nudged.
    follows_an_edge: bool = False


class GestureFinder:
    """Searches one track. `curve_of` gives its curves as lists, which the search uses up."""

    def __init__(self, plan: TrackPlan, curve_of: Callable[[Home, str], Points]) -> None:
        self._plan, self._curve_of, self._main = plan, curve_of, plan.track.homes[0]
        self._is_in_doubt = plan.doubts_marks
        self._has_no_record = self._is_in_doubt and plan.log.choices.overrules
        self.shapes: dict[Layer, list[Points]] = defaultdict(list)
        self.gestures: dict[GestureOf, FoundGesture] = {}
        self._on_record: dict[GestureOf, list[_Guess]] = {}

    def run(self) -> None:
        guesses = list(map(self._within_its_curve, [*self._recorded(), *self._written()]))
        recorded = [guess for guess in guesses if guess.is_recorded]
        self._on_record = grouped(recorded, lambda guess: (guess.entry, guess.gesture.key))
        alike = grouped(guesses, lambda g: (g.home, g.gesture.curve, *g.gesture.points))
        waiting = [some for some in alike.values() if self._curve_for(some[0])]
        # Levels that meet share their corners, so one may show only when its neighbours are gone.
        for _ in range(2):
            waiting.sort(key=lambda some: -self._gain(some[0]))
            waiting = [some for some in waiting if not (self._is_sure(some) and self._take(some))]
        # So may a small shape that runs into a large one.
        for test in (evidence.has_points_of, *(evidence.has_most_of, evidence.has_outline_of) * 2):
            if test is evidence.has_outline_of:
                waiting = sorted(filter(self._is_sought, waiting), key=self._rank_by_outline)
            for some in waiting:
                lacking = [g for g in some if (g.entry, g.gesture.key) not in self.gestures]
                if lacking and self._is_likely(lacking[0], test):
                    self._take(lacking)
        for key, (first, *_) in self._on_record.items():
            self.gestures.setdefault(key, FoundGesture(first.gesture, None))

    def _curve_for(self, guess: _Guess) -> Points:
        return self._curve_of(guess.home, guess.gesture.curve)

    def _within_its_curve(self, guess: _Guess) -> _Guess:
        """A group that was cut out of a longer one may have only a part of a shape."""
        curve, points = self._curve_for(guess), guess.gesture.points
        if guess.home is self._main or not curve:
            return guess
        start, end = curve[0][0], curve[-1][0]
        kept = points_within(points, start, end + 1)
        is_cut = 1 < len(kept) < len(points)
        if not (is_cut and all(points_within(curve, at, at + 1) for at, _ in kept)):
            return guess
        return guess._replace(gesture=guess.gesture._replace(points=cropped(points, start, end)))

    def _gain(self, guess: _Guess) -> int:
        return evidence.corners_explained(self._curve_for(guess), guess.gesture.points)

    def _is_sought(self, alike: list[_Guess]) -> bool:
        return any((each.entry, each.gesture.key) not in self.gestures for each in alike)

    def _rank_by_outline(self, alike: list[_Guess]) -> tuple[bool, bool, float]:
        """What was recorded comes first, and at the place where it fits best."""
        guess = alike[0]
        calming = evidence.calming(self._curve_for(guess), guess.gesture.points)
        return not guess.is_recorded, all(each.follows_an_edge for each in alike), -calming

    def _is_sure(self, alike: list[_Guess]) -> bool:
        guess = alike[0]
        is_plain = evidence.is_plainly_in(self._curve_for(guess), guess.gesture.points)
        return is_plain and not self._fits_by_chance(guess)

    def _fits_by_chance(self, guess: _Guess) -> bool:
        """Whether a new shape fits only in what it shares with the one that was recorded.

        A pencil that replaced points of that one may have left a point where the new one has.
        """
        curve, points = self._curve_for(guess), guess.gesture.points
        return not guess.is_recorded and any(
            rival.home is guess.home
            and evidence.has_traces_of(curve, rival.gesture.points)
            and not evidence.explains_more(curve, points, rival.gesture.points)
            for rival in self._on_record.get((guess.entry, guess.gesture.key), ())
        )

    def _is_likely(self, guess: _Guess, test: Callable[[Points, Points], bool]) -> bool:
        """A recorded gesture may have been changed since, so one sign will do. Others need both."""
        old = guess.entry.old_share
        is_expected = guess.is_recorded or (self._has_no_record and not (old and old.gestures))
        # With no record to back it, a shape's few points may be there by chance.
        is_expected &= not (self._is_in_doubt and test is evidence.has_points_of)
        tests = [test] if is_expected else [evidence.has_points_of, evidence.has_outline_of]
        passes = all(each(self._curve_for(guess), guess.gesture.points) for each in tests)
        return passes and not self._fits_by_chance(guess)

    def _take(self, alike: list[_Guess]) -> bool:
        """Take a shape out of its curve, and note it for each note whose it may be."""
        gesture, home = alike[0].gesture, alike[0].home
        subtract(self._curve_for(alike[0]), gesture.points)
        self.shapes[home, gesture.curve].append(gesture.points)
        for entry, each, *_ in alike:
            found = FoundGesture(each, home)
            known = self.gestures.setdefault((entry, each.key), found)
            if entry.held and abs(known.gesture.start - entry.held.onset) >= NUDGE:
                self.gestures[entry, each.key] = found
        return True

    def _homes_of(self, entry: PlanEntry) -> list[Home]:
        return [*dict.fromkeys([entry.home, self._main])] if entry.held else self._plan.track.homes

    def _recorded(self) -> Iterator[_Guess]:
        """The last build's gestures: where it laid them, or moved with their bars or notes."""
        for entry in self._plan.followed:
            is_resized = bool(entry.held and entry.was and entry.held.length != entry.was.length)
            for gesture in entry.old_share.gestures if entry.old_share else ():
                with_bar = self._plan.context.moved_there.shift_at(gesture.start) or 0
                with_note = entry.held.onset - gesture.start if entry.held else with_bar
                # The note may have been nudged as well.
                on_the_grid = round(with_note / (2 * NUDGE)) * 2 * NUDGE
                for move in dict.fromkeys([0, with_bar, with_note, on_the_grid]):
                    follows_an_edge = is_resized and move not in (0, with_bar, on_the_grid)
                    for home in self._homes_of(entry):
                        yield _Guess(entry, gesture.moved(move), home, True, follows_an_edge)

    def _written(self) -> Iterator[_Guess]:
        """The text's marks, shaped over the project's notes with their nudges and without."""
        plan = self._plan
        for entries in grouped(
            plan.existing, lambda entry: len(plan.voices) > 1 and entry.part
        ).values():
            shares = {at: share for at, e in enumerate(entries) if (share := plan.share_of(e))}
            marks = {at: share.marks for at, share in shares.items()}
            held = [entry.held for entry in entries if entry.held]
            plain = list(map(without_nudges, entries))
            for notes in [held, plain][: 1 + (held != plain)] if marks else ():
                is_nudged = notes != plain
                for at, gesture in gestures_over(notes, marks, plan.context.song.tempos):
                    written = gesture._replace(written=shares[at].written_like(gesture))
                    for home in self._homes_of(entries[at]):
                        yield _Guess(entries[at], written, home, False, is_nudged)


def without_nudges(entry: PlanEntry) -> NoteState:
    """The project's note, timed as a text had it, if one had it so."""
    held, written = entry.held, entry.written
    assert held
    for version in (written and written.moved(-(entry.shift or 0)), entry.was, written):
        if version and version.is_timed_like(held):
            return held.timed_as(version)
    return held
