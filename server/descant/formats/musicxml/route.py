"""The order in which the bars are played, and which verse each pass sings.

It follows repeats, endings and jumps, and adds passes for verses that would have none.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from math import ceil
from typing import NamedTuple

from descant.formats.importing.input_file import ImportReport
from descant.formats.musicxml.lines import SingerLine
from descant.formats.musicxml.printed import PrintedBar
from descant.score.time import Fraction
from descant.source import limits
from descant.source.diagnostics import DescantError

TOO_LONG = f"with its repeats, the score lasts more than {limits.MAX_BARS:,} bars, the limit"
_MOST_SIGNS = 500
# A line under fewer of the syllables than this is an alternative wording, and no verse.
_VERSE_SHARE = 0.2
_SPARSE_SHARE, _SCATTERED_SHARE = 0.1, 0.35


class BarVisit(NamedTuple):
    bar: int
    # How often the bar has been played before.
    visit: int
    # In an ending: which pass of its repeat this is, from 1.
    turn: int | None = None


@dataclass(eq=False)
class Repeat:
    start: int
    # The last bar, that of its last ending if it has any.
    last: int
    passes: int = 2
    # The passes on which each bar of its endings is played.
    endings: dict[int, frozenset[int]] = field(default_factory=dict)
    # The bars at whose end it goes back. With none, a jump leads to its next ending.
    returns: set[int] = field(default_factory=set)


def _repeats_of(bars: Sequence[PrintedBar]) -> list[Repeat]:
    """Pair the repeat signs and endings into repeats."""
    marked = [bar for bar in bars if bar.repeat_ends or bar.ending is not None or bar.signs]
    if len(marked) > _MOST_SIGNS:
        raise DescantError(f"the score has more than {_MOST_SIGNS} repeats and jumps, the limit")
    endings = _endings(bars)
    repeats: list[Repeat] = []
    opened: list[int] = []
    # Where a repeat with no opening sign goes back to.
    resume = 0
    for index, bar in enumerate(bars):
        current = repeats[-1] if repeats and index in repeats[-1].endings else None
        # A sign at the start of a last ending opens the next repeat.
        opens_next = current is not None
        if bar.repeat_starts and not opens_next:
            opened.append(index)
        if index in endings:
            passes = endings[index]
            most = max(max(each) for each in passes.values())
            current = Repeat(opened.pop() if opened else resume, max(passes), most, passes)
            repeats.append(current)
        if bar.repeat_starts and opens_next:
            opened.append(index)
        if current and bar.repeat_ends and not (opened and opened[-1] in current.endings):
            current.returns.add(index)
            if len(set(current.endings.values())) == 1:
                current.passes = max(current.passes + 1, bar.times or 0)
        elif bar.repeat_ends:
            start = opened.pop() if opened else resume
            repeats.append(Repeat(start, index, bar.times or 2, returns={index}))
        if bar.repeat_ends or (current and index == current.last):
            resume = index + 1
    return repeats


def _endings(bars: Sequence[PrintedBar]) -> dict[int, dict[int, frozenset[int]]]:
    """Map the first bar of each run of endings to the passes on which its bars are played."""
    starts = [index for index, bar in enumerate(bars) if bar.ending is not None]
    runs: dict[int, dict[int, frozenset[int]]] = {}
    run: dict[int, frozenset[int]] = {}
    taken: set[int] = set()
    for first, following in zip(starts, [*starts[1:], len(bars)], strict=False):
        passes = bars[first].ending
        if first - 1 not in run or (passes and min(passes) == 1):
            run, taken = runs.setdefault(first, {}), set()
        passes = passes or frozenset({max(taken, default=0) + 1})
        taken |= passes
        span = range(first, following)
        last = next((n for n in span if bars[n].ending_stops or bars[n].repeat_ends), first)
        # A bracket is often drawn over only the first bar of a long ending.
        leads_on = following < len(bars) and min(bars[following].ending or {1}) > 1
        if leads_on and [n for n in span if bars[n].repeat_ends] == [following - 1]:
            last = following - 1
        run |= dict.fromkeys(range(first, last + 1), passes)
    # A second ending whose first has no bracket is played like any other bar.
    return {first: run for first, run in runs.items() if any(1 in each for each in run.values())}


def _route_of(
    bars: Sequence[PrintedBar], repeats: Sequence[Repeat], extra: Mapping[Repeat, int]
) -> list[BarVisit]:
    """List the bars as they are played. `extra` adds passes to repeats, by their first ending."""
    signs = _signs(bars)
    ending_of = {bar: repeat for repeat in repeats for bar in repeat.endings}
    return_of = {bar: repeat for repeat in repeats for bar in repeat.returns}
    turns = dict.fromkeys(repeats, 1)
    visits: Counter[int] = Counter()
    jumped: set[int] = set()
    steps: list[BarVisit] = []
    codas = [_target(signs, here, "tocoda", "coda", bar) for bar, here in enumerate(signs)]
    backs = [_jump_back(signs, bar) for bar in range(len(bars))]
    index, after_jump = 0, False
    for _ in range(20 * limits.MAX_BARS):
        if index >= len(bars):
            return steps
        if len(steps) > limits.MAX_BARS:
            break
        turn = None
        if repeat := ending_of.get(index):
            if max(turns[repeat] - extra.get(repeat, 0), 1) not in repeat.endings[index]:
                index += 1
                continue
            turn = visits[min(repeat.endings) - 1] or turns[repeat]
        steps.append(BarVisit(index, visits[index], turn))
        visits[index] += 1
        repeat, here = return_of.get(index), signs[index]
        if repeat and turns[repeat] < repeat.passes + extra.get(repeat, 0):
            for inner in repeats:
                if inner is not repeat and repeat.start <= inner.start and inner.last < index:
                    turns[inner] = 1
            turns[repeat] += 1
            index = repeat.start
        elif after_jump and "fine" in here:
            return steps
        elif after_jump and (coda := codas[index]) is not None:
            index, after_jump = coda, False
        elif index not in jumped and (back := backs[index]) is not None:
            jumped.add(index)
            # A repeat is not taken again after a jump, so its turn stays at the last.
            for each in repeats:
                if not each.returns and back <= min(each.endings) <= index:
                    turns[each] = min(turns[each] + 1, each.passes)
            index, after_jump = back, True
        else:
            index += 1
    raise DescantError(TOO_LONG)


def _signs(bars: Sequence[PrintedBar]) -> list[dict[str, str]]:
    """Return each bar's signs. Of two coda signs with no words, the first is where to leave."""
    signs = [dict(bar.signs) for bar in bars]
    codas = [each for each in signs if "coda" in each]
    if len(codas) > 1 and not any("tocoda" in each for each in signs):
        codas[0]["tocoda"] = codas[0].pop("coda")
    return signs


def _jump_back(signs: Sequence[Mapping[str, str]], index: int) -> int | None:
    if "dacapo" in signs[index]:
        return 0
    return _target(signs, signs[index], "dalsegno", "segno", index)


def _target(
    signs: Sequence[Mapping[str, str]], here: Mapping[str, str], jump: str, sign: str, index: int
) -> int | None:
    """Return the bar that a jump from here leads to, if there is a jump and it has its sign."""
    if jump not in here:
        return None
    reach = range(index + 1, len(signs)) if sign == "coda" else range(index, -1, -1)
    found = [bar for bar in reach if sign in signs[bar]]
    labelled = [bar for bar in found if signs[bar][sign] == here[jump]]
    return next(iter(labelled + found), None)


def report_route(
    bars: Sequence[PrintedBar], steps: Sequence[BarVisit], report: ImportReport
) -> None:
    signs = _signs(bars)
    played = {step.bar for step in steps}
    for index, here in enumerate(signs):
        if index not in played:
            report.in_bar(index, "The repeats and jumps never reach some bars, which are left out")
        if bars[index].repeat_ends and index in played and _jump_back(signs, index) is not None:
            report.in_bar(index, "A repeat and a jump end in one bar, and the repeat comes first")
        for jump, sign in (("dalsegno", "segno"), ("tocoda", "coda")):
            if jump in here and _target(signs, here, jump, sign, index) is None:
                report.in_bar(index, f"A jump is not taken, as its {sign} sign is missing")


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
    repeats = _repeats_of(bars)
    plan = _one_round(_route_of(bars, repeats, {}))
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
        return _one_round(_route_of(bars, repeats, extra))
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
    """List the verses that have a syllable at each place, where their notes may differ."""
    stacks: dict[tuple[int, Fraction], list[int]] = {}
    for bar in stretch:
        for note in line.notes.get(bar, ()):
            verses = [verse for verse in note.syllables if verse > 0]
            stacks.setdefault((bar, note.onset), []).extend(verses)
    return list(stacks.values())


def _sparse_verses(stacks: Sequence[Sequence[int]]) -> set[int]:
    """Find the verses that only change another's words: very few, or some here and there."""
    worded = [stack for stack in stacks if stack]
    counts = Counter(verse for stack in worded for verse in stack)
    runs = Counter(v for one, other in pairwise([[], *worded]) for v in other if v not in one)
    most = max(counts.values(), default=0)
    return {
        verse
        for verse, count in counts.items()
        if count < _SPARSE_SHARE * most
        or (count < _SCATTERED_SHARE * most and runs[verse] > 2 and count < 4 * runs[verse])
    }


class Verses:
    """Says which verse one singer's line sings on each pass."""

    def __init__(self, line: SingerLine, plan: VersePlan) -> None:
        self._plan = plan
        self._of_stretch: dict[range, list[int]] = {}
        self._sparse: dict[range, set[int]] = {}
        for stretch in dict.fromkeys(plan.stretches.values()):
            stacks = _stacks(line, stretch)
            passes = plan.visits[stretch.start] * plan.rounds
            counts = Counter(verse for stack in stacks for verse in stack)
            self._sparse[stretch] = _sparse_verses(stacks)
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
        return verse in self._sparse[self._plan.stretches[bar]]

    def at(self, round_number: int, step: BarVisit) -> int:
        """Return the number of the verse that is sung on this visit to a bar."""
        verses = self._of_stretch[self._plan.stretches[step.bar]] or [1]
        visits, rounds = self._plan.visits[step.bar], self._plan.rounds
        if rounds > 1 and len(verses) <= rounds:
            return verses[round_number % len(verses)]
        if rounds == 1 and step.turn in verses and len(verses) > visits:
            return step.turn or 1
        return verses[(round_number * visits + step.visit) % len(verses)]
