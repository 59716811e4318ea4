"""VOCALOID 5 and 6: JSON in a zip archive."""

import json

from descant.formats.importing.assembly import (
    SequencedTrack,
    StatedTiming,
    assemble,
    title_of,
    wanted_tracks,
)
from descant.formats.importing.containers import Archive, check_values, is_archive
from descant.formats.importing.fields import (
    Fields,
    beats_in,
    is_on,
    record_in,
    records_in,
    text_in,
    whole,
)
from descant.formats.importing.input_file import InputFile
from descant.formats.importing.report import ImportReport
from descant.formats.vocaloid.common import (
    TUNING_LEFT_OUT,
    VocaloidLyric,
    language_of_parts,
    sung_note,
)
from descant.score.imported import ImportedMusic
from descant.score.time import ZERO
from descant.source.diagnostics import DescantError
from descant.source.encoding import decode

_SEQUENCE = "Project/sequence.json"


def read(file: InputFile) -> ImportedMusic:
    if not is_archive(file.data):
        raise DescantError("this is not a VOCALOID 5 or 6 project")
    sequence = Archive(file.data).read(_SEQUENCE)
    # Every value but the outermost follows one of these.
    check_values(sum(map(sequence.count, b",[{")))
    text, encoding = decode(sequence, file.encoding)
    try:
        project = json.loads(text)
    except (ValueError, RecursionError):
        project = None
    if not isinstance(project, dict):
        raise DescantError(f"the project's `{_SEQUENCE}` is damaged")
    report = ImportReport()
    report.say(encoding.remark())
    stated = records_in(project, "tracks")
    every = [_track(track, number, report) for number, track in enumerate(stated, 1)]
    report.say(TUNING_LEFT_OUT)
    if any("wav" in part for track in stated for part in records_in(track, "parts")):
        report.say("The recordings are left out. An `audio:` line adds one.")
    sung = wanted_tracks(every, file.tracks, report)
    timing = _timing(record_in(project, "masterTrack"))
    return assemble(title_of(text_in(project, "title"), file.stem), sung, timing, report)


def _timing(master: Fields) -> StatedTiming:
    tempo = record_in(master, "tempo")
    tempos = [(beats_in(t, "pos"), whole(t, "value") / 100) for t in records_in(tempo, "events")]
    if is_on(fixed := record_in(tempo, "global"), "isEnabled"):
        tempos = [(ZERO, whole(fixed, "value") / 100)]
    meters = [
        (whole(meter, "bar"), whole(meter, "numer"), whole(meter, "denom"))
        for meter in records_in(record_in(master, "timeSig"), "events")
    ]
    return StatedTiming(tempos, meters)


def _track(track: Fields, number: int, report: ImportReport) -> SequencedTrack:
    name = text_in(track, "name") or f"Track {number}"
    notes, languages = [], []
    for part in records_in(track, "parts"):
        start, shown = beats_in(part, "pos", 0), beats_in(part, "duration", 0)
        languages.append(whole(record_in(part, "voice"), "langID", -1))
        for note in records_in(part, "notes"):
            place, length = beats_in(note, "pos"), beats_in(note, "duration")
            sound = VocaloidLyric(
                text_in(note, "lyric"), text_in(note, "phoneme"), is_on(note, "isProtected")
            )
            if shown and not -length < place < shown:
                what = "Kept, though hidden beyond the edge of a part"
                report.at_beat(what, name, start + place, sound.lyric)
            pitch = whole(note, "number")
            notes.append(sung_note(start + place, length, pitch, sound, name, report))
    return SequencedTrack(name, notes, language_of_parts(languages), mute=is_on(track, "isMuted"))
