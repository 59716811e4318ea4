"""Reads the singing formats that LibreSVIP knows.

It runs in `other_editors_worker`, a process of its own, so that a bad file can't hang or exhaust
this one.
"""

import json
from importlib.util import find_spec

from descant.formats.cevio import without_marks
from descant.formats.importing.assembly import SequencedTrack, StatedTiming, assemble, bars_of
from descant.formats.importing.containers import (
    TICKS_A_BEAT,
    Archive,
    Fields,
    is_archive,
    number_in,
    parse_xml,
    text_in,
)
from descant.formats.importing.input_file import InputFile
from descant.host.programs import run_on_file
from descant.score.imported import ImportedMusic, PlayedNote
from descant.score.time import Fraction
from descant.source import extras
from descant.source.diagnostics import DescantError

_SECONDS_ALLOWED = 60
_PLUGINS = {"acet": "acep", "sk": "dv"}
# Some plug-ins count tempos or meters from one bar before the notes' own start.
_TEMPOS_IN_PLACE = ("aisp", "dspx", "ppsf", "ufdata", "vvproj", "vxf")
_VOISONA = ("tsmsln", "tssln")
_METERS_A_BAR_LATE = ("mtp", "svip", "svip3", "tsmsln", "tssln")


def read(file: InputFile) -> ImportedMusic:
    data, suffix = file.data, file.suffix
    if find_spec("libresvip") is None:
        extras.report(extras.Missing("formats", is_required=True))
        raise DescantError(
            f"{suffix} files need the `formats` extra. Install Descant again with it"
        )
    # Our limits on archives and XML hold for LibreSVIP too.
    if is_archive(data):
        Archive(data).check_size()
    elif data.lstrip(b"\xef\xbb\xbf\xff\xfe\0 \t\r\n").startswith(b"<"):
        parse_xml(data)
    plugin = _PLUGINS.get(suffix[1:], suffix[1:])
    facts = _converted(data, suffix, plugin)
    report = file.report
    report.say("The encoding is left to LibreSVIP, so --encoding has no effect.")
    report.say("Tuning, recordings and singers are left out.")
    report.say("LibreSVIP read the file. It can misplace a change of tempo or meter, so check any.")
    every = [_track(track, number) for number, track in enumerate(facts["tracks"], 1)]
    if plugin in _VOISONA:
        every = [t._replace(notes=without_marks(t.notes, t.name, report)) for t in every]
    return assemble(file, every, _timing(facts, plugin))


def _converted(data: bytes, suffix: str, plugin: str) -> Fields:
    done = run_on_file(f"{__name__}_worker", [plugin], f"song{suffix}", data, _SECONDS_ALLOWED)
    if done is None:
        raise DescantError("LibreSVIP had not read the file after a minute")
    if done.returncode:
        is_overlap = b"NotesOverlappedError" in done.stderr
        why = "its notes overlap" if is_overlap else f"it is damaged, or is no {suffix} project"
        raise DescantError(f"LibreSVIP can't read the file: {why}")
    facts: Fields = json.loads(done.stdout)
    return facts


def _beats(ticks: float) -> Fraction:
    return Fraction(round(ticks), TICKS_A_BEAT)


def _track(track: Fields, number: int) -> SequencedTrack:
    notes = [
        PlayedNote(_beats(start), _beats(start + length), round(pitch), lyric)
        for start, length, pitch, lyric in track["notes"]
    ]
    return SequencedTrack(text_in(track, "name") or f"Track {number}", notes, mute=track["mute"])


def _timing(facts: Fields, plugin: str) -> StatedTiming:
    early = 0 if plugin in _TEMPOS_IN_PLACE else bars_of(facts["meters"]).length(0)
    tempos = [(_beats(tick) - early, number_in(bpm)) for tick, bpm in facts["tempos"]]
    late = 1 if plugin in _METERS_A_BAR_LATE else 0
    meters = [(bar - late, top, low) for bar, top, low in facts["meters"]]
    return StatedTiming(tempos, meters)
