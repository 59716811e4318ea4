"""What a song says or a project holds, in the terms in which the two are compared: blicks."""

from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from itertools import islice, repeat
from operator import add
from types import MappingProxyType
from typing import Any, NamedTuple

from descant.score.model import MODE_PREFIX, NO_OPTIONS, NoteOptions, Score
from descant.score.time import Bars, Meter
from descant.svp import reader, shapes
from descant.svp.blicks import BLICKS_A_BEAT, to_beats, to_blicks
from descant.svp.document import DamagedProject, field, number
from descant.svp.note_table import NoteTable
from descant.svp.shapes import CURVE_KEYS, Json
from descant.svp.writer import NewProject

# An edge that moved less than this was tuned, and the note is still the one in the text.
NUDGE = BLICKS_A_BEAT // 8

Points = list[tuple[int, float]]


class Sung(NamedTuple):
    onset: int
    end: int
    pitch: int
    lyric: str
    options: NoteOptions = NO_OPTIONS

    def moved(self, shift: int, semitones: int = 0) -> "Sung":
        return Sung(self.onset + shift, self.end + shift, self.pitch + semitones, *self[3:])

    def is_timed_like(self, other: "Sung") -> bool:
        return abs(self.onset - other.onset) < NUDGE and abs(self.end - other.end) < NUDGE

    def is_like(self, other: "Sung") -> bool:
        """The same note but for its tuning."""
        return self[2:4] == other[2:4] and self.is_timed_like(other)


class TrackClue(NamedTuple):
    """How a track was known when it was last seen. A user or Studio may change any of these."""

    position: int
    name: str
    group_id: str


class Part(NamedTuple):
    # The voice's name in the text, or for a recording its file.
    key: str
    clue: TrackClue
    facts: Json
    notes: Sequence[Sung]
    curves: Mapping[str, Points]
    # By a note's number: the edges that it had in the project when it was imported.
    anchors: Mapping[int, tuple[int, int]] = MappingProxyType({})

    @property
    def is_audio(self) -> bool:
        return "recording" in self.facts

    def anchored(self, index: int) -> Sung:
        note = self.notes[index]
        onset, end = self.anchors.get(index, note[:2])
        return note._replace(onset=onset, end=end)


class State(NamedTuple):
    parts: Sequence[Part]
    tempos: Points
    meters: Sequence[tuple[int, Meter]]
    # The name and the number of bars of each section as it is played, and of any lead-in.
    sections: Sequence[tuple[str, int]]
    render_name: str

    def bars(self) -> Bars:
        return Bars(self.meters)

    def bar_of(self, blicks: int) -> int:
        """From 1. A note that was nudged ahead of a bar line still belongs after it."""
        return self.bars().at(to_beats(blicks + NUDGE // 2)) + 1

    def bars_holding(self, places: Sequence[int]) -> Iterator[int]:
        """For places in order, of which a drawn curve has hundreds in a bar."""
        bars, index = self.bars(), 0
        while index < len(places):
            yield (bar := self.bar_of(max(places[index], 0)))
            index = bisect_left(places, to_blicks(bars.start(bar)) - NUDGE // 2, index + 1)


def state_of_project(project: Json) -> State:
    parts = [part_of(track, index) for index, track in enumerate(reader.tracks_of(project))]
    render: Json = field(project, "renderConfig", {})
    return State(
        parts, tempos_in(project), reader.meters_of(project), (), field(render, "filename", "")
    )


def state_of_song(score: Score, compiled: NewProject) -> State:
    """As it would be read from the project."""
    state = state_of_project(compiled.frame)
    notes = [*map(_sung_in, compiled.tables), *([] for _ in state.parts[len(compiled.tables) :])]
    names = [voice.name.casefold() for voice in score.voices]
    keys = names + [part.key for part in state.parts[len(names) :]]
    lead_in = score.sections[0].first_bar if score.sections else 0
    return state._replace(
        parts=[
            part._replace(key=key, notes=sung)
            for part, key, sung in zip(state.parts, keys, notes, strict=True)
        ],
        sections=[("", lead_in)] * bool(lead_in) + [(s.name, s.bars) for s in score.sections],
    )


def _sung_in(table: NoteTable) -> list[Sung]:
    stored = {
        each: reader.options_of(shapes.note(0, 0, 0, "", each)) for each in set(table.options)
    }
    rows = zip(*table[:4], map(stored.get, table.options), strict=True)
    # Three times as fast as calling `Sung`.
    return list(map(tuple.__new__, repeat(Sung), rows))


def tempos_in(project: Json) -> Points:
    return [(to_blicks(beat), float(bpm)) for beat, bpm in reader.tempos_of(project)]


def part_of(track: reader.Track, index: int) -> Part:
    facts = facts_of(track)
    notes = [sung_of(note) for note in track.notes() if note.is_heard]
    curves: dict[str, Points] = {}
    for placement in track.placements:
        for name, curve in reader.curves_of(placement.group).items():
            if points := points_of(curve, placement.offset):
                curves[name] = sorted(curves.get(name, []) + points)
    return Part(facts.get("recording", track.name), clue_of(track, index), facts, notes, curves)


def clue_of(track: reader.Track, index: int) -> TrackClue:
    return TrackClue(index, track.name, field(track.placements[0].group, "uuid", ""))


def sung_of(note: reader.PlacedNote) -> Sung:
    return Sung(note.onset, note.end, note.pitch, note.lyric, reader.options_of(note.data))


def facts_of(track: reader.Track) -> Json:
    """Rounded, as Studio saves 32-bit floats."""
    mixer: Json = field(track.data, "mixer", {})
    facts: Json = {
        "name": track.name,
        "gain": round(number(mixer, "gainDecibel", 0), 3),
        "pan": round(number(mixer, "pan", 0), 3),
        "mute": bool(mixer.get("mute")),
    }
    if not track.is_audio:
        modes = {name: round(strength, 3) for name, strength in track.modes().items()}
        return facts | {"singer": track.singer, "language": track.language, "vocal modes": modes}
    audio: Json = field(track.reference, "audio", {})
    return facts | {
        "recording": field(audio, "filename", ""),
        "length": round(number(audio, "duration", 0), 2),
        "start": round(track.placements[0].offset / BLICKS_A_BEAT, 6),
    }


def curve_place(name: str) -> tuple[str, str]:
    """Where a group keeps a curve."""
    if name.startswith(MODE_PREFIX):
        return "vocalModes", name.removeprefix(MODE_PREFIX)
    return "parameters", CURVE_KEYS.get(name, name)


def points_of(curve: Json, offset: int) -> Points:
    flat: list[Any] = field(curve, "points", [])
    try:
        places = map(round, islice(flat, 0, None, 2))
        # With no offset the points share the file's own numbers, and a curve may have millions.
        moved = map(add, places, repeat(offset)) if offset else places
        return list(zip(moved, map(float, islice(flat, 1, None, 2)), strict=True))
    except (TypeError, ValueError, OverflowError):
        raise DamagedProject("a curve's points are not pairs of numbers") from None
