"""VOCALOID 3 and 4: XML, which differs between them only in its tags."""

from xml.etree.ElementTree import Element

from descant.formats.importing.assembly import (
    SequencedTrack,
    StatedTiming,
    assemble,
    title_of,
    wanted_tracks,
)
from descant.formats.importing.containers import parse_xml
from descant.formats.importing.fields import Fields, beats_in, is_on, text_in, whole
from descant.formats.importing.input_file import InputFile
from descant.formats.importing.report import ImportReport
from descant.formats.vocaloid.common import (
    TUNING_LEFT_OUT,
    VocaloidLyric,
    from_bar_one,
    language_of_parts,
    lead_in,
    sung_note,
)
from descant.score.imported import ImportedMusic
from descant.score.time import ZERO, Fraction
from descant.source.diagnostics import DescantError

# Version 4's tags, as version 3 has them.
_LONG_TAGS = {
    "t": "posTick",
    "dur": "durTick",
    "n": "noteNum",
    "y": "lyric",
    "p": "phnms",
    "m": "posMes",
    "nu": "nume",
    "de": "denomi",
    "v": "bpm",
    "bs": "vBS",
    "tNo": "vsTrackNo",
    "name": "trackName",
    "vsPart": "musicalPart",
}


def read(file: InputFile) -> ImportedMusic:
    root, encoding = parse_xml(file.data, file.encoding)
    master = root.find("masterTrack")
    if root.tag not in ("vsq3", "vsq4") or master is None:
        raise DescantError("this is not a VOCALOID 3 or 4 project")
    # In the mixer, version 4's `m` is a switch and not a bar.
    muted = {
        text_in(unit, "vsTrackNo") or text_in(unit, "tNo")
        for unit in map(_fields, root.iterfind("mixer/vsUnit"))
        if is_on(unit, "mute") or is_on(unit, "m")
    }
    for element in root.iter():
        element.tag = _LONG_TAGS.get(element.tag, element.tag)

    timing = StatedTiming(
        [(beats_in(t, "posTick"), whole(t, "bpm") / 100) for t in _each(master, "tempo")],
        [
            (whole(meter, "posMes"), whole(meter, "nume"), whole(meter, "denomi"))
            for meter in _each(master, "timeSig")
        ],
    )
    onsets = (
        start + beats_in(note, "posTick")
        for part in root.iterfind("vsTrack/musicalPart")
        for start in [beats_in(_fields(part), "posTick")]
        for note in _each(part, "note")
    )
    settings = _fields(master)
    bars, start = lead_in(timing, whole(settings, "preMeasure", 0), min(onsets, default=ZERO))

    report = ImportReport()
    report.say(encoding.remark())
    every = [_track(each, start, muted, report) for each in root.iterfind("vsTrack")]
    report.say(TUNING_LEFT_OUT)
    if root.find(".//wavPart") is not None:
        report.say("The recordings are left out. An `audio:` line adds one.")
    sung = wanted_tracks(every, file.tracks, report)
    name = title_of(text_in(settings, "seqName"), file.stem)
    return assemble(name, sung, from_bar_one(timing, bars, start), report)


def _fields(element: Element) -> Fields:
    return {child.tag: child.text for child in element}


def _each(parent: Element, path: str) -> list[Fields]:
    return [_fields(element) for element in parent.iterfind(path)]


def _track(
    track: Element, start: Fraction, muted: set[str], report: ImportReport
) -> SequencedTrack:
    settings = _fields(track)
    name = text_in(settings, "trackName") or "Track"
    notes = []
    for part in track.iterfind("musicalPart"):
        offset = beats_in(_fields(part), "posTick") - start
        for element in part.iterfind("note"):
            note = _fields(element)
            is_locked = element.find("phnms[@lock='1']") is not None
            sound = VocaloidLyric(text_in(note, "lyric"), text_in(note, "phnms"), is_locked)
            onset, length = offset + beats_in(note, "posTick"), beats_in(note, "durTick")
            notes.append(sung_note(onset, length, whole(note, "noteNum"), sound, name, report))
    languages = [whole(singer, "vBS", 0) for singer in _each(track, "musicalPart/singer")]
    is_muted = text_in(settings, "vsTrackNo") in muted
    return SequencedTrack(name, notes, language_of_parts(languages), mute=is_muted)
