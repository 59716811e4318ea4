"""Counts music in the beats of another tempo, while every note keeps its time in seconds."""

from collections.abc import Sequence
from itertools import product, starmap
from math import ceil, floor
from typing import NamedTuple

from descant.formats.importing import pulse
from descant.score.imported import ImportedMusic, PlayedNote
from descant.score.time import (
    COMMON_TIME,
    FASTEST_BPM,
    SLOWEST_BPM,
    ZERO,
    Bars,
    Clock,
    Fraction,
    Meter,
    Tempo,
)
from descant.source.diagnostics import DescantError
from descant.source.wording import minutes

# In seconds. Nobody hears that a note is so early or late.
_UNHEARD = 0.02
# Notes that are played or sung lie about so far behind the beat or ahead of it.
_FEEL = 0.045
_TICKS_A_BEAT = 3840
_DRAWN_A_BEAT = 24
_TICK_NOISE = 1 / 240
# The start of the file stays a downbeat unless another place is so much likelier.
_MUCH_LIKELIER = 0.6
# Another tempo is suggested if the file's own fits this badly, and the other twice as well.
_POOR_FIT = 0.45
_GOOD_FIT = 0.5


class BeatGrid(NamedTuple):
    """Steady beats and bars over a stretch of seconds."""

    bpm: float
    # Where beat 0 would be, were the tempo steady from the start.
    origin: float
    # They differ from the steady ones only in the silence before the first note.
    tempos: list[Tempo]
    meters: list[tuple[int, Meter]]

    def beat_at(self, seconds: float) -> Fraction:
        beat = max((seconds - self.origin) * self.bpm / 60, 0)
        drawn = Fraction(round(beat * _DRAWN_A_BEAT), _DRAWN_A_BEAT)
        if abs(drawn - beat) <= _TICK_NOISE:
            return drawn
        return Fraction(round(beat * _TICKS_A_BEAT), _TICKS_A_BEAT)

    def lead_in_remarks(self) -> list[str]:
        if len(self.tempos) == 1:
            return []
        return ["The silence at the start has a tempo of its own, which puts the notes on beats."]


def grid_of(onsets: Sequence[float], bpm: float, meter: Meter, downbeat: float) -> BeatGrid:
    """Lay bars over onsets, in seconds and in order, so that one of them starts at `downbeat`.

    The silence before the first note takes up the difference, by a tempo of its own. If it is too
    short for that, the first bar has fewer beats too.
    """
    pace, length = 60 / bpm, float(meter.length)
    # The first bar line and the first note, in beats from the start.
    late, first = (downbeat / pace + 1) % length - 1, onsets[0] / pace
    if abs(late * pace) <= _UNHEARD:
        return BeatGrid(bpm, late * pace, [Tempo(ZERO, bpm)], [(0, meter)])
    # If it can, the start keeps the tempo, so that the song's own heads its text.
    for start, shift in product((1, 0.25, 0), (late, late - length)):
        if tempos := _with_lead_in(bpm, start, min(first - shift, length), shift):
            return BeatGrid(bpm, shift * pace, tempos, [(0, meter)])
    bar_line = late + length * ceil((first - late - 0.125) / length)
    pickup = ceil(bar_line - first - 0.125)
    for beats in (pickup, pickup + 1):
        shift = bar_line - beats
        if tempos := _with_lead_in(bpm, 0, first - shift, shift):
            break
    else:
        # The first note is within a few hundredths of a second of the start, and moves by those.
        beats, shift = pickup, bar_line - pickup
        silence = Fraction(round((first - shift) * 4), 4)
        tempos = list(starmap(Tempo, ({ZERO: FASTEST_BPM} | {silence: bpm}).items()))
    meters = [(0, Meter(beats, 4)), (1, meter)] if beats % length else [(0, meter)]
    return BeatGrid(bpm, shift * pace, tempos, meters)


def _with_lead_in(bpm: float, start: float, until: float, shift: float) -> list[Tempo]:
    """Return tempos that lose `shift` beats between two beats, or none if no tempo could."""
    stop = floor(until * 4 + 0.04) / 4
    if stop <= start or stop - start + shift <= 0:
        return []
    own = round(bpm * (stop - start) / (stop - start + shift), 3)
    changes = {ZERO: bpm, Fraction(start): own, Fraction(stop): bpm}
    return list(starmap(Tempo, changes.items())) if SLOWEST_BPM <= own <= FASTEST_BPM else []


def downbeat_of(onsets: Sequence[float], bpm: float, meter: Meter, expected: float) -> float:
    """Return the seconds of a downbeat: `expected`, unless the onsets speak for another."""
    beats = pulse.beats_at([each - expected for each in onsets], bpm)
    if not pulse.is_convincing(pulse.fit(beats), len(beats)):
        return expected
    offset = pulse.grid_offset(beats)
    strengths = pulse.downbeat_strengths([beat - offset for beat in beats], float(meter.length))
    best = max(strengths, key=strengths.__getitem__)
    if abs(offset * 60 / bpm) <= _FEEL and strengths[best] < strengths[0] + _MUCH_LIKELIER:
        return expected
    return expected + (offset + best) * 60 / bpm


def guessed_grid(onsets: Sequence[float], bpm: float) -> BeatGrid:
    """Lay bars over onsets that keep to a tempo, where nothing else tells of meter or downbeat."""
    beats = pulse.beats_at(onsets, bpm)
    offset = pulse.grid_offset(beats)
    on_grid = [beat - offset for beat in beats]
    meter = Meter(3, 4) if pulse.is_in_three(on_grid) else COMMON_TIME
    strengths = pulse.downbeat_strengths(on_grid, float(meter.length))
    best = max(strengths, key=strengths.__getitem__)
    return grid_of(onsets, bpm, meter, (offset + best) * 60 / bpm)


class Regrid:
    """Moves a file's beats to those of the tempo that the user gives."""

    def __init__(
        self, notes: Sequence[PlayedNote], tempos: Sequence[Tempo], bars: Bars, bpm: float
    ) -> None:
        self._clock = Clock(tempos)
        onsets = sorted({self._clock.seconds(note.onset) for note in notes})
        meter = bars.meter(bars.at(sorted(note.onset for note in notes)[len(notes) // 2]))
        downbeat = downbeat_of(onsets, bpm, meter, 0)
        self.grid = grid_of(onsets, bpm, meter, downbeat)
        stated = {tempo.bpm for tempo in tempos}
        old = f"{tempos[0].bpm:g}" if len(stated) == 1 else f"{len(stated)} tempos"
        self.remarks = [
            f"Beats are counted at {bpm:g}, in place of the file's {old}. "
            "Every note keeps its time in seconds."
        ]
        if len(bars.changes) > 1:
            self.remarks.append(f"The file's changes of meter are left out, and all is in {meter}.")
        if downbeat:
            at = minutes(downbeat % (float(meter.length) * 60 / bpm), tenths=True)
            self.remarks.append(f"The bar lines are a guess from the notes, with one at {at}.")
        self.remarks += self.grid.lead_in_remarks()
        if (better := _better_tempo(pulse.beats_at(onsets, bpm), onsets)) is not None:
            self.remarks.append(f"The notes fit {better:g} far better than {bpm:g}.")

    def beat(self, old: Fraction) -> Fraction:
        return self.grid.beat_at(self._clock.seconds(old))

    def notes(self, notes: Sequence[PlayedNote]) -> list[PlayedNote]:
        shortest = Fraction(1, _TICKS_A_BEAT)
        edges = [(self.beat(note.onset), self.beat(note.end)) for note in notes]
        return [
            note._replace(onset=onset, end=max(end, onset + shortest))
            for note, (onset, end) in zip(notes, edges, strict=True)
        ]


def regridded(music: ImportedMusic, bpm: float) -> ImportedMusic:
    """Count a project's music, with its recordings, in another tempo."""
    notes = [note for part in music.parts for note in part.notes]
    if not notes:
        raise DescantError("there are no notes to count in another tempo")
    regrid = Regrid(notes, music.tempos, Bars(music.meters), bpm)
    old, new = Clock(music.tempos), Clock(regrid.grid.tempos)
    # A recording may start in the silence that has a tempo of its own, or before the song.
    starts = (round(new.beat_at(old.seconds(each.start)) * _TICKS_A_BEAT) for each in music.audio)
    return music._replace(
        parts=[part._replace(notes=regrid.notes(part.notes)) for part in music.parts],
        tempos=regrid.grid.tempos,
        meters=regrid.grid.meters,
        boundaries=list(map(regrid.beat, music.boundaries)),
        audio=[
            each._replace(start=Fraction(start, _TICKS_A_BEAT))
            for each, start in zip(music.audio, starts, strict=True)
        ],
        remarks=[*regrid.remarks, *music.remarks],
    )


def better_tempo(notes: Sequence[PlayedNote], tempos: Sequence[Tempo]) -> float | None:
    """Return the tempo that the notes plainly keep to, if that is not the file's."""
    beats = sorted({float(note.onset) for note in notes})
    return _better_tempo(beats, Clock(tempos).seconds_of_all(beats)) if beats else None


def tempo_suggestion(better: float) -> str:
    return (
        f"The notes fit a tempo of {better:g} far better than the file's. `--tempo {better:g}` "
        "counts them in that, and keeps their times."
    )


def _better_tempo(beats: Sequence[float], seconds: Sequence[float]) -> float | None:
    own = pulse.fit(beats)
    if own > _POOR_FIT or (found := pulse.likeliest_tempo(seconds)) is None:
        return None
    return found if pulse.fit(pulse.beats_at(seconds, found)) >= max(_GOOD_FIT, 2 * own) else None
