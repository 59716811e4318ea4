"""Turns written notes into played ones: swung, and a little uneven in time and strength."""

from bisect import bisect_right
from collections.abc import Sequence
from random import Random

from descant.band.grid import TINY, swung
from descant.band.plan import PlannedBar
from descant.band.strokes import BandNote
from descant.score.arrangement import BandEvent
from descant.score.time import Tempo

# Velocity strays by this much for each millisecond of looseness.
_UNEVENNESS = 0.8
# Two strokes of one note that are closer than this, in beats, are one.
_SHORTEST = 0.02


def humanized(
    notes: Sequence[BandNote],
    bars: Sequence[PlannedBar],
    tempos: Sequence[Tempo],
    looseness: float,
    seed: str,
) -> list[BandEvent]:
    """Swing one player's notes and make them a little uneven, in the same way for one `seed`.

    The notes come in order of time. Those that start together stay together.
    """
    bar_starts = [bar.start for bar in bars]
    tempo_starts = [float(tempo.beat) for tempo in tempos]
    chance = Random(seed)

    def placed(beat: float) -> float:
        return swung(beat, bars[bisect_right(bar_starts, beat + TINY) - 1])

    events = []
    written = onset = lag = push = pace = -1.0
    for note in notes:
        if note.start != written:
            written, onset = note.start, placed(note.start)
            pace = tempos[max(bisect_right(tempo_starts, onset) - 1, 0)].bpm / 60
            lag = (chance.random() - chance.random()) * looseness / 1000
            push = (chance.random() - chance.random()) * looseness * _UNEVENNESS
        start = round(max(onset + (lag + note.delay) * pace, 0), 4)
        duration = round(max(placed(note.end) - start, _SHORTEST), 4)
        velocity = min(max(round(note.velocity + push), 1), 127)
        events.append(BandEvent(start, duration, note.pitch, velocity, note.muted))
    return _one_at_a_time(sorted(events))


def _one_at_a_time(events: Sequence[BandEvent]) -> list[BandEvent]:
    """End each note where its pitch is struck again, and drop a stroke that comes too soon."""
    kept: list[BandEvent] = []
    latest: dict[int, int] = {}
    for event in events:
        if event.pitch in latest:
            before = kept[latest[event.pitch]]
            room = round(event.onset - before.onset, 4)
            if room < _SHORTEST:
                continue
            if room < before.duration:
                kept[latest[event.pitch]] = before._replace(duration=room)
        latest[event.pitch] = len(kept)
        kept.append(event)
    return kept
