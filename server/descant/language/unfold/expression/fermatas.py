"""Holds each fermata, by a dip in the tempo that every voice and the band share."""

from collections.abc import Sequence
from operator import attrgetter

from descant.language.notes import Pause
from descant.score.fermatas import dipped
from descant.score.model import Score
from descant.score.time import SLOWEST_BPM, Fraction, index_at
from descant.source.diagnostics import Label, Report

_BEAT = attrgetter("beat")


def with_fermatas(score: Score, pauses: Sequence[Pause], report: Report) -> Score:
    """Slow the tempo under some pauses. Those that overlap or touch are held once, as one."""
    stretches: list[tuple[Fraction, Fraction]] = []
    for start, end, span in sorted(pauses):
        if stretches and start <= stretches[-1][1]:
            stretches[-1] = stretches[-1][0], max(end, stretches[-1][1])
            continue
        stretches.append((start, end))
        if score.tempos[index_at(score.tempos, start, _BEAT)].bpm <= SLOWEST_BPM:
            message = f"No tempo is slower than {SLOWEST_BPM}, so this fermata can't slow it."
            report.add("idle-mark", message, span)
    if score.audio:
        message = "This fermata holds the singers and the band, while the recording plays on."
        advice = "If the recording holds here too, its tempo must dip to a half as well."
        related = [Label(score.audio[0].span, "the recording")]
        span = min(pauses).span
        report.add("fermata-with-audio", message, span, related=related, help=[advice])
    tempos = dipped(score.tempos, stretches)
    return score._replace(tempos=tempos, fermatas=stretches, undipped_tempos=score.tempos)
