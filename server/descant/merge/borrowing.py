"""Finds tuning for the text's new notes: what was set aside, or that of the passage they copy."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence, Set
from itertools import groupby
from typing import NamedTuple

from descant.merge.aside import Cut
from descant.merge.doubling import Models
from descant.merge.excerpts import Donor, Lifter, is_tuned
from descant.merge.fate import Fate, with_tuned_edges
from descant.merge.matching import Line, Match, Matcher
from descant.merge.outcome import Outcome
from descant.merge.pickups import pickup_notes
from descant.merge.plan import TrackPlan, Versions
from descant.merge.returning import Returns
from descant.merge.state import NUDGE, Places

_MOST_TIES_WEIGHED = 8
_COPIED = "New notes took the tuning of the passage that they repeat"


class _Source(NamedTuple):
    voice: str
    line: Line
    # For notes in the project: their plan and fates.
    plan: TrackPlan | None = None
    fates: Sequence[Fate] = ()
    # For notes that were set aside: the cut's name, and each note's row and number in it.
    cut: str | None = None
    spots: Sequence[tuple[int, int]] = ()


class _Wanted(NamedTuple):
    """The text's notes of one voice, and the fates of those that are new."""

    voice: str
    line: Line
    fresh: Mapping[int, Fate]
    pickups: Set[int]


class Borrower:
    def __init__(
        self,
        plans: Sequence[TrackPlan],
        versions: Versions,
        returns: Returns,
        lifter_of: Callable[[TrackPlan], Lifter],
        outcome: Outcome,
    ) -> None:
        self._plans, self._versions, self._outcome = plans, versions, outcome
        self._lifter_of = lifter_of
        self._cuts, self._returns = returns.cuts, returns
        self._sources = [
            *(each for name, cut in self._cuts.items() for each in _sources_in(name, cut)),
            *self._live_sources(),
        ]
        self._matcher = Matcher([source.line for source in self._sources])
        self._models = Models([fate for plan in plans for fate in plan.fates])

    def _live_sources(self) -> Iterator[_Source]:
        base = self._versions.base
        places = Places(base)
        for plan in self._plans:
            for voice in plan.voices:
                notes = {id(note) for note in base.parts[voice].notes}
                fates = [fate for fate in plan.residents if id(fate.was) in notes]
                fates.sort(key=lambda fate: fate.was.onset if fate.was else 0)
                written = [fate.was for fate in fates if fate.was]
                line = Line(written, [places.of(note.onset) for note in written])
                now = self._versions.edits.voices.get(voice)
                key = (base.parts[voice] if now is None else self._outcome.song.parts[now]).key
                yield _Source(key, line, plan, fates)

    def run(self, fresh: Sequence[Fate]) -> None:
        song = self._outcome.song
        places = Places(song)
        wanted = []
        for part in sorted({fate.part for fate in fresh if fate.part is not None}):
            notes = song.parts[part].notes
            fates = {f.index: f for f in fresh if f.part == part and f.index is not None}
            line = Line(notes, [places.of(note.onset) for note in notes])
            pickups = {at for numbers, _ in pickup_notes(song, song.parts[part]) for at in numbers}
            wanted.append(_Wanted(song.parts[part].key, line, dict(sorted(fates.items())), pickups))
        # A voice's own notes go first, so that a new double can't take them from it.
        for own_only in (True, False):
            for each in wanted:
                self._find_for(each, own_only)
        self._models.lend_timing(fresh)

    def _find_for(self, wanted: _Wanted, own_only: bool) -> None:
        """A pickup takes after the section that it leads into, and only failing that is sought."""
        places = wanted.line.places
        unmatched: list[int] = []
        pickups = []
        for (_, is_pickup), row in groupby(
            wanted.fresh, lambda number: (places[number][:2], number in wanted.pickups)
        ):
            if is_pickup:
                pickups.append(list(row))
                unmatched += [at for at in pickups[-1] if wanted.fresh[at].donor is None]
            else:
                self._find_for_row(wanted, row, unmatched, own_only)
        for pickup in pickups:
            self._find_for_row(wanted, pickup, [], own_only)

    def _find_for_row(
        self, wanted: _Wanted, numbers: Iterable[int], unmatched: list[int], own_only: bool
    ) -> None:
        """`unmatched` holds the new notes since the last match, and is kept up to date."""
        row = [number for number in numbers if wanted.fresh[number].donor is None]
        is_harmony = self._models.are_followed([wanted.fresh[number] for number in row])
        start = 0
        while start < len(row):
            match = self._best(wanted, row, start, is_harmony)
            if match is None:
                unmatched.append(row[start])
                start += 1
                continue
            start = row.index(match.pairs[-1][0], start) + 1
            if not own_only or self._sources[match.line].voice == wanted.voice:
                self._take(wanted, self._matcher.with_pickup(wanted.line, unmatched, match))
            unmatched.clear()

    def _best(
        self, wanted: _Wanted, row: Sequence[int], first: int, is_harmony: bool
    ) -> Match | None:
        here = wanted.line.places[row[first]]
        original = self._outcome.song.originals.get(here.section, here.section)

        def rank(match: Match) -> tuple[int, ...]:
            source = self._sources[match.line]
            there = source.line.places[match.pairs[0][1]]
            is_aside = source.cut is not None
            is_named_so = there.section == (here.section if is_aside else original)
            return (
                is_aside and is_named_so and there.offset == here.offset and bool(here.section),
                match.score,
                # The song may have been transposed since the cut.
                not match.semitones or (is_aside and source.voice == wanted.voice),
                source.voice == wanted.voice,
                is_named_so,
                is_aside,
                is_aside and there == here,
                not match.semitones,
            )

        matches = [
            match
            for match in self._matcher.matches(wanted.line, row, first, original)
            if self._may_lend(wanted, match, is_harmony)
        ]
        if not matches:
            return None
        best = max(map(rank, matches))
        ties = [match for match in matches if rank(match) == best][:_MOST_TIES_WEIGHED]
        source = self._sources[ties[0].line]
        if len(ties) == 1 or source.cut:
            return ties[0]
        return next((m for m in ties if is_tuned(self._donors(m)[0].excerpt)), ties[0])

    def _may_lend(self, wanted: _Wanted, match: Match, is_harmony: bool) -> bool:
        source, (number, at) = self._sources[match.line], match.pairs[0]
        is_own = source.voice == wanted.voice
        if source.cut is None:
            has_partner = self._models.has_partner(wanted.fresh[number])
            is_apart = not is_harmony and (is_own or not has_partner)
            return is_apart and self._matcher.is_a_copy(wanted.line, match)
        is_in_place = source.line.places[at] == wanted.line.places[number]
        if source.spots[at] in self._returns.spots[source.cut] and not (is_own and is_in_place):
            return False
        if is_harmony and not (is_own or is_in_place):
            return False
        row, _ = source.spots[at]
        is_as_it_was = match.whole >= len(self._cuts[source.cut].rows[row].places)
        is_last_cut = source.cut == next(iter(self._cuts))
        if is_own and match.whole and (is_in_place or (is_as_it_was and is_last_cut)):
            return 2 * match.in_tune >= len(match.pairs)
        is_a_row = is_as_it_was and match.whole > 1 and not match.semitones
        return is_a_row or self._matcher.is_a_copy(wanted.line, match)

    def _donors(self, match: Match) -> list[Donor]:
        source = self._sources[match.line]
        if source.cut is not None:
            rows = self._cuts[source.cut].rows
            spots = (source.spots[at] for _, at in match.pairs)
            return [Donor(rows[row].excerpt, number) for row, number in spots]
        assert source.plan
        fates = [source.fates[at] for _, at in match.pairs]
        donors = self._lifter_of(source.plan).donors(fates, are_leaving=False)
        return [donors[fate] for fate in fates]

    def _take(self, wanted: _Wanted, match: Match) -> None:
        source = self._sources[match.line]
        donors = self._donors(match)
        tuned = {id(d.excerpt): d.excerpt for d in donors}
        has_tuning = any(map(is_tuned, tuned.values()))
        for (number, at), donor in zip(match.pairs, donors, strict=True):
            fate = wanted.fresh[number]
            assert fate.written
            fate.donor, fate.shift, fate.semitones = donor, match.shift, match.semitones
            if source.cut is not None:
                self._returns.spots[source.cut].add(source.spots[at])
                fate.is_returning = True
            if source.cut is not None or not source.fates[at].is_theirs:
                held, was = donor.held.moved(match.shift), donor.written.moved(match.shift)
                if held.shares_time_with(was) or abs(held.onset - was.onset) < NUDGE:
                    fate.target = with_tuned_edges(held, was, fate.written)
            if has_tuning:
                what = "Tuning that was set aside is back" if source.cut else _COPIED
                self._outcome.say_at(f"{what}, in {{bars}}.", fate.written.onset)
        if source.cut is not None:
            moves = self._returns.moves.setdefault(source.cut, [])
            moves.append((donors[0].written.onset, match.shift))


def _sources_in(name: str, cut: Cut) -> Iterator[_Source]:
    """Each voice as the text had it, and as the project did, since it may return as either."""
    for voice in dict.fromkeys(row.voice for row in cut.rows if row.voice is not None):
        notes = sorted(
            (written.onset, (at, number), written, row.places[number])
            for at, row in enumerate(cut.rows)
            if row.voice == voice
            for number, written in enumerate(row.excerpt.written)
        )
        spots, places = [spot for _, spot, _, _ in notes], [place for *_, place in notes]
        in_text = [note for _, _, note, _ in notes]
        held = (Donor(cut.rows[at].excerpt, number).held for at, number in spots)
        in_project = [
            note._replace(pitch=there.pitch, lyric=there.lyric)
            for note, there in zip(in_text, held, strict=True)
        ]
        for version in [in_text] if in_project == in_text else [in_text, in_project]:
            yield _Source(voice, Line(version, places), cut=name, spots=spots)
