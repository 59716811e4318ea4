"""Plays imported music several times, for a lyric with more verses than it has."""

from collections.abc import Sequence
from typing import TypeVar, cast

from descant.score.imported import ChordMark, DynamicMark, ImportedMusic, SwingMark
from descant.score.time import Bars, Fraction, Tempo
from descant.source import limits
from descant.source.diagnostics import DescantError

_Timed = TypeVar("_Timed", bound=Tempo | ChordMark | DynamicMark | SwingMark)


def _at(mark: _Timed, beat: Fraction) -> _Timed:
    return cast("_Timed", mark._replace(beat=beat))


def played_again(music: ImportedMusic, bars: Bars, times: int) -> ImportedMusic:
    """The music with all that is sung coming so many times. What precedes that comes once."""
    notes = [note for part in music.parts for note in part.notes]
    if times * len(notes) > limits.MAX_NOTES:
        raise DescantError(f"{times} times through the tune are over {limits.MAX_NOTES:,} notes")
    onset, end = min(note.onset for note in notes), max(note.end for note in notes)
    first, stop = bars.at(max(onset, Fraction(0))), bars.needed(end)
    # A pickup is sung in the last bar of the time before, if that has room for it.
    has_room = bars.meter(first) == bars.meter(stop - 1) and stop - first > 1
    if has_room and 0 < end - bars.start(stop - 1) <= bars.place(onset):
        first += 1
    start, length = bars.start(first), bars.start(stop) - bars.start(first)
    turns = range(times)

    def repeated(marks: Sequence[_Timed]) -> list[_Timed]:
        before = [mark for mark in marks if mark.beat < start]
        own = [mark for mark in marks if start <= mark.beat < start + length]
        # What holds at the start must be said again, where something later has changed it.
        is_restated = own and own[0].beat != start
        again = [*(_at(each, start) for each in before[-1:] if is_restated), *own]
        later = (_at(at, at.beat + turn * length) for turn in turns[1:] for at in again)
        return [*before, *own, *later]

    parts = [
        part._replace(
            notes=[
                note._replace(onset=note.onset + turn * length, end=note.end + turn * length)
                for turn in turns
                for note in part.notes
            ],
            dynamics=repeated(part.dynamics),
        )
        for part in music.parts
    ]
    shifts = [turn * (stop - first) for turn in turns[1:]]
    meters = [(bar, meter) for bar, meter in music.meters if bar < stop]
    again = [(first, bars.meter(first)), *(each for each in meters if each[0] > first)]
    meters += [(bar + by, meter) for by in shifts for bar, meter in again if again[1:]]
    marks = [mark for mark in music.sections if mark.bar < stop]
    marks += [at._replace(bar=at.bar + by) for by in shifts for at in marks if at.bar >= first]
    return music._replace(
        parts=parts,
        tempos=repeated(music.tempos),
        meters=meters,
        chords=repeated(music.chords),
        sections=marks,
        swing=repeated(music.swing),
        rest_fermatas=[
            (since + turn * length, until + turn * length)
            for turn in turns
            for since, until in music.rest_fermatas
            if not turn or since >= start
        ],
    )
