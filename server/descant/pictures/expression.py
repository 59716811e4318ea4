"""Works out the bends and the curves that a voice is sung with.

Performing a whole voice is slow. A mark shapes only its own note and the edges of those beside it,
so each run of such notes is performed alone, and remembered for the song's next version.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import groupby, pairwise
from typing import NamedTuple

from descant.pictures import signs
from descant.pictures.lanes import LaneCurve, LaneVoice
from descant.score.columns import Columns
from descant.score.model import BREATH, Band, Dynamic, Note, Point, Score, Voice
from descant.score.options import NO_OPTIONS, NoteOptions
from descant.score.parameters import ADDED
from descant.score.performance import performed
from descant.score.sung_curves import bends_of, curve_between, sung_curves
from descant.score.time import COMMON_TIME, Clock, Fraction, Tempo
from descant.source.text import Span

# The parts of a note that are sung off its pitch, in cents.
Bends = Sequence[Sequence[Point]]
# A note as `Columns` has it. Unlike fractions, these are quick to look up.
_Fields = tuple[float, float, int, str, NoteOptions]

_NOWHERE = Span(0, 0)
_PITCH = ("pitch", f"pitch{ADDED}")
# A slide comes from the note before, which may lie behind a breath.
_NOTES_BEFORE, _NOTES_AFTER = 2, 1
# Beyond a run, so that the curve's course into it and out of it is known.
_SPARE_POINTS = 3
_FINEST_DIVISION = 10**6


class _Written(NamedTuple):
    """What a performance depends on, with no place in the text."""

    notes: tuple[_Fields, ...]
    curves: tuple[tuple[str, tuple[Point, ...]], ...]
    levels: tuple[tuple[str, float], ...]
    dynamics: tuple[Dynamic, ...] = ()


class Performer:
    """Performs voices under one tempo map. Get it from `performer_for`."""

    def __init__(self, tempos: Sequence[Tempo]) -> None:
        self._score = Score("", (), (), (), tempos, [(0, COMMON_TIME)], Band(), ())
        self._clock = Clock(tempos)
        self._run = lru_cache(maxsize=4096)(self._perform_run)
        self._lanes = lru_cache(maxsize=32)(self._perform_lanes)

    def expression(self, voice: Voice, columns: Columns) -> tuple[dict[int, Bends], LaneVoice]:
        """A voice's bends, by the index of their note, and what its lanes show."""
        pitch = {name: tuple(each) for name, each in voice.curves.items() if name in _PITCH}
        beats = {name: [float(point.beat) for point in each] for name, each in pitch.items()}
        bends: dict[int, Bends] = {}
        in_lanes: list[_Fields] = []
        for run in _runs(columns, pitch, beats):
            notes = tuple(zip(*(each[run.start : run.stop] for each in columns), strict=True))
            start, end = columns.onsets[run.start], columns.ends[run.stop - 1]
            near = tuple((name, pitch[name][_near(beats[name], start, end)]) for name in pitch)
            own, shapes_lanes = self._run(_Written(notes, near, ()))
            bends.update(zip(run, own, strict=True))
            in_lanes += notes if shapes_lanes else ()
        curves = tuple((n, tuple(each)) for n, each in voice.curves.items() if n not in _PITCH)
        dynamics = tuple(Dynamic(beat, mark, _NOWHERE) for beat, mark, _ in voice.dynamics)
        written = _Written(tuple(in_lanes), curves, tuple(voice.levels.items()), dynamics)
        return bends, LaneVoice(voice.dynamics, self._lanes(written))

    def _perform_run(self, run: _Written) -> tuple[list[Bends], bool]:
        """Each note's bends, and whether the run changes any curve but the pitch."""
        voice = _voice_of(run)
        curves = self._sung(voice)
        whole = bends_of(voice.notes, curves["pitch"], self._clock) if "pitch" in curves else ()
        bends: list[Bends] = [
            signs.bent_parts(curve_between(whole, note.onset, note.end)) or ()
            if whole and note.lyric != BREATH
            else ()
            for note in voice.notes
        ]
        has_levels = any(note.options.levels for note in voice.notes)
        return bends, has_levels or bool(curves.keys() - {"pitch"})

    def _perform_lanes(self, written: _Written) -> dict[str, LaneCurve]:
        """The little tension that comes with dynamics and accents gets no lane."""
        voice = _voice_of(written)
        levels = {name for note in voice.notes for name, _ in note.options.levels or ()}
        stated = {"loudness", *voice.drawn_parameters, *levels} - {"pitch"}
        return {name: LaneCurve(each) for name, each in self._sung(voice).items() if name in stated}

    def _sung(self, voice: Voice) -> dict[str, Sequence[Point]]:
        [sung] = performed(self._score._replace(voices=[voice])).voices
        return sung_curves(sung)


@lru_cache(maxsize=2)
def performer_for(tempos: tuple[Tempo, ...]) -> Performer:
    return Performer(tempos)


def _voice_of(written: _Written) -> Voice:
    voice = Voice(
        "", "", "", list(map(_note_of, written.notes)), dict(written.curves), {}, _NOWHERE
    )
    return voice._replace(dynamics=written.dynamics, levels=dict(written.levels))


def _note_of(fields: _Fields) -> Note:
    start, stop, pitch, lyric, options = fields
    onset, end = (Fraction(each).limit_denominator(_FINEST_DIVISION) for each in (start, stop))
    return Note(onset, end - onset, pitch, lyric, _undelayed(options), _NOWHERE, None)


def _undelayed(options: NoteOptions) -> NoteOptions:
    """A delay is too small to see, and the notes are drawn where they are written."""
    return options._replace(delay=None) if options.delay else options


def _runs(
    columns: Columns, pitch: Mapping[str, Sequence[Point]], beats: Mapping[str, Sequence[float]]
) -> Iterator[range]:
    """The indexes of the notes that have a mark or lie under a bend, with their neighbours."""
    stated = {index: each for index, each in enumerate(columns.options) if each is not NO_OPTIONS}
    marks = {each for each in set(stated.values()) if _undelayed(each) != each.stored()}
    shaped = {index for index, each in stated.items() if each in marks} if marks else set()
    for name, curve in pitch.items():
        # Beyond its ends a curve is level.
        values = [each.value for each in (*curve[:1], *curve, *curve[-1:])]
        stretches = zip(
            pairwise([-1.0, *beats[name], float("inf")]), pairwise(values), strict=False
        )
        for (start, end), cents in stretches:
            if any(cents):
                shaped.update(
                    range(bisect_left(columns.ends, start), bisect_right(columns.onsets, end))
                )
    every = range(len(columns.onsets))
    near = {n for at in shaped for n in every[max(at - _NOTES_BEFORE, 0) : at + _NOTES_AFTER + 1]}
    for _, found in groupby(enumerate(sorted(near)), lambda pair: pair[1] - pair[0]):
        indexes = [index for _, index in found]
        yield range(indexes[0], indexes[-1] + 1)


def _near(beats: Sequence[float], start: float, end: float) -> slice:
    first = max(bisect_left(beats, start) - _SPARE_POINTS, 0)
    return slice(first, bisect_right(beats, end) + _SPARE_POINTS)
