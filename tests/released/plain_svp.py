"""Reads and changes a project as plain JSON, so that no test relies on Descant's own reader."""

import json
from contextlib import contextmanager
from fractions import Fraction
from pathlib import Path

from support.projects import BEAT, loaded


def music_of(path):
    """Tempos, meters, singers, notes and words. A note is `BEAT LENGTH PITCH LYRIC`."""
    project = loaded(path)
    time = project["time"]
    return {
        "tempos": [f"{_beats(each['position'])} {each['bpm']:g}" for each in time["tempo"]],
        "meters": ["{index} {numerator}/{denominator}".format(**each) for each in time["meter"]],
        "tracks": [
            _sung(project, track)
            for track in project["tracks"]
            if not track["mainRef"]["isInstrumental"]
        ],
    }


def _sung(project, track):
    database = track["mainRef"]["database"]
    return {
        "name": track["name"],
        "singer": database["name"],
        "language": database["languageOverride"] or database["language"],
        "notes": [
            f"{_beats(onset)} {_beats(note['duration'])} {pitch} {note['lyrics']}"
            for onset, pitch, note in _placed_notes(project, track)
        ],
    }


def tuning_of(path):
    """What was done in Synthesizer V and no text can say, as a set of `(beat, what)`.

    The beat is None for what has no place in time.
    """
    project = loaded(path)
    found = {(None, f"version {project['version']}"), (None, f"memo {project.get('memo')}")}
    for track in project["tracks"]:
        name = track["name"]
        found.add((None, f"{name} gain {track['mixer']['gainDecibel']:g}"))
        found.add((None, f"{name} groups {len(track['groups'])}"))
        for onset, _, note in _placed_notes(project, track):
            if "dF0Left" in note["attributes"]:
                found.add((_beats(onset), f"{name} dF0Left {note['attributes']['dF0Left']:g}"))
        for group, reference in _placements(project, track):
            offset, points = reference["blickOffset"], group["parameters"]["pitchDelta"]["points"]
            for x, y in zip(points[::2], points[1::2], strict=True):
                found.add((_beats(offset + x), f"{name} pitchDelta {y:g}"))
            for each in group.get("pitchControls", ()):
                found.add((_beats(offset + each["pos"]), f"{name} control {each['pitch']:g}"))
    return found


def _beats(blicks):
    return Fraction(blicks, BEAT)


def _placements(project, track):
    library = {group["uuid"]: group for group in project["library"]}
    others = [(library[reference["groupID"]], reference) for reference in track["groups"]]
    return [(track["mainGroup"], track["mainRef"]), *others]


def _placed_notes(project, track):
    placed = [
        (note["onset"] + reference["blickOffset"], note["pitch"] + reference["pitchOffset"], note)
        for group, reference in _placements(project, track)
        for note in group["notes"]
    ]
    return sorted(placed, key=lambda each: each[0])


def note_of(project, word):
    """The first track's one note with this word."""
    placed = _placed_notes(project, project["tracks"][0])
    [note] = [note for _, _, note in placed if note["lyrics"] == word]
    return note


@contextmanager
def opened(path):
    """The project, which is then saved as Studio saves: other bytes, and in Studio 1 a NUL."""
    project = loaded(path)
    yield project
    text = json.dumps(project, sort_keys=True, separators=(",", ":"))
    Path(path).write_bytes(text.encode() + b"\0" * (project["version"] <= 153))
