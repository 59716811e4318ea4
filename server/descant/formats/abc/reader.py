"""Reads an ABC tune, by the steps that this package lists."""

from descant.formats.abc.as_musicxml import score_of
from descant.formats.abc.form import in_order, settle_repeats
from descant.formats.abc.measures import measures_of
from descant.formats.abc.tune import TuneReader
from descant.formats.abc.tunebook import chosen_tune
from descant.formats.importing.input_file import InputFile
from descant.formats.musicxml.reader import music_of
from descant.score.imported import ImportedMusic
from descant.source.diagnostics import DescantError

_ORNAMENTS = ("trill", "roll", "turn", "mordent")


def read(file: InputFile) -> ImportedMusic:
    (tune, tracks), report = chosen_tune(file), file.report
    reader = TuneReader(report)
    voices = reader.read(tune.lines)
    if not any(note.pitches for voice in voices for note in voice.notes):
        raise DescantError("this ABC tune has no notes to sing")
    written = measures_of(voices)
    settle_repeats(written)
    measures = in_order(written, reader.order, report)
    for index, measure in enumerate(measures):
        for remark in measure.remarks:
            report.in_bar(index, remark)
        names = {name for own in measure.notes for note in own for name in note.decorations}
        if any(ornament in name for name in names for ornament in _ORNAMENTS):
            report.in_bar(index, "Trills, rolls, turns and mordents are left out")
    score = score_of(tune.title, [voice.name for voice in voices], measures)
    return music_of(score, file._replace(tracks=tracks))
