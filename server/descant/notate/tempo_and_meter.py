"""Makes tempos and meters fit the notation, and writes them as `tempo:` and `meter:` settings."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from itertools import pairwise
from operator import attrgetter

from descant.notate.timing import simplest
from descant.notate.values import exact_number, same_float, short_float
from descant.score.time import (
    COMMON_TIME,
    DEFAULT_BPM,
    FASTEST_BPM,
    RAMP_STEP,
    SLOWEST_BPM,
    ZERO,
    Bars,
    Fraction,
    Meter,
    Tempo,
    index_at,
)

_BEAT = attrgetter("beat")
_FEWEST_IN_A_RAMP = 3
# In the order in which they are tried.
_DENOMINATORS = (4, 8, 2, 16, 1, 32)
# Every bar line of those meters lies on a tick.
_TICKS_A_BEAT = 8


class _QuickBars(Bars):
    """Bars in whole ticks, as every note asks for its bar several times and fractions are slow."""

    def __init__(self, changes: Sequence[tuple[int, Meter]]) -> None:
        super().__init__(changes)
        self._known_starts: dict[int, Fraction] = {}
        self._first_ticks = [int(self.start(bar) * _TICKS_A_BEAT) for bar, _ in changes]

    def start(self, bar: int) -> Fraction:
        if bar not in self._known_starts:
            self._known_starts[bar] = super().start(bar)
        return self._known_starts[bar]

    def at(self, beat: Fraction) -> int:
        tick = beat.numerator * _TICKS_A_BEAT // beat.denominator
        index = index_at(self._first_ticks, tick)
        first, meter = self.changes[index]
        length = 4 * _TICKS_A_BEAT * meter.numerator // meter.denominator
        return first + (tick - self._first_ticks[index]) // length


def writable_meters(meters: Sequence[tuple[int, Meter]], remarks: list[str]) -> Bars:
    """Bars whose meters the notation takes, with a remark on each that had to be changed."""
    changes: list[tuple[int, Meter]] = []
    first = next((meter for _, meter in meters), COMMON_TIME)
    for bar, meter in sorted({0: first, **dict(meters)}.items()):
        written = _writable_meter(meter)
        if written != meter:
            remarks.append(f"The meter {meter} at bar {bar + 1} is written as {written}.")
        if not changes or changes[-1][1] != written:
            changes.append((bar, written))
    return _QuickBars(changes)


def _writable_meter(meter: Meter) -> Meter:
    """A meter of the same length that the notation takes, or failing that 4/4."""
    for denominator in (meter.denominator, *_DENOMINATORS):
        numerator = meter.length * denominator / 4
        written = Meter(int(numerator), denominator)
        if numerator.denominator == 1 and written.is_writable:
            return written
    return COMMON_TIME


def writable_tempos(tempos: Sequence[Tempo], remarks: list[str]) -> list[Tempo]:
    """The changes of tempo from beat 0, in the range and with the digits that a text has."""
    by_beat = {ZERO: min(tempos).bpm if tempos else DEFAULT_BPM}
    by_beat |= {simplest(max(beat, ZERO)): bpm for beat, bpm in sorted(tempos, key=_BEAT)}
    if any(not SLOWEST_BPM <= bpm <= FASTEST_BPM for bpm in by_beat.values()):
        remarks.append(f"Tempos are kept within {SLOWEST_BPM:g} to {FASTEST_BPM:g} beats a minute.")
    changes: list[Tempo] = []
    for beat, bpm in by_beat.items():
        written = float(short_float(min(max(bpm, SLOWEST_BPM), FASTEST_BPM)))
        if not changes or changes[-1].bpm != written:
            changes.append(Tempo(beat, written))
    return changes


def meters_in(bars: Bars, first: int, stop: int) -> tuple[Meter, ...]:
    """The meter of each bar from `first`, as far as the last change before `stop`."""
    last_change, _ = bars.changes[bisect_left(bars.changes, (stop,)) - 1]
    return tuple(bars.meter(bar) for bar in range(first, max(first, last_change) + 1))


def tempo_text(tempos: Sequence[Tempo], start: Fraction, end: Fraction | None) -> tuple[str, bool]:
    """The value of a `tempo:` line from one beat up to another, and whether the tempo changes."""
    first = bisect_right(tempos, start, key=_BEAT) - 1
    stop = len(tempos) if end is None else bisect_left(tempos, end, key=_BEAT)
    changes = stop > first + 1 or (first > 0 and tempos[first].beat == start)
    steps = _with_ramp_starts([Tempo(start, tempos[first].bpm), *tempos[first + 1 : stop]])
    words = []
    index = 0
    while index < len(steps):
        beat, bpm = steps[index]
        if ramp := _ramp(steps, index):
            taken, target = ramp
            length = exact_number(taken * RAMP_STEP)
            words.append(f"{short_float(bpm)}>{short_float(target)}:{length}")
            index += taken
            # A closing ramp stays at its target.
            if index == len(steps) - 1 and steps[index].bpm == target:
                break
        else:
            index += 1
            length = f":{exact_number(steps[index].beat - beat)}" if index < len(steps) else ""
            words.append(short_float(bpm) + length)
    return " ".join(words), changes


def _with_ramp_starts(steps: Sequence[Tempo]) -> list[Tempo]:
    """Add each ramp's first step, which changes nothing and so is missing from the changes."""
    whole = [steps[0]]
    for index in range(1, len(steps)):
        first = Tempo(steps[index].beat - RAMP_STEP, whole[-1].bpm)
        if first.beat > whole[-1].beat and _is_even([first, *steps[index : index + 3]]):
            whole.append(first)
        whole.append(steps[index])
    return whole


def _is_even(steps: Sequence[Tempo]) -> bool:
    return len(steps) > _FEWEST_IN_A_RAMP and _even_until(steps, 0) == len(steps)


def _even_until(steps: Sequence[Tempo], first: int) -> int:
    """The end of the steps from `first` that are evenly spaced and rise or fall alike."""
    stop = first + 1
    while stop < len(steps) and steps[stop].beat - steps[stop - 1].beat == RAMP_STEP:
        slope = steps[first + 1].bpm - steps[first].bpm
        if abs(steps[stop].bpm - steps[stop - 1].bpm - slope) > 1e-3:
            break
        stop += 1
    return stop


def _ramp(steps: Sequence[Tempo], first: int) -> tuple[int, float] | None:
    """How many steps from here make an even ramp, and the tempo that it leads to."""
    stop = _even_until(steps, first)
    taken = stop - 1 - first
    if taken < _FEWEST_IN_A_RAMP:
        return None
    bpm, target = steps[first].bpm, steps[stop - 1].bpm
    rebuilt = (round(bpm + (target - bpm) * (step / taken), 6) for step in range(taken))
    pairs = zip(rebuilt, steps[first:stop], strict=False)
    return (taken, target) if all(same_float(ours, step.bpm) for ours, step in pairs) else None


def same_tempos(built: Sequence[Tempo], wanted: Sequence[Tempo]) -> bool:
    """Whether a built song changes tempo just as wanted, to the precision of a project."""
    changes = [built[0], *(new for old, new in pairwise(built) if not same_float(old.bpm, new.bpm))]
    return len(changes) == len(wanted) and all(
        ours.beat == theirs.beat and same_float(ours.bpm, theirs.bpm)
        for ours, theirs in zip(changes, wanted, strict=True)
    )
