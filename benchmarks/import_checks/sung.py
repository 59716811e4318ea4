"""Imports and compiles a file with Descant, and reads what the project sings from its JSON."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

from descant.actions.config import Config
from descant.actions.project.compile import compile_song
from descant.actions.read import SongInput, read_cover
from descant.source.diagnostics import DescantError

_BLICKS_A_BEAT = 705_600_000


class SungNote(NamedTuple):
    onset: float
    end: float
    pitch: int
    lyric: str
    language: str
    # The project's, from 1.
    bar: int
    # The length of the breath after it, which comes out of the note, a rest or both.
    breath: float = 0.0


class SungTrack(NamedTuple):
    name: str
    notes: list[SungNote]


class SungSong(NamedTuple):
    tracks: Sequence[SungTrack]
    remarks: Sequence[str]


def sung_song(path: Path, in_seconds: bool) -> SungSong:
    checked = read_cover(SongInput(path, Config()))
    if checked.analysis.errors:
        raise DescantError(f"the song has an error: {checked.analysis.errors[0].message}")
    project = json.loads(compile_song(checked, path.parent).dumped().rstrip(b"\0"))
    tracks = [
        SungTrack(track["name"], _notes(track, project["time"], in_seconds))
        for track in project["tracks"]
    ]
    return SungSong([track for track in tracks if track.notes], checked.remarks)


def _notes(track: Any, time: Any, in_seconds: bool) -> list[SungNote]:
    """A track's notes, without its breaths."""
    singer = track["mainRef"]["database"]
    language = singer.get("languageOverride") or singer["language"]
    notes: list[SungNote] = []
    for note in track["mainGroup"]["notes"]:
        edges = note["onset"], note["onset"] + note["duration"]
        onset, end = (_seconds(at, time) if in_seconds else at / _BLICKS_A_BEAT for at in edges)
        if note["lyrics"] != "br":
            own = note["attributes"].get("languageOverride") or language
            bar = _bar(note["onset"], time)
            notes.append(SungNote(onset, end, note["pitch"], note["lyrics"], own, bar))
        elif notes and notes[-1].end == onset:
            notes[-1] = notes[-1]._replace(breath=end - onset)
    return notes


def _seconds(blicks: int, time: Any) -> float:
    tempos = [tempo for tempo in time["tempo"] if tempo["position"] <= blicks]
    stops = [*(tempo["position"] for tempo in tempos[1:]), blicks]
    return sum(
        (stop - tempo["position"]) / _BLICKS_A_BEAT * 60 / tempo["bpm"]
        for tempo, stop in zip(tempos, stops, strict=True)
    )


def _bar(blicks: int, time: Any) -> int:
    start = index = length = 0
    for meter in time["meter"]:
        if (reached := start + (meter["index"] - index) * length) > blicks:
            break
        start, index = reached, meter["index"]
        length = 4 * _BLICKS_A_BEAT * meter["numerator"] // meter["denominator"]
    return index + (blicks - start) // length + 1
