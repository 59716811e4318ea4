"""Saves a song for another program, in the format that the file's name asks for."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING

from descant.actions.build import Built, Manner, WouldOverwrite
from descant.actions.check import Checked, without_errors
from descant.formats.exported import Exported, not_carried
from descant.host.locks import locked
from descant.host.outputs import Output
from descant.language.analysis import Analysis
from descant.language.parse.syntax import Lyrics
from descant.language.unfold.binding import syllables_of
from descant.source.diagnostics import DescantError
from descant.source.wording import listed

if TYPE_CHECKING:
    from descant.formats.typed_words import SongText

SUFFIXES = (".mid", ".midi", ".musicxml", ".ustx", ".lrc", ".srt")


def compile_export(checked: Checked, suffix: str, *, band: bool = True) -> Exported:
    """Each writer is loaded only when it is asked for."""
    score = without_errors(checked).analysis.score
    match suffix.lower():
        case ".mid" | ".midi":
            return _midi(checked, band)
        case ".musicxml":
            from descant.formats.lead_sheet import musicxml_of

            return musicxml_of(score, _text_of(checked.analysis))
        case ".ustx":
            from descant.formats.ustx_writer import ustx_of

            return ustx_of(score)
        case ".lrc" | ".srt" as kind:
            from descant.formats.karaoke import lrc_of, srt_of

            return (lrc_of if kind == ".lrc" else srt_of)(score, _text_of(checked.analysis))
    raise DescantError(f"an export's name ends in {listed(SUFFIXES, 'or')}")


def export(song: Path, path: Path, read: Callable[[], Checked], manner: Manner) -> Built:
    """`read` is called under the lock, as for a build."""
    with locked(song, path):
        checked = read()
        data, remarks = compile_export(checked, path.suffix)
        output = Output(path)
        is_in_the_way = output.is_in_the_way_of(data)
        if is_in_the_way and not manner.force:
            raise WouldOverwrite(output.why_foreign)
        if manner.dry_run:
            return Built(checked, path, not output.holds(data), remarks=remarks)
        backup = output.back_up() if is_in_the_way else None
        return Built(checked, path, output.save(data), backup, remarks=remarks)


def _midi(checked: Checked, band: bool) -> Exported:
    from descant.formats.midi_writer import midi_of

    score = checked.analysis.score
    if not (band and checked.band):
        return Exported(midi_of(score), not_carried(score, "The MIDI file", {"the mix"}))
    from descant.band.arranger import arrange

    data = midi_of(score, arrange(score, checked.band.lineup).parts)
    return Exported(data, not_carried(score, "The MIDI file", {"the mix", "the band", "chords"}))


def _text_of(analysis: Analysis) -> "SongText":
    from descant.formats.typed_words import SongText

    lyrics = [
        (line.body_span, [line.span(syllable) for syllable in syllables_of(line)])
        for line in analysis.lines
        if isinstance(line.statement, Lyrics)
    ]
    return SongText(analysis.index, lyrics)
