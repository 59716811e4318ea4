"""The tempo map from the song's `tempo:` lines."""

from collections.abc import Iterator, Sequence

from descant.language.outline import Stated
from descant.language.unfold.settings import TempoStep
from descant.score.time import ZERO, Fraction, Tempo
from descant.source.limits import Allowance

_DEFAULT_BPM = 120.0
_RAMP_STEP = Fraction(1, 2)


def tempo_map(
    stated: Sequence[tuple[Fraction, Stated]], first_downbeat: Fraction, items: Allowance
) -> list[Tempo]:
    """Each setting runs from its beat until the next takes over."""
    tempos = [Tempo(ZERO, _DEFAULT_BPM)]
    ends = [start for start, _ in stated[1:]]
    for (start, setting), end in zip(stated, [*ends, None], strict=False):
        span = setting.line.whole_span
        for tempo, in_ramp in _changes(setting.value or (), start):
            if end is not None and tempo.beat >= end:
                break
            items.spend(1, span)
            # A bar added for a pickup is in the tempo of the bar that it leads to.
            if tempo.beat == first_downbeat:
                tempos = [Tempo(ZERO, tempo.bpm)]
            elif in_ramp or tempo.bpm != tempos[-1].bpm:
                tempos.append(tempo)
    return tempos


def _changes(steps: Sequence[TempoStep], beat: Fraction) -> Iterator[tuple[Tempo, bool]]:
    for step in steps:
        if step.ramp_to is None or step.length is None:
            yield Tempo(beat, step.bpm), False
        else:
            passed = ZERO
            while passed < step.length:
                bpm = step.bpm + (step.ramp_to - step.bpm) * float(passed / step.length)
                yield Tempo(beat + passed, round(bpm, 6)), True
                passed += _RAMP_STEP
            if step is steps[-1]:
                yield Tempo(beat + step.length, step.ramp_to), False
        beat = (beat + (step.length or ZERO)).limit_denominator(10**30)
