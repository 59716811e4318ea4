"""VOCALOID 5 and 6: JSON in a zip archive."""

import json
from collections.abc import Sequence

from descant.formats.containers import Archive, check_values, is_archive
from descant.formats.singing.assembly import Timeline, Track, assemble, title_of, wanted_tracks
from descant.formats.singing.fields import (
    Record,
    beats_in,
    is_on,
    record_in,
    records_in,
    text_in,
    whole,
)
from descant.formats.singing.findings import Findings
from descant.formats.vocaloid.notes import TUNING_LEFT_OUT, Sound, language_of_parts, sung_note
from descant.score.imported import ImportedMusic
from descant.score.time import ZERO
from descant.source.diagnostics import DescantError

_SEQUENCE = "Project/sequence.json"


def read_vpr(data: bytes, title: str, tracks: Sequence[str] = ()) -> ImportedMusic:
    if not is_archive(data):
        raise DescantError("this is not a VOCALOID 5 or 6 project")
    sequence = Archive(data).read(_SEQUENCE)
    # Every value but the outermost follows one of these.
    check_values(sum(map(sequence.count, b",[{")))
    try:
        project = json.loads(sequence)
    except (ValueError, RecursionError):
        project = None
    if not isinstance(project, dict):
        raise DescantError(f"the project's `{_SEQUENCE}` is damaged")
    findings = Findings()
    stated = records_in(project, "tracks")
    every = [_track(track, number, findings) for number, track in enumerate(stated, 1)]
    findings.say(TUNING_LEFT_OUT)
    if any("wav" in part for track in stated for part in records_in(track, "parts")):
        findings.say("The recordings are left out. An `audio:` line adds one.")
    sung = wanted_tracks(every, tracks, findings)
    timeline = _timeline(record_in(project, "masterTrack"))
    return assemble(title_of(text_in(project, "title"), title), sung, timeline, findings)


def _timeline(master: Record) -> Timeline:
    tempo = record_in(master, "tempo")
    tempos = [(beats_in(t, "pos"), whole(t, "value") / 100) for t in records_in(tempo, "events")]
    if is_on(fixed := record_in(tempo, "global"), "isEnabled"):
        tempos = [(ZERO, whole(fixed, "value") / 100)]
    meters = [
        (whole(meter, "bar"), whole(meter, "numer"), whole(meter, "denom"))
        for meter in records_in(record_in(master, "timeSig"), "events")
    ]
    return Timeline(tempos, meters)


def _track(track: Record, number: int, findings: Findings) -> Track:
    name = text_in(track, "name") or f"Track {number}"
    notes, languages = [], []
    for part in records_in(track, "parts"):
        start, shown = beats_in(part, "pos", 0), beats_in(part, "duration", 0)
        languages.append(whole(record_in(part, "voice"), "langID", -1))
        for note in records_in(part, "notes"):
            place, length = beats_in(note, "pos"), beats_in(note, "duration")
            sound = Sound(
                text_in(note, "lyric"), text_in(note, "phoneme"), is_on(note, "isProtected")
            )
            if shown and not -length < place < shown:
                what = "Kept, though hidden beyond the edge of a part"
                findings.add(what, name, start + place, sound.lyric)
            pitch = whole(note, "number")
            notes.append(sung_note(start + place, length, pitch, sound, name, findings))
    return Track(name, notes, language_of_parts(languages), mute=is_on(track, "isMuted"))
