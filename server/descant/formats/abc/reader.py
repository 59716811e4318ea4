"""Reads an ABC tune, by the steps that this package lists."""

from collections.abc import Sequence

from descant.formats.abc.as_musicxml import score_of
from descant.formats.abc.escapes import unescaped
from descant.formats.abc.form import in_order, settle_repeats
from descant.formats.abc.measures import measures_of
from descant.formats.abc.tune import TuneReader
from descant.formats.abc.tunebook import chosen_tune
from descant.formats.importing.input_file import InputFile
from descant.formats.importing.words import no_words_remark
from descant.formats.musicxml.marks import ORNAMENTS_LEFT_OUT
from descant.formats.musicxml.parts import wordless_tune_remark
from descant.formats.musicxml.reader import music_of
from descant.score.imported import ImportedMusic, LooseWords
from descant.score.remarks import OnWords
from descant.source.diagnostics import DescantError
from descant.source.wording import count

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
            report.in_bar(index, ORNAMENTS_LEFT_OUT)
    score = score_of(tune.title, [voice.name for voice in voices], measures)
    music = music_of(score, file._replace(tracks=tracks))
    return _with_words_after(
        music, [unescaped(each.text) for each in tune.lines if each.kind == "W"]
    )


def _with_words_after(music: ImportedMusic, rows: Sequence[str]) -> ImportedMusic:
    """Report the `W:` lines, and offer them as the lyric of a lone voice that has none."""
    if not (lines := sum(map(bool, rows))):
        return music
    remark = OnWords(
        f"The words after the tune (`W:`, {count(lines, 'line')}) are left out. To sing them, "
        "save all the verses as a text file and give it to `--lyrics`."
    )
    music = music._replace(remarks=[*music.remarks, remark])
    if len(music.parts) != 1 or any(note.syllable for note in music.parts[0].notes):
        return music
    track = music.parts[0].track
    outdated = [remark, no_words_remark(track), wordless_tune_remark(track)]
    return music._replace(loose_words=LooseWords("\n".join(rows), outdated))
