"""The settings that a section must state, now that others come before it."""

from bisect import bisect_left, bisect_right
from collections.abc import Mapping, Sequence
from itertools import pairwise

from descant.edit.settings import settings_of
from descant.language.outline import Reading, Stated
from descant.notate.values import exact_number
from descant.score.model import Score
from descant.score.time import ZERO, Fraction, Meter, Tempo


class Carried:
    """Follows the settings in force from one section to the next, as unfolding does."""

    def __init__(self, song: Mapping[str, Stated]) -> None:
        self._in_force = Reading().under(song)

    def pass_over(self, stated: Mapping[str, Stated]) -> None:
        self._in_force = self._in_force.under(stated)

    def enter(
        self,
        stated: Mapping[str, Stated],
        copied: Reading | None,
        wanted: Reading | None,
        meters: Sequence[Meter],
    ) -> tuple[Reading, dict[str, str]]:
        """How a section is read, and the settings that it needs for that beside those `stated`.

        It has one of `meters` a bar. With no `wanted` reading, nothing else matters to it.
        """
        reading = (copied or self._in_force).under(stated)
        missing: dict[str, str] = {}
        if _one_a_bar(reading.meter, len(meters)) != list(meters):
            reading = reading._replace(meter=_without_repeats_at_end(meters))
            missing["meter"] = settings_of(reading)["meter"]
        if wanted:
            missing |= {
                name: text
                for name, text in settings_of(wanted).items()
                if name != "meter" and getattr(reading, name) != getattr(wanted, name)
            }
            reading = reading._replace(key=wanted.key, unit=wanted.unit, swing=wanted.swing)

        added = {name: getattr(reading, name) for name in missing}
        self._in_force = self._in_force.under(stated)._replace(**added)
        if copied is None or "meter" in stated or "meter" in missing:
            self._in_force = self._in_force.after(len(meters))
        return reading, missing


def _one_a_bar(meters: Sequence[Meter], bars: int) -> list[Meter]:
    return [meters[min(bar, len(meters) - 1)] for bar in range(bars)]


def _without_repeats_at_end(meters: Sequence[Meter]) -> tuple[Meter, ...]:
    end = len(meters)
    while end > 1 and meters[end - 2] == meters[-1]:
        end -= 1
    return tuple(meters[:end])


def tempos_between(score: Score, start: Fraction, end: Fraction) -> list[Tempo]:
    """Counted from `start`, where the first stands."""
    first = bisect_right(score.tempos, start, key=lambda tempo: tempo.beat) - 1
    stop = bisect_left(score.tempos, end, key=lambda tempo: tempo.beat)
    tempos = [Tempo(ZERO, score.tempos[first].bpm)]
    for beat, bpm in score.tempos[first + 1 : stop]:
        if bpm != tempos[-1].bpm:
            tempos.append(Tempo(beat - start, bpm))
    return tempos


def tempo_text(tempos: Sequence[Tempo]) -> str:
    steps = [
        f"{one.bpm:.10g}:{exact_number(other.beat - one.beat)}" for one, other in pairwise(tempos)
    ]
    return " ".join([*steps, f"{tempos[-1].bpm:.10g}"])
