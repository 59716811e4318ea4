"""VOCALOID 1 and 2: a MIDI file whose tracks each hold an INI text, cut into text events."""

import csv
import re

from descant.formats.importing.assembly import SequencedTrack, assemble, wanted_tracks
from descant.formats.importing.fields import beats_in, whole
from descant.formats.importing.input_file import InputFile
from descant.formats.importing.report import ImportReport
from descant.formats.importing.text_pieces import decoded, lyric_codec, name_text
from descant.formats.midi.events import MidiEvents, MidiTrack
from descant.formats.vocaloid.common import (
    TUNING_LEFT_OUT,
    VocaloidLyric,
    from_bar_one,
    lead_in,
    sung_note,
)
from descant.score.imported import ImportedMusic
from descant.score.time import ZERO, Fraction
from descant.source.diagnostics import DescantError

# Values are Latin-1, which keeps their bytes until the encoding is known.
_Ini = dict[str, dict[str, str]]
_PIECE = re.compile(rb"DM:\d+:")


def is_vsq(midi: MidiEvents) -> bool:
    return any(b"[EventList]" in _text(track) for track in midi.tracks)


def read_vsq(midi: MidiEvents, file: InputFile) -> ImportedMusic:
    report = ImportReport()
    texts = [_ini(text) for track in midi.tracks if (text := _text(track))]
    handles = [each["L0"] for ini in texts for each in ini.values() if "L0" in each]
    lyrics = [handle.split(",")[0].strip('"').encode("latin-1") for handle in handles]
    codec = lyric_codec(lyrics, file.encoding, report, usual="cp932")
    first = min((onset for ini in texts for onset, _ in _notes(ini)), default=ZERO)
    pre_measures = whole(texts[0].get("Master", {}), "PreMeasure", 0)
    bars, start = lead_in(midi.timing, pre_measures, first)
    every = [_track(ini, start, codec, report) for ini in texts]
    report.say(TUNING_LEFT_OUT)
    sung = wanted_tracks(every, file.tracks, report)
    return assemble(file.stem, sung, from_bar_one(midi.timing, bars, start), report)


def _text(track: MidiTrack) -> bytes:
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


def _notes(ini: _Ini) -> list[tuple[Fraction, dict[str, str]]]:
    notes = []
    for tick, names in ini.get("EventList", {}).items():
        for name in names.split(","):
            if name not in ini and name not in ("EOS", ""):
                raise DescantError("the file is damaged: it lists a note that it does not hold")
            if ini.get(name, {}).get("Type") == "Anote":
                notes.append((beats_in({"time": tick}, "time"), ini[name]))
    return notes


def _track(ini: _Ini, start: Fraction, codec: str, report: ImportReport) -> SequencedTrack:
    name = name_text(ini.get("Common", {}).get("Name", "").encode("latin-1"), codec) or "Track"
    notes = []
    for onset, note in _notes(ini):
        handle = ini.get(note.get("LyricHandle", ""), {}).get("L0", "")
        try:
            values = next(csv.reader(decoded([handle.encode("latin-1")], codec)))
        except csv.Error:
            raise DescantError("the file is damaged: a lyric can't be read") from None
        lyric, phonemes, *_ = *values, "", ""
        sound = VocaloidLyric(lyric, phonemes, is_locked=len(values) > 2 and values[-1] == "1")
        length, pitch = beats_in(note, "Length"), whole(note, "Note#")
        notes.append(sung_note(onset - start, length, pitch, sound, name, report))
    return SequencedTrack(name, notes)
