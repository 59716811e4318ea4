"""The names of sections, voices and phrases: where each is defined and used."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from descant.language.analysis import Analysis
from descant.language.parse import syntax
from descant.language.parse.nodes import flattened, tune_of
from descant.language.parse.plain_text import name_key
from descant.language.parse.syntax import Line
from descant.source.text import Span

NameKind = Literal["section", "voice", "phrase"]


class Name(NamedTuple):
    kind: NameKind
    # Its name_key, which every spelling shares.
    key: str
    span: Span
    declares: bool = False


def names_on(line: Line) -> Iterator[Name]:
    for kind, start, end, declares in _mentions(line):
        span = line.between(start, end)
        key = name_key(line.plain.text[start:end])
        # A line that was read as a guess may name something that its text does not.
        if key and (not line.guessed or key == name_key(line.as_typed(start, end))):
            yield Name(kind, key, span, declares)


def _mentions(line: Line) -> Iterator[tuple[NameKind, int, int, bool]]:
    statement = line.statement
    if isinstance(statement, syntax.Heading):
        yield "section", *_inside(statement.name, " "), True
        if statement.like:
            wrapped = statement.like.text[0] + statement.like.text[-1] in ("[]", '""')
            yield "section", *_inside(statement.like, '[]" ' if wrapped else " "), False
    elif isinstance(statement, syntax.Phrase):
        yield "phrase", statement.name.start, statement.name.end, True
    for word in (getattr(statement, "voice", None), getattr(statement, "model", None)):
        if word:
            yield "voice", word.start, word.end, isinstance(statement, syntax.VoiceDeclaration)
    if "$" in line.plain.text:
        for item in flattened(tune_of(line)):
            if isinstance(item, syntax.PhraseUse):
                yield "phrase", item.start + 1, item.end, False


def _inside(word: syntax.Word, wrapping: str) -> tuple[int, int]:
    start = word.end - len(word.text.lstrip(wrapping))
    return start, start + len(word.text.strip(wrapping))


def name_at(song: Analysis, offset: int) -> Name | None:
    line = song.line_at(offset)
    for name in names_on(line) if line else ():
        # The `$` or `[` before a name counts as part of it.
        if name.span.start - (name.kind != "voice") <= offset <= name.span.end:
            return name
    return None


def mentions_of(song: Analysis, kind: NameKind, key: str) -> list[Name]:
    """In order. One of them declares the name, unless it is used and never defined."""
    found = [name for line in song.lines for name in names_on(line) if name[:2] == (kind, key)]
    first = next((name for name in found if name.declares), None)
    if first is None and kind == "voice" and found:
        first = found[0]
    return [name._replace(declares=name is first) for name in found]


def references(song: Analysis, offset: int) -> list[Name]:
    name = name_at(song, offset)
    return mentions_of(song, name.kind, name.key) if name else []


def definition(song: Analysis, offset: int) -> Span | None:
    return next((name.span for name in references(song, offset) if name.declares), None)
