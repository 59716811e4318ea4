"""Walks the syntax of one line."""

import re
from collections.abc import Iterable, Iterator

from descant.language.parse import syntax
from descant.language.parse.parser import terminal
from descant.language.parse.syntax import Line
from descant.language.parse.vocabulary import OTHER_KEYWORDS, STATEMENTS
from descant.score.pitch import Key, Pitch
from descant.source.text import Edit, Span

_KEYWORD = re.compile("|".join((*STATEMENTS, *OTHER_KEYWORDS)), re.IGNORECASE | re.ASCII)


def flattened(items: Iterable[syntax.Item]) -> Iterator[syntax.Item]:
    """Each item, and after a group what is inside it."""
    waiting = list(items)[::-1]
    while waiting:
        item = waiting.pop()
        yield item
        if isinstance(item, syntax.Group):
            waiting += item.items[::-1]


def tune_of(line: Line) -> tuple[syntax.Item, ...]:
    """The items of a voice's line, a phrase or an exception. Other lines have none."""
    statement = line.statement
    return statement.items if isinstance(statement, syntax.Tune) else ()


def is_sung(item: syntax.NoteItem) -> bool:
    return item.sound.kind not in (syntax.SoundKind.REST, syntax.SoundKind.HOLD)


def is_bar_line(item: object) -> bool:
    return isinstance(item, syntax.Mark) and item.text[0] == "|"


def is_pickup(item: object) -> bool:
    return isinstance(item, syntax.Mark) and item.text == "..."


def full_end(item: syntax.Placed) -> int:
    """The column where an item ends, with its syllable and options."""
    attached = (getattr(item, "syllable", None), getattr(item, "options", None))
    return max([item.end, *(part.end for part in attached if part)])


def nodes_of(line: Line) -> Iterator[syntax.Placed]:
    """Everything on a line that has a place, the outer before the inner."""
    waiting: list[object] = [line.statement]
    while waiting:
        node = waiting.pop()
        if isinstance(node, syntax.Placed):
            yield node
        if isinstance(node, tuple) and not isinstance(node, syntax.Sound):
            waiting += [part for part in reversed(node) if isinstance(part, tuple)]


def node_at(line: Line, offset: int) -> syntax.Placed | None:
    """The innermost node under the cursor, or else the one that ends right before it."""
    inside = touching = None
    for node in nodes_of(line):
        start, end = line.span(node)
        if start <= offset < end:
            inside = node
        elif start < offset == end:
            touching = node
    if touching and isinstance(inside, syntax.Group | syntax.Options | None):
        return touching
    return inside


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


def with_option(line: Line, written: syntax.Options | None, end: int, option: str) -> Edit:
    """Adds an option to those written, or else in braces of its own at a column."""
    if written:
        place = line.between(written.end - 1, written.end).start
        return Edit.insert(place, " " * bool(written.options) + option)
    return Edit.insert(line.between(end, end).end, f"{{{option}}}")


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


def pitch_of(note: syntax.NoteItem, key: Key) -> Pitch:
    return note.sound.pitch or key.degree(note.sound.steps, note.sound.alter)
