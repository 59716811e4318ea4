"""The order in which the bars are played, through repeats, endings and jumps."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from descant.formats.importing.report import ImportReport
from descant.formats.musicxml.printed import PrintedBar
from descant.source import limits
from descant.source.diagnostics import DescantError

TOO_LONG = f"with its repeats, the score lasts more than {limits.MAX_BARS:,} bars, the limit"
_MOST_SIGNS = 500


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


def repeats_of(bars: Sequence[PrintedBar]) -> list[Repeat]:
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


def route_of(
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
        for jump, sign in (("dalsegno", "segno"), ("tocoda", "coda")):
            if jump in here and _target(signs, here, jump, sign, index) is None:
                report.in_bar(index, f"A jump is not taken, as its {sign} sign is missing")
