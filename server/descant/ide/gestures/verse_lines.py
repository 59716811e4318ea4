"""Breaks the lines of later verses where the first verse's now break."""

from collections.abc import Iterator, Sequence

from descant.language.analysis import Analysis
from descant.language.parse import syntax
from descant.language.parse.nodes import syllables_of, voice_key
from descant.language.parse.syntax import Line, Syllable
from descant.notate.typed import TypedSyllable, typed_syllable
from descant.pull.lyric_lines import LyricChange, edited_lyrics
from descant.source.text import Edit


def rebroken(before: Analysis, after: Analysis) -> Iterator[Edit]:
    """Move syllables across each line's end that a gesture has put out of step with its source."""
    known = {line.typed for line in _shifted(before)}
    for line in _shifted(after):
        verse = after.section_at(line.offset).written.lines_of(syntax.Lyrics)
        later = (at for at in verse if at.offset > line.offset and voice_key(at) == voice_key(line))
        if line.typed in known or (following := next(later, None)) is None:
            continue
        own, others = syllables_of(line), syllables_of(following)
        sources = [
            _source(after, at, each) for at in (line, following) for each in syllables_of(at)
        ]
        cut = next((at for at, each in enumerate(sources) if each is not sources[0]), 0)
        if len(own) < cut < len(sources):
            moved = others[: cut - len(own)]
            yield _edited(line, last=_typed(following, moved))
            yield _edited(following, without=moved)
        elif 0 < cut < len(own):
            yield _edited(line, without=own[cut:])
            yield _edited(following, first=_typed(line, own[cut:]))


def _shifted(song: Analysis) -> list[Line]:
    warned = (found for found in song.diagnostics if found.code == "lyrics-shifted")
    return list(filter(None, dict.fromkeys(song.line_at(at.primary.span.start) for at in warned)))


def _source(song: Analysis, line: Line, syllable: Syllable) -> Line | None:
    """The line of words that a syllable's note has where it is written."""
    for _, note in song.notes_singing(line.span(syllable))[:1]:
        for _, first in song.notes_written_at(note.span_in_tune)[:1]:
            if span := first.lyric_span_in_tune:
                return song.line_at(span.start)
    return None


def _typed(line: Line, syllables: Sequence[Syllable]) -> list[TypedSyllable]:
    return [typed_syllable(line, each)._replace(is_extra=each.is_extra) for each in syllables]


def _edited(
    line: Line,
    first: Sequence[TypedSyllable] = (),
    last: Sequence[TypedSyllable] = (),
    without: Sequence[Syllable] = (),
) -> Edit:
    assert isinstance(line.statement, syntax.Lyrics)
    changes = {item.start: LyricChange([], [None], []) for item in line.statement.items}
    syllables = syllables_of(line)
    for each, typed in zip(syllables, _typed(line, syllables), strict=True):
        changes[each.start] = LyricChange([], [] if each in without else [typed], [])
    changes[syllables[0].start].before.extend(first)
    changes[syllables[-1].start].after.extend(last)
    return Edit(line.between(*line.body), edited_lyrics(line, changes))
