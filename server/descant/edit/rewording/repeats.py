"""Gives each playing of an `x2` a heading of its own."""

from collections.abc import Iterable, Iterator

from descant.edit.lines import insert_after, last_statement, remove
from descant.language.analysis import Analysis
from descant.language.parse import syntax
from descant.language.parse.nodes import exception_of
from descant.language.sections import AnalysedSection
from descant.source.grouping import grouped
from descant.source.text import Edit


def repeats_apart(analysis: Analysis, sections: Iterable[AnalysedSection]) -> Iterator[Edit]:
    """Write out some sections that are played several times, each with its own exceptions."""
    for section in sections:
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
