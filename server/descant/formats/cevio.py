"""Reads the song tracks of CeVIO's projects, which are XML."""

import re
from collections.abc import Sequence
from xml.etree.ElementTree import Element

from descant.formats.importing.assembly import SequencedTrack, StatedTiming, assemble
from descant.formats.importing.containers import Fields, is_on, number_in, parse_xml, whole
from descant.formats.importing.input_file import ImportReport, InputFile
from descant.formats.importing.meter_changes import meters_by_bar
from descant.formats.importing.words import plain_text
from descant.lyrics.languages import LANGUAGES
from descant.lyrics.scripts import script_of
from descant.score.imported import ImportedMusic, PlayedNote
from descant.score.options import NO_OPTIONS, NoteOptions
from descant.score.time import Fraction
from descant.source.diagnostics import DescantError

_CLOCKS_A_BEAT = 960
# For falsetto, accents, slides and the like. After kana, an apostrophe takes the vowel away.
_MARKS = re.compile(r"[※^%$@]|(?<=.)_|(?<=[ぁ-ー])'")
_BREATH = NoteOptions(breath=True)
# The values of `Syllabic` on a syllable that is not its word's first.
_LATER_SYLLABLES = ("2", "3")


def read(file: InputFile) -> ImportedMusic:
    root, report = parse_xml(file.data, file), file.report
    if root.tag != "Scenario":
        raise DescantError("this is not a CeVIO project")
    groups = {group.get("Id"): group.attrib for group in root.iterfind(".//Groups/Group")}
    units = [unit for unit in root.iterfind(".//Units/Unit") if unit.find("Song") is not None]
    tracks = [
        _track(unit, groups.get(unit.get("Group"), {}), number, report)
        for number, unit in enumerate(units, 1)
    ]
    report.say("Tuning, recordings, speech and singers are left out.")
    # Every song track holds the project's tempos and meters.
    sung = [unit for unit, track in zip(units, tracks, strict=True) if track.notes]
    return assemble(file, tracks, _timing(sung[0], report) if sung else StatedTiming([], []))


def _beats(record: Fields, key: str) -> Fraction:
    return Fraction(whole(record, key), _CLOCKS_A_BEAT)


def _timing(unit: Element, report: ImportReport) -> StatedTiming:
    tempos = [
        (_beats(each.attrib, "Clock"), number_in(each.get("Tempo")))
        for each in unit.iterfind("Song/Tempo/Sound")
    ]
    stated = [
        (_beats(each.attrib, "Clock"), whole(each.attrib, "Beats"), whole(each.attrib, "BeatType"))
        for each in unit.iterfind("Song/Beat/Time")
    ]
    return StatedTiming(tempos, meters_by_bar(sorted(stated), report))


def _track(unit: Element, group: Fields, number: int, report: ImportReport) -> SequencedTrack:
    name = str(group.get("Name") or f"Track {number}")
    stated = [each.attrib for each in unit.iterfind("Song/Score/Note")]
    notes = []
    for note, following in zip(stated, [*stated[1:], {}], strict=False):
        onset, lyric = _beats(note, "Clock"), note.get("Lyric", "")
        if following.get("Syllabic") in _LATER_SYLLABLES and script_of(lyric) == "latin":
            lyric += "-" if lyric[-1:].isalpha() else ""
        pitch = 12 * (whole(note, "PitchOctave") + 1) + whole(note, "PitchStep")
        options = _BREATH if is_on(note, "Breath") else NO_OPTIONS
        notes.append(PlayedNote(onset, onset + _beats(note, "Duration"), pitch, lyric, options))
    language = unit.get("Language", "").lower()
    return SequencedTrack(
        name,
        without_marks(notes, name, report),
        language if language in LANGUAGES else "",
        mute=is_on(group, "IsMuted"),
    )


def without_marks(
    notes: Sequence[PlayedNote], track: str, report: ImportReport
) -> list[PlayedNote]:
    """Take out of the lyrics the signs that tell CeVIO and VoiSona how to sing them."""
    bare = [note._replace(lyric=_MARKS.sub("", plain_text(note.lyric))) for note in notes]
    for note in notes:
        if _MARKS.search(plain_text(note.lyric)):
            what = "Sung without CeVIO's marks, which are left out"
            report.at_beat(what, track, note.onset, note.lyric, "lyric")
    return bare
