"""Reads a written song back, and refuses it unless it holds the music that it was made from."""

from collections.abc import Sequence

from descant.language.analysis import Analysis
from descant.language.formatter import formatted
from descant.notate.mark_rows import MarkWriter
from descant.notate.marks import SongMarks
from descant.notate.marks_proof import as_swung, lost_marks
from descant.notate.tempo_and_meter import same_tempos
from descant.notate.values import options_text
from descant.notate.voices import TextNote, TextVoice, tuning_of, wanted_language
from descant.score.breath_timing import without_breaths
from descant.score.model import Note, Score
from descant.score.options import NO_OPTIONS
from descant.score.time import Bars, Tempo
from descant.source.diagnostics import DescantError, Diagnostic
from descant.source.wording import quoted
from descant.svp.blicks import to_blicks


class Unwritable(DescantError):
    def __init__(self, why: str, kind: str | None = None) -> None:
        """`kind` is that of the marks that are at fault, if any are known to be."""
        super().__init__(f"this music can't be written as a song: {why}")
        self.why, self.kind = why, kind


class Misread(Unwritable):
    """The brackets after a word would be sung as more words."""

    def __init__(self) -> None:
        super().__init__("the marks of its words would be sung")


def proven(
    analysis: Analysis,
    written: MarkWriter,
    tempos: Sequence[Tempo],
    bars: Bars,
    exact: bool,
) -> str:
    """Check that a text builds to the given music, and return it formatted."""
    if any(each.code == "sung-brackets" for each in analysis.diagnostics):
        raise Misread
    if errors := analysis.errors:
        place = analysis.text_of(errors[0].primary.span)
        where = f" (at {quoted(place)})" if place and errors[0].code != "limit" else ""
        raise Unwritable(as_reason(errors[0]) + where)
    score = analysis.score
    if list(score.meters) != list(bars.changes) or not same_tempos(score.stated_tempos, tempos):
        raise Unwritable("its tempos or meters would change")
    _compare_voices(score, written.marks, bars, exact)
    for kind, beat in lost_marks(score, analysis.diagnostics, written):
        why = "it would warn of them" if beat is None else f"bar {bars.at(beat) + 1} would change"
        raise Unwritable(why, kind)
    return formatted(analysis)


def as_reason(error: Diagnostic) -> str:
    """An error's message as the clause that follows a colon."""
    return error.message[0].lower() + error.message[1:].rstrip(".")


def _compare_voices(score: Score, marks: SongMarks, bars: Bars, exact: bool) -> None:
    built = {voice.name: voice for voice in score.voices}
    for voice in marks.voices:
        ours = built.get(voice.name)
        notes = without_breaths(ours.notes) if ours else []
        if ours is None or ours.track != voice.part.track or len(notes) != len(voice.notes):
            raise Unwritable(f"{quoted(voice.part.track)} would lose or gain notes, or its name")
        wanted = as_swung(voice, notes, marks, bars)
        # A score's swing moves its notes from where they are printed.
        is_exact = exact and wanted is voice.notes
        for note, sung in zip(notes, wanted, strict=True):
            if what := _difference(note, ours.language, sung, voice, is_exact):
                where = f"bar {bars.at(sung.onset) + 1} of {quoted(voice.part.track)}"
                raise Unwritable(
                    f"the {what} of {quoted(sung.played.lyric)} in {where} would change"
                )


def _difference(
    note: Note, language: str, sung: TextNote, voice: TextVoice, exact: bool
) -> str | None:
    """The name of the first thing in which a built note is not the wanted one, if any."""
    played, end = sung.played, note.end
    if note.pitch != played.pitch:
        return "pitch"
    if note.lyric != played.lyric:
        return "lyric"
    if note.onset != sung.onset or end != sung.end:
        return "timing"
    if exact and (
        to_blicks(note.onset) != to_blicks(played.onset) or to_blicks(end) != to_blicks(played.end)
    ):
        return "timing"
    if wanted_language(played, voice.part) not in (None, note.options.language or language):
        return "language"
    if bool(note.options.rap) != bool(played.options.rap):
        return "rap"
    if note.options is NO_OPTIONS and sung.sung_options is NO_OPTIONS:
        return None
    # As text, since a project's numbers are 32-bit floats and the song has their short forms.
    ours, theirs = (options_text(tuning_of(each)) for each in (note.options, sung.sung_options))
    return None if ours == theirs else "tuning"
