"""Gives a song new words, step by step, and proves the result."""

from collections.abc import Iterator, Sequence

from descant.edit.fixes import sure_fixes
from descant.edit.lines import insert_after, last_statement, remove
from descant.edit.rewording.languages import WantedLanguages
from descant.edit.rewording.lyric_lines import edits_for_words
from descant.edit.rewording.places import NewWords, Places, WordPlace, places_of
from descant.edit.rewording.proof import prove, prove_music
from descant.edit.settings import state_settings
from descant.edit.word_pieces import WordPiece
from descant.language.analysis import Analysis, analyse
from descant.language.parse import syntax
from descant.language.parse.nodes import exception_of
from descant.language.sections import AnalysedSection
from descant.source.diagnostics import Diagnostic
from descant.source.grouping import grouped
from descant.source.text import Edit, apply_edits

_SHIFTED = "lyrics-shifted"


def reworded(analysis: Analysis, places: Places, new: NewWords, *, is_whole: bool) -> Analysis:
    """The song with some places' new words. Raises DescantError if anything else would change.

    `is_whole` says that they are for the whole song, whose voices may then change their language.
    """
    new = _with_repeats_alike(places, new)
    before, old_places, old_new = analysis, places, new
    if edits := list(_repeats_apart(analysis, places, new)):
        analysis = _edited(analysis, edits)
        places = places_of(analysis)
        by_onset = {(place.voice, place.onset): piece for place, piece in new.items()}
        every = (place for own in places.values() for place in own)
        new = {at: by_onset[at.voice, at.onset] for at in every if (at.voice, at.onset) in by_onset}
    languages = WantedLanguages(analysis, places, new, is_whole)
    analysis = _edited(analysis, edits_for_words(analysis, places, new))
    analysis = _edited(analysis, languages.for_voices(analysis))
    analysis = _edited(analysis, languages.for_sections(analysis))
    analysis = _edited(analysis, languages.for_words(analysis, places_of(analysis)))
    prove(before, old_places, old_new, analysis)

    if edits := [*_sounding(before, analysis), *_shifts_allowed(before, analysis)]:
        analysis = _edited(analysis, edits)
        prove_music(before, old_places, old_new, analysis)
    return analysis


def _edited(analysis: Analysis, edits: Sequence[Edit]) -> Analysis:
    if not edits:
        return analysis
    return analyse(apply_edits(analysis.index.text, edits), analysis.score.title).require_read()


def _with_repeats_alike(places: Places, new: NewWords) -> NewWords:
    """Let a playing with the notes and the new words of its source sing them in the same way."""
    alike = dict(new)
    for own in places.values():
        for here in grouped((at for at in own if at.is_counted), lambda at: at.turn).values():
            sources = [at.source for at in here if at.source in alike and _is_as_source(at)]
            if len(sources) == len(here) and all(at in alike for at in here):
                pieces = [alike[source] for source in sources if source]
                if _letters(pieces) == _letters([alike[at] for at in here]):
                    alike |= zip(here, pieces, strict=True)
    return alike


def _is_as_source(place: WordPlace) -> bool:
    return place.source is not None and place.source.is_sung == place.is_sung


def _letters(pieces: Sequence[WordPiece]) -> str:
    return "".join(piece.letters for piece in pieces)


def _repeats_apart(analysis: Analysis, places: Places, new: NewWords) -> Iterator[Edit]:
    """Give each playing of an `x2` a heading of its own, if they are to have different words."""
    differing = dict.fromkeys(
        place.section
        for own in places.values()
        for place in own
        if place.turn[1] and place.source and new.get(place) != new.get(place.source)
    )
    for section in differing:
        heading = section.written.heading
        assert heading
        assert isinstance(heading.statement, syntax.Heading)
        assert heading.statement.times
        times = heading.statement.times
        start = len(heading.plain.text[: times.start].rstrip())
        yield Edit(heading.between(start, times.end), "")
        rows = []
        exceptions = grouped(section.exceptions_by_turn(), lambda each: each[0])
        for time in range(2, section.written.times + 1):
            rows += ["", *_heading_of_repeat(analysis, section)]
            rows += [_for_one_playing(at) for *_, lines in exceptions.get(time, ()) for at in lines]
        yield insert_after(analysis, last_statement(section), *rows, indented=False)
        first = {line for *_, lines in exceptions.get(1, ()) for line in lines}
        for line in section.written.exceptions:
            kept = Edit(line.whole_span, _for_one_playing(line))
            yield kept if line in first else remove(analysis, line)


def _heading_of_repeat(analysis: Analysis, section: AnalysedSection) -> list[str]:
    """The lines that play a section again. A name alone copies the first section of that name."""
    written = section.written
    first = next(each for each in analysis.outline.headed if each.key == written.key)
    if first is written:
        return [f"[{written.name}]"]
    assert written.heading
    assert isinstance(written.heading.statement, syntax.Heading)
    like = written.heading.statement.like
    stated = [line for line in section.body if isinstance(line.statement, syntax.Setting)]
    body = sorted([*stated, *written.lines], key=lambda line: line.offset)
    heading = f"[{written.name}] like {like.text}" if like else f"[{written.name}]"
    return [heading, *(line.typed_between(*line.extent) for line in body)]


def _for_one_playing(line: syntax.Line) -> str:
    """An `except` line without its `2nd time`."""
    statement, (start, end) = exception_of(line), line.extent
    if statement.time is None:
        return line.typed_between(start, end)
    return line.typed_between(start, statement.position.end) + line.typed_between(
        statement.time.end, end
    )


def _fresh(before: Analysis, after: Analysis, code: str) -> list[Diagnostic]:
    """The diagnostics of a code that are about a line which the song did not have."""
    known = {line.typed for line in before.lines}
    found = (each for each in after.diagnostics if each.code == code)
    lines = ((each, after.line_at(each.primary.span.start)) for each in found)
    return [each for each, line in lines if line and line.typed not in known]


def _sounding(before: Analysis, after: Analysis) -> list[Edit]:
    """Respell each new word that goes on after a rest, which is reported to be left silent."""

    def respells(edit: Edit) -> bool:
        line = after.line_at(edit.span.start)
        is_words = line is not None and isinstance(line.statement, syntax.Lyrics)
        return is_words and edit.span.start < edit.span.end

    chosen = sure_fixes(
        found._replace(fixes=(fix._replace(sure=True),))
        for found in _fresh(before, after, "nothing-to-continue")
        for fix in found.fixes
        if all(map(respells, fix.edits))
    )
    return [edit for _, fix in chosen for edit in fix.edits]


def _shifts_allowed(before: Analysis, after: Analysis) -> Iterator[Edit]:
    """Say that a copy's lines are meant to break elsewhere than its source's."""
    found = _fresh(before, after, _SHIFTED)
    for section in dict.fromkeys(after.section_at(each.primary.span.start) for each in found):
        codes = ", ".join([*sorted(section.written.ignored), _SHIFTED])
        yield from state_settings(after, section, {"ignore": codes})
