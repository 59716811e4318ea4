"""How fermatas dip the tempo."""

from bisect import bisect_left
from collections.abc import Sequence
from operator import attrgetter

from descant.score.time import SLOWEST_BPM, Fraction, Tempo, index_at, slice_during

# How many times as long a note lasts under a fermata.
_HOLD = 2
_BEAT = attrgetter("beat")


def dipped(stated: Sequence[Tempo], stretches: Sequence[tuple[Fraction, Fraction]]) -> list[Tempo]:
    """The tempos as they are played, with fermatas over some stretches, in order and apart."""
    tempos: list[Tempo] = []
    done = 0
    for start, end in stretches:
        tempos += stated[done : bisect_left(stated, start, key=_BEAT)]
        for beat, bpm in stated[slice_during(stated, start, end, _BEAT)]:
            tempos.append(Tempo(max(beat, start), max(bpm / _HOLD, float(SLOWEST_BPM))))
        done = index_at(stated, end, _BEAT) + 1
        tempos.append(Tempo(end, stated[done - 1].bpm))
    return [*tempos, *stated[done:]]
