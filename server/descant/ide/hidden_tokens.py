"""Finds what the syntax tree leaves out of a line: its keywords, and kanji that have a reading."""

import re

from descant.language.parse import syntax
from descant.language.parse.parser import terminal
from descant.language.parse.syntax import Line
from descant.language.parse.vocabulary import OTHER_KEYWORDS, STATEMENTS
from descant.source.text import Span

_KEYWORD = re.compile("|".join((*STATEMENTS, *OTHER_KEYWORDS)), re.IGNORECASE | re.ASCII)


def kanji_at(line: Line, offset: int) -> tuple[Span, list[syntax.Syllable]] | None:
    """Kanji under the cursor, which the syntax tree leaves out, and their reading."""
    if not isinstance(line.statement, syntax.Lyrics):
        return None
    text, items = line.plain.text, line.statement.items
    for found in terminal("_KANJI_BEFORE_READING").finditer(text, line.body[0]):
        start, end = line.between(*found.span())
        if start <= offset < end:
            reading = range(found.end(), text.index(")", found.end()))
            sung = [at for at in items if isinstance(at, syntax.Syllable) and at.start in reading]
            return (line.between(found.start(), found.end() - 1), sung) if sung else None
    return None


def keywords_of(line: Line) -> list[syntax.Word]:
    """The words that say what kind of line it is, which the syntax tree leaves out."""
    statement, after = line.statement, 0
    if line.guessed:
        return []
    if isinstance(statement, syntax.Heading):
        after = statement.name.end if statement.like else len(line.plain.text)
    elif isinstance(statement, syntax.Lyrics | syntax.Follow):
        after = statement.voice.end if statement.voice else 0
    elif not isinstance(
        statement, syntax.Chords | syntax.Phrase | syntax.VoiceDeclaration | syntax.Except
    ):
        return []
    found = _KEYWORD.search(line.plain.text, after)
    return [syntax.Word(found.group(), *found.span())] if found else []
