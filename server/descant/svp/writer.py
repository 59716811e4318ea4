"""A score as a new project. Nearly all of that is notes, so they are handled in columns."""

from collections.abc import Sequence
from functools import lru_cache
from json.encoder import encode_basestring_ascii
from operator import le, lt, mod, sub
from typing import NamedTuple

from descant.score.columns import columns_in
from descant.score.model import Audio, Point, Score, Voice
from descant.score.options import NoteOptions
from descant.score.performance import performed
from descant.singers.catalogue import Singer
from descant.source.diagnostics import DescantError
from descant.svp import document, shapes
from descant.svp.blicks import BLICKS_A_BEAT, to_blicks
from descant.svp.shapes import Json


class RecordingFile(NamedTuple):
    """An `audio:` file as the project finds it."""

    filename: str
    seconds: float


class NewProject(NamedTuple):
    # All but the notes, and then those of each sung track, which come first.
    frame: Json
    tables: Sequence["NoteTable"]
    # As `performed` gave them. One without marks is the score's own.
    voices: Sequence[Voice]

    def as_json(self) -> Json:
        tracks = list(self.frame["tracks"])
        for index, table in enumerate(self.tables):
            group = {**tracks[index]["mainGroup"], "notes": table.as_json()}
            tracks[index] = {**tracks[index], "mainGroup": group}
        return {**self.frame, "tracks": tracks}

    def dumped(self) -> bytes:
        """The bytes of a dump of `as_json`, made without the notes' objects."""
        first, *rest = document.dump(self.frame).split(b'"notes": []', len(self.tables))
        pieces = [first]
        for table, after in zip(self.tables, rest, strict=True):
            pieces += [b'"notes": ', *table.dumped(), after]
        return b"".join(pieces)


def project_of(
    score: Score, singers: Sequence[Singer], recordings: Sequence[RecordingFile]
) -> NewProject:
    """The project of a score, given a singer for each voice and a file for each `audio:`."""
    score = performed(score)
    tracks: list[Json] = []
    for voice, singer in zip(score.voices, singers, strict=True):
        tracks.append(_sung_track(voice, singer, len(tracks)))
    for audio, recording in zip(score.audio, recordings, strict=True):
        tracks.append(_audio_track(audio, recording, len(tracks)))
    tempos = {to_blicks(beat): float(bpm) for beat, bpm in score.tempos}
    frame = shapes.project(shapes.time(score.meters, tempos.items()), tracks, score.title)
    return NewProject(frame, [NoteTable.of(voice) for voice in score.voices], score.voices)


def _mixed_track(name: str, order: int, seed: str, mix: Voice | Audio) -> Json:
    track = shapes.track(name, order, shapes.stable_id(seed))
    track["mixer"] |= {"gainDecibel": mix.gain, "pan": mix.pan, "mute": mix.mute}
    return track


def _sung_track(voice: Voice, singer: Singer, order: int) -> Json:
    track = _mixed_track(voice.track, order, f"voice {voice.name}", voice)
    track["renderEnabled"] = True
    group, reference = track["mainGroup"], track["mainRef"]
    for name, points in voice.curves.items():
        shelf, key = shapes.curve_place(name)
        group[shelf][key] = _curve(points)
    reference["database"] = shapes.database(singer, voice.language)
    reference["voice"] = shapes.voice(voice.modes, voice.levels)
    return track


def _curve(points: Sequence[Point]) -> Json:
    return shapes.curve([number for point in placed_points(points) for number in point])


def placed_points(points: Sequence[Point]) -> list[tuple[int, float]]:
    """A curve's points in blicks.

    Positions must rise strictly, so the first point of a jump moves one blick earlier.
    """
    placed: list[tuple[int, float]] = []
    for beat, value in points:
        position = to_blicks(beat)
        if placed and placed[-1][0] == position:
            _, before = placed.pop()
            if not placed or placed[-1][0] < position - 1:
                placed.append((position - 1, before))
        placed.append((position, float(value)))
    return placed


def audio_track_name(path: str) -> str:
    """The name of a recording's track in a new project: its file's, without the extension."""
    name = path.replace("\\", "/").rpartition("/")[2]
    return name.rpartition(".")[0] or name


def _audio_track(audio: Audio, recording: RecordingFile, order: int) -> Json:
    track = _mixed_track(audio_track_name(audio.path), order, f"audio {order}", audio)
    start = to_blicks(audio.start)
    track["mainRef"] |= {
        "blickOffset": start,
        "isInstrumental": True,
        "audio": {"filename": recording.filename, "duration": recording.seconds},
    }
    return track


class NoteTable(NamedTuple):
    """A voice's notes in blicks."""

    onsets: list[int]
    ends: list[int]
    pitches: list[int]
    lyrics: list[str]
    options: list[NoteOptions]

    @staticmethod
    def of(voice: Voice) -> "NoteTable":
        table = NoteTable(*columns_in(BLICKS_A_BEAT, voice.notes))
        # Studio silences overlapping notes without a word, so this is checked once more.
        has_length = list(map(lt, table.onsets, table.ends))
        is_apart = list(map(le, [0, *table.ends], table.onsets))
        if not (all(has_length) and all(is_apart)):
            first = list(map(min, has_length, is_apart)).index(False)
            where = f"{voice.name} at beat {float(voice.notes[first].onset):g}"
            raise DescantError(f"a note of {where} is too short to store, or overlaps another")
        return table

    def as_json(self) -> list[Json]:
        durations = map(sub, self.ends, self.onsets)
        return list(
            map(shapes.note, self.onsets, durations, self.pitches, self.lyrics, self.options)
        )

    def dumped(self) -> list[bytes]:
        """The bytes that `document.dump` makes of `as_json`, in pieces and ten times as fast."""
        words = {lyric: encode_basestring_ascii(lyric).encode() for lyric in set(self.lyrics)}
        durations = map(sub, self.ends, self.onsets)
        rows = zip(self.onsets, durations, map(words.get, self.lyrics), self.pitches, strict=True)
        first, *rest = list(map(mod, map(_template, self.options), rows)) or [b""]
        return [b"[", first.removeprefix(b", "), *rest, b"]"]


@lru_cache(maxsize=256)
def _template(options: NoteOptions) -> bytes:
    """A note's JSON after a comma, with `%` fields for its onset, duration, lyric and pitch."""
    # Quotes within a user's text are escaped, so only the keys themselves can match.
    text = document.dump(shapes.note(0, 0, 0, "", options)).decode().replace("%", "%%")
    for key in ("onset", "duration", "pitch"):
        text = text.replace(f'"{key}": 0', f'"{key}": %d')
    return b", " + text.replace('"lyrics": ""', '"lyrics": %s').encode()
