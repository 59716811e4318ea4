"""Makes new words sound that reach Synthesizer V in pieces, and names those that still do."""

from collections.abc import Collection, Iterator

from descant.edit.fixes import sure_fixes
from descant.language.analysis import Analysis
from descant.language.parse import syntax
from descant.language.song_fixes.spanish_symbols import for_studio_2
from descant.lyrics.gaps import lyric_notes, sounding, words_with_rests
from descant.score.editions import Edition
from descant.source.diagnostics import Diagnostic
from descant.source.text import Edit
from descant.source.wording import listed, quoted

_AFTER_A_REST, _IN_PIECES = "nothing-to-continue", "word-fragments"


def _fresh(before: Analysis, after: Analysis, code: str) -> list[Diagnostic]:
    """The diagnostics of a code that are about a line which the song did not have."""
    known = {line.typed for line in before.lines}
    found = (each for each in after.diagnostics if each.code == code)
    lines = ((each, after.line_at(each.primary.span.start)) for each in found)
    return [each for each, line in lines if line and line.typed not in known]


def respellings(before: Analysis, after: Analysis) -> list[Edit]:
    """Respell each new word that goes on after a rest, which is reported to be left silent."""

    def respells(edit: Edit) -> bool:
        line = after.line_at(edit.span.start)
        is_words = line is not None and isinstance(line.statement, syntax.Lyrics)
        return is_words and edit.span.start < edit.span.end

    chosen = sure_fixes(
        found._replace(fixes=(fix._replace(sure=True),))
        for found in _fresh(before, after, _AFTER_A_REST)
        for fix in found.fixes
        if all(map(respells, fix.edits))
    )
    return [edit for _, fix in chosen for edit in fix.edits]


def phonemes_of_elisions(before: Analysis, after: Analysis, edition: Edition | None) -> list[Edit]:
    """Give their phonemes to the new words that a `~` leaves in pieces, as `check --fix` would.

    `edition` is the configuration's.
    """
    found = _fresh(before, after, _IN_PIECES)
    if edition and edition.generation == 2 and not after.score.edition:
        found = for_studio_2(after, found)
    edits = (edit for _, fix in sure_fixes(found) for edit in fix.edits)
    return [edit for edit in edits if edit.text.startswith("[")]


def parted_without_phonemes(analysis: Analysis, edits: Collection[Edit]) -> Iterator[str]:
    """Name the words that some respellings leave to be read as several, having no phonemes."""
    starts = {edit.span.start for edit in edits}
    named = []
    for voice in analysis.score.voices if edits else ():
        notes, sung = voice.notes, lyric_notes(voice)
        for first, stop in words_with_rests(sung):
            opening, span = sounding(sung[first:stop]).get(0), notes[first].lyric_span
            if opening and not opening.phonemes and span and span.start in starts:
                bar = analysis.bars.at(notes[first].onset) + 1
                named.append(f"{quoted(sung[first].lyric)} in bar {bar}")
    if named:
        yield (
            "Parted at a rest, and read as separate words until they are given phonemes: "
            f"{listed(list(dict.fromkeys(named)))}."
        )


def still_unsound(before: Analysis, after: Analysis) -> Iterator[str]:
    """Name the new words that are left with a warning about how they will sound."""
    for code, what in (
        (_AFTER_A_REST, "Going on after a rest, and so perhaps silent there"),
        (_IN_PIECES, "Left in pieces by a `~`, and misread until they are given phonemes"),
    ):
        spans = {each.primary.span.start: each.primary.span for each in _fresh(before, after, code)}
        named = [
            f"{quoted(after.text_of(span))} in bar {after.bars.at(note.onset) + 1}"
            for voice in (after.score.voices if spans else ())
            for note in voice.notes
            if note.lyric_span and (span := spans.pop(note.lyric_span.start, None))
        ]
        if named:
            yield f"{what}: {listed(list(dict.fromkeys(named)))}."
