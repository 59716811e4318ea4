"""Decides which line of words each pass sings, and adds passes for verses that have none."""

from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from math import ceil
from typing import NamedTuple

from descant.formats.importing.report import ImportReport
from descant.formats.musicxml.lines import SingerLine
from descant.formats.musicxml.printed import PrintedBar
from descant.formats.musicxml.route import TOO_LONG, BarVisit, Repeat, repeats_of, route_of
from descant.source import limits
from descant.source.diagnostics import DescantError

# A line under fewer of the syllables than this is an alternative wording, and no verse.
_VERSE_SHARE = 0.2
_SPARSE_SHARE = 0.1


class VersePlan(NamedTuple):
    # One round: from the top to the end.
    steps: Sequence[BarVisit]
    rounds: int
    # The stretch that each bar is in. A stretch is always played whole.
    stretches: dict[int, range]
    visits: Counter[int]

    def every_step(self) -> list[tuple[int, BarVisit]]:
        return [(number, step) for number in range(self.rounds) for step in self.steps]


def plan_of(
    bars: Sequence[PrintedBar], lines: Sequence[SingerLine], report: ImportReport
) -> VersePlan:
    """Plan the route, with more passes or whole rounds if some verses would go unsung."""
    repeats = repeats_of(bars)
    plan = _one_round(route_of(bars, repeats, {}))
    lead = max(lines, key=SingerLine.syllable_count, default=None)
    if lead is None or not (wanted := _verses_without_a_pass(lead, plan)):
        return plan
    around = {stretch: _repeat_around(stretch, repeats) for stretch in wanted}
    if all(around.values()):
        extra: dict[Repeat, int] = {}
        for stretch, repeat in around.items():
            if repeat and stretch.start not in repeat.endings:
                more = wanted[stretch] - plan.visits[stretch.start]
                extra[repeat] = max(extra.get(repeat, 0), more)
                report.in_bar(max(repeat.returns), "A repeat is taken once for each verse")
        return _one_round(route_of(bars, repeats, extra))
    rounds = max(ceil(verses / plan.visits[stretch.start]) for stretch, verses in wanted.items())
    if rounds * len(plan.steps) > limits.MAX_BARS:
        raise DescantError(TOO_LONG)
    report.say(f"The score has more verses than repeats, so all of it is sung {rounds} times.")
    return plan._replace(rounds=rounds)


def _one_round(steps: Sequence[BarVisit]) -> VersePlan:
    edges = {step.bar for step in steps[:1]} | {step.bar + 1 for step in steps[-1:]}
    for before, after in pairwise(steps):
        if after.bar != before.bar + 1 or (before.turn is None) != (after.turn is None):
            edges |= {before.bar + 1, after.bar}
    spans = [range(first, stop) for first, stop in pairwise(sorted(edges))]
    stretches = {bar: span for span in spans for bar in span}
    return VersePlan(steps, 1, stretches, Counter(step.bar for step in steps))


def _repeat_around(stretch: range, repeats: Sequence[Repeat]) -> Repeat | None:
    inside = (r for r in repeats if r.returns and r.start <= stretch.start <= r.last)
    return next(inside, None)


def _verses_without_a_pass(line: SingerLine, plan: VersePlan) -> dict[range, int]:
    """Return the number of verses in each stretch that has more of them than passes."""
    wanted = {}
    surplus = 0
    for stretch in dict.fromkeys(plan.stretches.values()):
        depths = sorted(filter(None, map(len, _stacks(line, stretch))), reverse=True)
        verses = depths[int(len(depths) * _VERSE_SHARE)] if depths else 0
        if verses > plan.visits[stretch.start] > 0:
            wanted[stretch] = verses
            surplus += sum(depth > plan.visits[stretch.start] for depth in depths)
    return wanted if surplus >= _VERSE_SHARE * line.syllable_count() else {}


def _stacks(line: SingerLine, stretch: range) -> list[list[int]]:
    """List the verses under each note."""
    notes = (note for bar in stretch for note in line.notes.get(bar, ()))
    return [[verse for verse in note.syllables if verse > 0] for note in notes]


class Verses:
    """Says which verse one singer's line sings on each pass."""

    def __init__(self, line: SingerLine, plan: VersePlan) -> None:
        self._plan = plan
        self._of_stretch: dict[range, list[int]] = {}
        self._counts: dict[range, Counter[int]] = {}
        for stretch in dict.fromkeys(plan.stretches.values()):
            stacks = _stacks(line, stretch)
            passes = plan.visits[stretch.start] * plan.rounds
            counts = self._counts[stretch] = Counter(verse for stack in stacks for verse in stack)
            deepest = max(map(len, stacks), default=0)
            # The fullest lines, of which the first few have a pass.
            full = [
                verse for verse, _ in counts.most_common(max(deepest, min(passes, len(counts))))
            ]
            self._of_stretch[stretch] = sorted(full if deepest > 1 else full[:1])

    def count(self, bar: int) -> int:
        """Count the verses around a bar, without those that only change a few words."""
        verses = self._of_stretch[self._plan.stretches[bar]]
        return sum(not self.is_sparse(bar, verse) for verse in verses)

    def is_sparse(self, bar: int, verse: int) -> bool:
        counts = self._counts[self._plan.stretches[bar]]
        return counts[verse] < _SPARSE_SHARE * max(counts.values(), default=0)

    def at(self, round_number: int, step: BarVisit) -> int:
        """Return the number of the verse that is sung on this visit to a bar."""
        verses = self._of_stretch[self._plan.stretches[step.bar]] or [1]
        visits, rounds = self._plan.visits[step.bar], self._plan.rounds
        if rounds > 1 and len(verses) <= rounds:
            return verses[round_number % len(verses)]
        if rounds == 1 and step.turn in verses and len(verses) > visits:
            return step.turn or 1
        return verses[(round_number * visits + step.visit) % len(verses)]
