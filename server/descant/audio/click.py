"""A metronome."""

from collections.abc import Iterator

import numpy as np

from descant.audio import signals
from descant.audio.signals import Samples
from descant.score.time import Bars, Clock, Fraction

_SECONDS = 0.04
# Hz and level.
_FIRST_BEAT, _OTHER_BEAT = (1760, 0.35), (1320, 0.22)
# Clicks closer than this would be a buzz.
_CLOSEST_SECONDS = 0.05


def clicks(
    bars: Bars, clock: Clock, start: Fraction, end: Fraction
) -> Iterator[tuple[float, Samples]]:
    """Yield each click with its second in the song. 6/8 is counted in dotted quarters."""
    first, other = _click(*_FIRST_BEAT), _click(*_OTHER_BEAT)
    last = -1.0
    for bar in range(bars.at(start), bars.needed(end)):
        count, unit = bars.meter(bar)
        step = 3 if unit >= 8 and count > 3 and count % 3 == 0 else 1
        for number in range(0, count, step):
            beat = bars.start(bar) + Fraction(4 * number, unit)
            if start <= beat < end and clock.seconds(beat) - last >= _CLOSEST_SECONDS:
                last = clock.seconds(beat)
                yield last, other if number else first


def _click(hertz: float, level: float) -> Samples:
    frames = signals.frames_of(_SECONDS)
    tone = level * np.sin(2 * np.pi * hertz * signals.times(frames)) * signals.decay(frames, 0.007)
    return np.array([tone, tone], np.float32)
