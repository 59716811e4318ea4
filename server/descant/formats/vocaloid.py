"""Reads VOCALOID's three kinds of project: VPR, VSQX and VSQ."""

import csv
import json
import re
from collections.abc import Iterable, Sequence
from xml.etree.ElementTree import Element

from descant.formats.importing.assembly import SequencedTrack, StatedTiming, assemble, bars_of
from descant.formats.importing.containers import (
    Archive,
    Fields,
    beats_in,
    check_values,
    is_archive,
    is_on,
    parse_xml,
    record_in,
    records_in,
    text_in,
    whole,
)
from descant.formats.importing.input_file import ImportReport, InputFile
from descant.formats.importing.text_pieces import decoded, lyric_codec, name_text
from descant.formats.midi.events import MidiEvents, MidiTrack
from descant.lyrics.languages import LANGUAGES
from descant.score.imported import ImportedMusic, PlayedNote
from descant.score.model import BREATH
from descant.score.time import ZERO, Fraction
from descant.source.diagnostics import DescantError

_SEQUENCE = "Project/sequence.json"
# VSQX version 4's tags, as version 3 has them.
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
# Values are Latin-1, which keeps their bytes until the encoding is known.
_Ini = dict[str, dict[str, str]]
_PIECE = re.compile(rb"DM:\d+:")
_TUNING_LEFT_OUT = "Pitch bends, vibrato, dynamics and the choice of singer are left out."
_RECORDINGS_LEFT_OUT = "The recordings are left out. An `audio:` line adds one."
_PARTICLES = {("は", "w a"): "わ", ("へ", "e"): "え"}


def read_vpr(file: InputFile) -> ImportedMusic:
    """Read VOCALOID 5 and 6: JSON in a zip archive."""
    if not is_archive(file.data):
        raise DescantError("this is not a VOCALOID 5 or 6 project")
    sequence = Archive(file.data).read(_SEQUENCE)
    # Every value but the outermost follows one of these.
    check_values(sum(map(sequence.count, b",[{")))
    text, report = file.text(sequence), file.report
    try:
        project = json.loads(text)
    except (ValueError, RecursionError):
        project = None
    if not isinstance(project, dict):
        raise DescantError(f"the project's `{_SEQUENCE}` is damaged")
    stated = records_in(project, "tracks")
    every = [_vpr_track(track, number, report) for number, track in enumerate(stated, 1)]
    report.say(_TUNING_LEFT_OUT)
    if any("wav" in part for track in stated for part in records_in(track, "parts")):
        report.say(_RECORDINGS_LEFT_OUT)
    timing = _vpr_timing(record_in(project, "masterTrack"))
    return assemble(file, every, timing, text_in(project, "title"))


def _vpr_timing(master: Fields) -> StatedTiming:
    tempo = record_in(master, "tempo")
    tempos = [(beats_in(t, "pos"), whole(t, "value") / 100) for t in records_in(tempo, "events")]
    if is_on(fixed := record_in(tempo, "global"), "isEnabled"):
        tempos = [(ZERO, whole(fixed, "value") / 100)]
    meters = [
        (whole(meter, "bar"), whole(meter, "numer"), whole(meter, "denom"))
        for meter in records_in(record_in(master, "timeSig"), "events")
    ]
    return StatedTiming(tempos, meters)


def _vpr_track(track: Fields, number: int, report: ImportReport) -> SequencedTrack:
    name = text_in(track, "name") or f"Track {number}"
    notes, languages = [], []
    for part in records_in(track, "parts"):
        start, shown = beats_in(part, "pos", 0), beats_in(part, "duration", 0)
        languages.append(whole(record_in(part, "voice"), "langID", -1))
        for note in records_in(part, "notes"):
            place, length = beats_in(note, "pos"), beats_in(note, "duration")
            onset, lyric = start + place, text_in(note, "lyric")
            if shown and not -length < place < shown:
                report.at_beat("Kept, though hidden beyond the edge of a part", name, onset, lyric)
            played = PlayedNote(onset, onset + length, whole(note, "number"), lyric)
            phonemes, is_locked = text_in(note, "phoneme"), is_on(note, "isProtected")
            notes.append(_sung_note(played, phonemes, is_locked, name, report))
    return SequencedTrack(name, notes, language_of_parts(languages), mute=is_on(track, "isMuted"))


def read_vsqx(file: InputFile) -> ImportedMusic:
    """Read VOCALOID 3 and 4: XML, which differs between them only in its tags."""
    root, report = parse_xml(file.data, file), file.report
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
    timing, start = _from_bar_one(timing, whole(settings, "preMeasure", 0), onsets)
    every = [_vsqx_track(each, start, muted, report) for each in root.iterfind("vsTrack")]
    report.say(_TUNING_LEFT_OUT)
    if root.find(".//wavPart") is not None:
        report.say(_RECORDINGS_LEFT_OUT)
    return assemble(file, every, timing, text_in(settings, "seqName"))


def _fields(element: Element) -> Fields:
    return {child.tag: child.text for child in element}


def _each(parent: Element, path: str) -> list[Fields]:
    return [_fields(element) for element in parent.iterfind(path)]


def _vsqx_track(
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
            onset = offset + beats_in(note, "posTick")
            end = onset + beats_in(note, "durTick")
            played = PlayedNote(onset, end, whole(note, "noteNum"), text_in(note, "lyric"))
            notes.append(_sung_note(played, text_in(note, "phnms"), is_locked, name, report))
    languages = [whole(singer, "vBS", 0) for singer in _each(track, "musicalPart/singer")]
    is_muted = text_in(settings, "vsTrackNo") in muted
    return SequencedTrack(name, notes, language_of_parts(languages), mute=is_muted)


def is_vsq(midi: MidiEvents) -> bool:
    return any(b"[EventList]" in _ini_text(track) for track in midi.tracks)


def read_vsq(midi: MidiEvents, file: InputFile) -> ImportedMusic:
    """Read VOCALOID 1 and 2: MIDI whose tracks each hold an INI text, cut into text events."""
    texts = [_ini(text) for track in midi.tracks if (text := _ini_text(track))]
    handles = [each["L0"] for ini in texts for each in ini.values() if "L0" in each]
    lyrics = [handle.split(",")[0].strip('"').encode("latin-1") for handle in handles]
    codec = lyric_codec(file, lyrics, usual="cp932")
    onsets = (onset for ini in texts for onset, _ in _ini_notes(ini))
    pre_measures = whole(texts[0].get("Master", {}), "PreMeasure", 0)
    timing, start = _from_bar_one(midi.timing, pre_measures, onsets)
    every = [_vsq_track(ini, start, codec, file.report) for ini in texts]
    file.report.say(_TUNING_LEFT_OUT)
    return assemble(file, every, timing)


def _ini_text(track: MidiTrack) -> bytes:
    """Join a track's pieces of INI text, as bytes, since a cut may fall inside a character."""
    return b"".join(text[at.end() :] for _, text in track.texts if (at := _PIECE.match(text)))


def _ini(text: bytes) -> _Ini:
    sections: _Ini = {}
    current: dict[str, str] = {}
    for line in (each.decode("latin-1") for each in text.splitlines()):
        if line.startswith("[") and line.endswith("]"):
            current = sections.setdefault(line[1:-1], {})
        else:
            key, _, value = line.partition("=")
            current[key] = f"{current[key]},{value}" if key in current else value
    return sections


def _ini_notes(ini: _Ini) -> list[tuple[Fraction, dict[str, str]]]:
    notes = []
    for tick, names in ini.get("EventList", {}).items():
        for name in names.split(","):
            if name not in ini and name not in ("EOS", ""):
                raise DescantError("the file is damaged: it lists a note that it does not hold")
            if ini.get(name, {}).get("Type") == "Anote":
                notes.append((beats_in({"time": tick}, "time"), ini[name]))
    return notes


def _vsq_track(ini: _Ini, start: Fraction, codec: str, report: ImportReport) -> SequencedTrack:
    name = name_text(ini.get("Common", {}).get("Name", "").encode("latin-1"), codec) or "Track"
    notes = []
    for onset, note in _ini_notes(ini):
        handle = ini.get(note.get("LyricHandle", ""), {}).get("L0", "")
        try:
            values = next(csv.reader(decoded([handle.encode("latin-1")], codec)))
        except csv.Error:
            raise DescantError("the file is damaged: a lyric can't be read") from None
        lyric, phonemes, *_ = *values, "", ""
        is_locked = len(values) > 2 and values[-1] == "1"
        end = onset + beats_in(note, "Length")
        played = PlayedNote(onset - start, end - start, whole(note, "Note#"), lyric)
        notes.append(_sung_note(played, phonemes, is_locked, name, report))
    return SequencedTrack(name, notes)


def _sung_note(
    note: PlayedNote, phonemes: str, is_locked: bool, track: str, report: ImportReport
) -> PlayedNote:
    """Make a note's lyric follow its phonemes where they show a breath or a particle.

    Locked phonemes were typed in, and may not be the lyric's own.
    """
    onset, lyric = note.onset, note.lyric
    if re.fullmatch(r"br\d", phonemes) or re.fullmatch(r"br\d", lyric):
        lyric = BREATH
    elif phonemes == "Sil" and lyric not in ("っ", "ッ"):
        report.at_beat("Written as `sil`, being silent", track, onset, lyric)
        lyric = "sil"
    elif spoken := _PARTICLES.get((lyric, phonemes)):
        report.at_beat("Spelled as pronounced", track, onset, f"{lyric} as {spoken}")
        lyric = spoken
    elif is_locked:
        what = "Sung from the lyric, without the phonemes that were typed in"
        report.at_beat(what, track, onset, f"{lyric} [{phonemes}]")
    return note._replace(lyric=lyric)


def _from_bar_one(
    timing: StatedTiming, pre_measures: int, onsets: Iterable[Fraction]
) -> tuple[StatedTiming, Fraction]:
    """Take off the silent bars before bar 1. Return the timing that is left, and their beats."""
    grid = bars_of(timing.meters)
    bars = max(min(pre_measures, grid.at(min(onsets, default=ZERO))), 0)
    beats = grid.start(bars)
    tempos = [(beat - beats, bpm) for beat, bpm in timing.tempos]
    meters = [(bar - bars, numerator, unit) for bar, numerator, unit in timing.meters]
    return StatedTiming(tempos, meters), beats


def language_of_parts(numbers: Sequence[int]) -> str:
    """Return the commonest language among these, which go by VOCALOID's numbers for them."""
    commonest = max(numbers, key=numbers.count, default=-1)
    return next((name for name, each in LANGUAGES.items() if each.vocaloid_number == commonest), "")
