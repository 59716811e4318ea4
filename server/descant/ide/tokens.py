"""What each piece of a line is, for colouring."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from descant.ide.hidden_tokens import keywords_of
from descant.ide.names import names_on
from descant.language.parse import syntax
from descant.language.parse.nodes import is_sung, nodes_of
from descant.language.parse.syntax import Line
from descant.source.text import Span

Role = Literal[
    "keyword", "setting", "section", "voice", "phrase", "option", "note", "chord", "words",
    "number", "sign", "comment",
]  # fmt: skip


class Token(NamedTuple):
    span: Span
    role: Role


def tokens_of(line: Line) -> list[Token]:
    """In order, and never overlapping. What can't be read has none."""
    found = [Token(name.span, name.kind) for name in names_on(line)]
    found += [Token(line.span(word), "keyword") for word in keywords_of(line)]
    if line.parsed.comment:
        found.append(Token(line.span(line.parsed.comment), "comment"))
    if not line.guessed:
        found += [Token(line.between(start, end), role) for start, end, role in _pieces(line)]
    tokens: list[Token] = []
    # Where two start together, the first to be found knows best.
    for token in sorted(found, key=lambda token: token.span.start):
        start, end = token.span
        if start < end and (not tokens or tokens[-1].span.end <= start):
            tokens.append(token)
    return tokens


def _pieces(line: Line) -> Iterator[tuple[int, int, Role]]:
    statement = line.statement
    if isinstance(statement, syntax.Setting):
        yield statement.name.start, statement.name.end, "setting"
    for node in nodes_of(line):
        if isinstance(node, syntax.NoteItem | syntax.Timed | syntax.Group):
            yield from _with_length(line, node)
        elif isinstance(node, syntax.Syllable):
            yield node.start, node.end, "words"
        elif isinstance(node, syntax.Mark):
            yield node.start, node.end, "sign"
        elif isinstance(node, syntax.Position):
            yield node.start, node.end, "number"
        elif isinstance(node, syntax.PhraseUse):
            yield node.start, node.start + 1, "phrase"
        elif isinstance(node, syntax.Options):
            yield from ((name.start, name.end, "option") for name, _ in node.options)
        elif isinstance(node, syntax.Word):
            yield node.start, node.end, _role_of_word(statement, node)


def _with_length(
    line: Line, node: syntax.NoteItem | syntax.Timed | syntax.Group
) -> Iterator[tuple[int, int, Role]]:
    length = node.sound.length if isinstance(node, syntax.NoteItem) else node.length
    colon = line.plain.text.rfind(":", node.start, node.end) if length else node.end
    if isinstance(node, syntax.NoteItem):
        yield node.start, colon, "note" if is_sung(node) else "sign"
    elif isinstance(node, syntax.Timed):
        yield node.start, colon, "chord" if isinstance(line.statement, syntax.Chords) else "number"
    yield colon, node.end, "number"


def _role_of_word(statement: object, word: syntax.Word) -> Role:
    if isinstance(statement, syntax.Heading):
        return "number" if word is statement.times else "section"
    if isinstance(statement, syntax.Curve) and word is statement.parameter:
        return "option"
    if isinstance(statement, syntax.Follow) and word is not statement.at:
        return "keyword"
    return "number" if word.text.lstrip("@+-.: ")[:1].isdigit() else "words"
