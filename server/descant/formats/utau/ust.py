"""UTAU's sequence: settings, then a numbered entry for each note or rest."""

import codecs
import re

from descant.formats.importing.assembly import (
    StatedTiming,
    assemble,
    check_size,
    is_tempo,
    title_of,
    wanted_tracks,
)
from descant.formats.importing.containers import check_values
from descant.formats.importing.fields import beats_in, number_in, whole
from descant.formats.importing.input_file import InputFile
from descant.formats.importing.report import ImportReport
from descant.formats.importing.text_pieces import UTF_16_MARKS, decoded, lyric_codec, name_text
from descant.formats.utau.aliases import track_of
from descant.score.imported import ImportedMusic, PlayedNote
from descant.score.time import ZERO, Fraction
from descant.source.diagnostics import DescantError
from descant.source.encoding import decode

# Values are Latin-1, which keeps their bytes: a path may be in another encoding than the lyrics.
_Entry = dict[str, str]
_TRACK = "lead"
_TUNING = ("PBY", "PitchBend", "Pitches", "Piches", "VBR", "Flags")


def read(file: InputFile) -> ImportedMusic:
    """Read a UST. Its lyrics are in the `Charset` that it names, and are usually Shift-JIS."""
    report = ImportReport()
    data, codec = file.data.removeprefix(codecs.BOM_UTF8), None
    if data.startswith(UTF_16_MARKS):
        text, encoding = decode(data)
        report.say(encoding.remark())
        data, codec = text.encode(), "utf-8"
    settings, entries = _entries(data, report)
    spelled = [entry.get("Lyric", "").encode("latin-1") for entry in entries]
    codec = codec or lyric_codec(spelled, file.encoding, report, settings.get("Charset"), "cp932")

    notes: list[PlayedNote] = []
    tempos: list[tuple[Fraction, float | None]] = []
    markers = []
    onset = end = ZERO
    for entry, lyric in zip(entries, decoded(spelled, codec), strict=True):
        # Version 2 can place a note from the start of the one before, with no rest between.
        is_placed = "Delta" in entry and "Duration" in entry
        onset = onset + beats_in(entry, "Delta") if is_placed else end
        end = onset + max(beats_in(entry, "Duration" if is_placed else "Length"), ZERO)
        if entry.get("Tempo"):
            tempos.append((onset, number_in(entry["Tempo"])))
        if entry.get("Label"):
            markers.append((onset, name_text(entry["Label"].encode("latin-1"), codec)))
        if lyric.strip() not in ("", "R"):
            notes.append(PlayedNote(onset, end, whole(entry, "NoteNum"), lyric))
    if is_tempo(opening := number_in(settings.get("Tempo"))):
        tempos.insert(0, (ZERO, opening))
    if any(entry.get(key) for entry in entries for key in _TUNING):
        report.say("Pitch bends, vibrato, envelopes and flags are left out.")

    stated = re.findall(r"\((\d{1,3})/(\d{1,3})/(\d{1,6})\)", settings.get("TimeSignatures", ""))
    meters = [(int(bar), int(numerator), int(unit)) for numerator, unit, bar in stated]
    name = name_text(settings.get("ProjectName", "").encode("latin-1"), codec)
    sung = wanted_tracks([track_of(_TRACK, notes, report)], file.tracks, report)
    return assemble(title_of(name, file.stem), sung, StatedTiming(tempos, meters, markers), report)


def _entries(data: bytes, report: ImportReport) -> tuple[_Entry, list[_Entry]]:
    """Cut a file into its settings and the entry of each note or rest."""
    settings: _Entry = {}
    entries: list[_Entry] = []
    current, heading = settings, None
    check_values(max(data.count(b"\n"), data.count(b"\r")))
    for line in data.splitlines():
        text = line.strip().decode("latin-1")
        if found := re.fullmatch(r"\[#(\w+)\]", text, re.ASCII):
            heading = found[1].upper()
            current = settings if heading in ("VERSION", "SETTING") else {}
            if heading.isdigit() or heading in ("INSERT", "PREV", "NEXT"):
                entries.append(current)
            elif heading not in ("VERSION", "SETTING", "DELETE", "TRACKEND"):
                raise DescantError(f"the file is damaged: `{text[:20]}` is no entry of a UST")
        elif "=" in text:
            key, _, value = text.partition("=")
            if key == "Lyric" and key in current:
                raise DescantError(f"the file is damaged: entry {heading} has two lyrics")
            current[key] = value
    if heading is None:
        raise DescantError("this is not a UST file")
    check_size(len(entries))
    if entries and heading != "TRACKEND":
        report.say("The file does not end with `[#TRACKEND]`, so it may be cut short.")
    entries = [entry for entry in entries if entry]
    if any("Lyric" not in entry for entry in entries):
        raise DescantError("the file is damaged: an entry has no `Lyric`")
    return settings, entries
