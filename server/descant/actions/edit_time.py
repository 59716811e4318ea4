"""Sets the tempo and the meter of a project, and says what that means for the rest of it."""

from collections.abc import Mapping
from typing import NamedTuple

from descant.actions.inspect import plain_beats
from descant.score.time import ZERO, Bars, Fraction, Meter, Tempo, index_at
from descant.source.diagnostics import DescantError
from descant.source.wording import count, first_few, listed, quoted
from descant.svp import reader, time_marks
from descant.svp.blicks import to_beats, to_blicks
from descant.svp.shapes import Json


class TimeEdit(NamedTuple):
    """A tempo or a meter from a beat or a bar on. With neither, from the start."""

    value: float | Meter
    beat: Fraction | None = None
    # From 1, in the meters that the call leaves.
    bar: int | None = None
    # How long a tempo holds, over any marks in its way. With none, until the next mark.
    length: Fraction | None = None


class TimeEditor:
    """Makes a call's edits of time, once its notes are in place."""

    def __init__(self, project: Json) -> None:
        self._project = project
        self._old_tempos = reader.tempos_of(project)
        self._old_bars = self._bars()
        self._tracks = reader.tracks_of(project)
        ends = (note.end for track in self._tracks for note in track.notes())
        self._end = to_beats(max(ends, default=0))
        self.remarks: list[str] = []

    def _bars(self) -> Bars:
        return Bars(reader.meters_of(self._project))

    def apply(self, edits: Mapping[str, TimeEdit]) -> dict[str, Json]:
        """Make edits, each under the prefix for a message about it, and give each one's result.

        Meters come first, since they say where the bars are.
        """
        meters = {
            prefix: self._set_meter(edit, edit.value, prefix)
            for prefix, edit in edits.items()
            if isinstance(edit.value, Meter)
        }
        bars = self._bars()
        results: dict[str, Json] = {}
        for prefix, edit in edits.items():
            beat = bars.start((edit.bar or 1) - 1) if edit.beat is None else edit.beat
            place = {"bar": bars.at(beat) + 1, "beat": plain_beats(beat)}
            if not isinstance(edit.value, Meter):
                self._set_tempo(beat, edit.value, edit.length)
                results[prefix] = {"did": "tempo set", **place, "bpm": edit.value}
            elif bars.start(meters[prefix]) == beat:
                results[prefix] = {"did": "meter set", **place, "meter": str(edit.value)}
            else:
                raise DescantError(
                    f"{prefix}a later edit moves the bar line away from beat "
                    f"{plain_beats(beat, 3)}. Send the meters in order of time, or each with `bar`"
                )
        self._tell_of_tempos([each["beat"] for each in results.values() if "bpm" in each])
        self._tell_of_meters(set(meters.values()))
        return results

    def _set_meter(self, edit: TimeEdit, meter: Meter, prefix: str) -> int:
        """Set a meter, and return its bar."""
        bar = (edit.bar or 1) - 1
        if edit.beat is not None:
            bars = self._bars()
            bar = bars.at(edit.beat)
            if bars.place(edit.beat):
                near = (
                    f"bar={n + 1} (beat {plain_beats(bars.start(n), 3)})" for n in (bar, bar + 1)
                )
                raise DescantError(
                    f"{prefix}a meter starts at a bar line, and beat {plain_beats(edit.beat, 3)} "
                    f"is none. In place of the beat, send {listed(list(near), 'or')}"
                )
        time_marks.set_meter(self._project, bar, meter)
        return bar

    def _set_tempo(self, beat: Fraction, bpm: float, length: Fraction | None) -> None:
        if length is None:
            time_marks.set_tempo(self._project, to_blicks(beat), bpm)
            return
        end, tempos = beat + length, reader.tempos_of(self._project)
        # After the last note there is nothing to go back to the old tempo for.
        if not ZERO < self._end <= end:
            held = tempos[index_at(tempos, end, lambda tempo: tempo.beat)]
            time_marks.set_tempo(self._project, to_blicks(end), held.bpm)
        time_marks.set_tempo(self._project, to_blicks(beat), bpm, to_blicks(end))
        if replaced := sum(beat < tempo.beat < end for tempo in tempos):
            self.remarks.append(f"That replaced {count(replaced, 'change')} of tempo.")

    def _tell_of_tempos(self, beats: list[float]) -> None:
        tempos = reader.tempos_of(self._project)
        if not beats:
            return
        first, own = min(beats), set(beats)
        later = [t for t in tempos if (at := plain_beats(t.beat)) > first and at not in own]
        if later:
            length = int(max(self._end, later[-1].beat) - Fraction(first)) + 1
            self.remarks.append(
                f"The tempo still changes later: {_tempos_in_words(later)}. For one tempo to the "
                f"end, send that set_tempo with duration_beats={length}."
            )
        names = [quoted(track.name) for track in self._tracks if track.is_audio]
        if names and tempos != self._old_tempos:
            self.remarks.append(
                "A recording does not stretch with the tempo, so the notes now keep other time "
                f"than before against {first_few(names)}."
            )

    def _tell_of_meters(self, set_bars: set[int]) -> None:
        old, new = self._old_bars, self._bars()
        if old.changes == new.changes:
            return
        if self._end:
            self.remarks.append("The notes keep their beats: only the bar lines moved.")
        moved = [
            f"{meter} at bar {bar + 1} is now at beat {plain_beats(new.start(bar), 3)} "
            f"(was {plain_beats(old.start(bar), 3)})"
            for bar, meter in old.changes
            if bar not in set_bars and old.start(bar) != new.start(bar)
        ]
        if moved:
            self.remarks.append(
                "Later meters are stored by bar, so they moved against the notes: "
                f"{first_few(moved)}."
            )


def _tempos_in_words(tempos: list[Tempo]) -> str:
    return first_few([f"{round(bpm, 3):g} BPM at beat {plain_beats(at, 3)}" for at, bpm in tempos])
