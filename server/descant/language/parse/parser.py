"""Parses one line with the grammar, reading on past what is not an item."""

import re
from functools import cache, lru_cache
from itertools import pairwise
from typing import Any

from lark import Lark, Token, UnexpectedInput, UnexpectedToken

from descant.language.parse import grammar
from descant.language.parse.syntax import (
    Broken,
    Group,
    Lyrics,
    Mark,
    NoteItem,
    Notes,
    Parsed,
    Syllable,
    SyllableKind,
    Unreadable,
)
from descant.language.parse.tree_builder import TreeBuilder, beats_of
from descant.language.parse.vocabulary import SETTINGS
from descant.score.time import Fraction

_MOST_BROKEN = 200
# How far to skip. Quotes and braces hold together, so that their insides are not read as notes.
_SKIP = re.compile(r'(?:"[^"]*"|\{[^{}]*\}|\[[^][|]*\]|<[^<>|]*>|[^\s()|](?:\([0-9./]+\))?)+|.')
_SKIP_IN_OPTIONS = re.compile(r'(?:"[^"]*"|[^\s}])+|.')
_SKIP_IN_LYRICS = re.compile(r"-+|[^\W_]+(?:-[^\W_]+)*|.")
_ENDS_A_GROUP = re.compile(r"$|\||(?<=\s)#(?!\S)")


@cache
def _lark() -> Lark:
    return grammar.load(TreeBuilder(_read_attached))


@cache
def terminal(name: str) -> re.Pattern[str]:
    """One of the grammar's own tokens."""
    return re.compile(_lark().get_terminal(name).pattern.to_regexp())


@lru_cache(maxsize=1024)
def parse_line(text: str, of_a_voice: bool = False) -> Parsed:
    """Parse plain text. `of_a_voice` reads the first word as a voice even if it is a keyword."""
    return _word_by_word(text, of_a_voice) or parse_whole(text, of_a_voice)


def _word_by_word(text: str, of_a_voice: bool) -> Parsed | None:
    """Songs repeat their notes and words, so the parser is asked about each only once."""
    label, colon, body = text.partition(":")
    if not colon or not body.strip() or label.lower() in SETTINGS:
        return None
    column = len(label) + 1
    statement, comment, broken = parse_line(text[:column], of_a_voice)
    if comment or broken or not isinstance(statement, Notes | Lyrics):
        return None
    rule = "notes" if isinstance(statement, Notes) else "syllables"
    words = body.split(" ")
    # Asking about a word that needs its line would cost the parser's slow search for a message.
    is_in_quotes = '"' in body and any(word.count('"') % 2 for word in words)
    opens_with_keyword = rule == "notes" and body.lstrip()[:4].isalpha()
    if "{" in body or is_in_quotes or opens_with_keyword:
        return None
    has_groups = rule == "notes" and "(" in body
    items: list[Any] = []
    # For each group that is open: its column, and the items of the one around it.
    outer: list[tuple[int, list[Any]]] = []
    for word in words:
        bracketed = _in_brackets(word) if has_groups and ("(" in word or ")" in word) else None
        opening, core, closings = bracketed or (0, word, [])
        for _ in range(opening):
            outer.append((column, items))
            items, column = [], column + 1
        alone = _parsed_alone(core, rule)
        if alone is None or len(closings) > len(outer):
            return None
        for kind, fields, start, end in alone:
            if outer and kind is Mark:
                return None
            items.append(kind(*fields, column + start, column + end))
        column += len(core)
        for length, width in closings:
            (start, around), column = outer.pop(), column + width
            around.append(Group(tuple(items), length, None, True, start, column))
            items = around
        column += 1
    return None if outer else Parsed(statement._replace(items=tuple(items)))


@lru_cache(maxsize=8192)
def _in_brackets(word: str) -> tuple[int, str, list[tuple[Fraction | None, int]]] | None:
    """How many groups a word opens, its note, and the length and width of each closing."""
    core, *closings = word.lstrip("(").split(")")
    if "(" in core or not terminal("NOTE").fullmatch(core):
        return None
    if not all(terminal("LENGTH").fullmatch(each) for each in closings if each):
        return None
    lengths = [(beats_of(each) if each else None, len(each) + 1) for each in closings]
    return len(word) - len(word.lstrip("(")), core, lengths


@lru_cache(maxsize=8192)
def _parsed_alone(word: str, rule: str) -> list[tuple[type, tuple[Any, ...], int, int]] | None:
    """Each item's type, its fields before its columns, and those. None if it needs its line."""
    if terminal("COMMENT").match(f" {word}", 1):
        return None
    try:
        items: Any = _lark().parse(word, rule)
    except UnexpectedInput:
        return None
    if any(type(item) not in (NoteItem, Mark, Syllable) for item in items):
        return None
    if any(type(item) is NoteItem and (item.syllable or item.options) for item in items):
        return None
    return [
        (type(item), item[: item._fields.index("start")], item.start, item.end) for item in items
    ]


def parse_whole(text: str, of_a_voice: bool = False) -> Parsed:
    parser: Any = _lark().parse_interactive(text, "line_of_a_voice" if of_a_voice else "line")
    broken: list[Broken] = []
    while True:
        try:
            parsed: Parsed = parser.resume_parse()
        except UnexpectedInput as error:
            at_end = isinstance(error, UnexpectedToken) and error.token.type == "$END"
            column = len(text) if at_end else error.pos_in_stream or 0
            passed = _recover(parser, text, column) if len(broken) < _MOST_BROKEN else None
            if passed is None:
                return Parsed(Unreadable(column))
            broken.append(passed)
        else:
            return parsed._replace(broken=tuple(broken)) if broken else parsed


def _recover(parser: Any, text: str, column: int) -> Broken | None:
    """Close an open group, or stand a BROKEN token in for the text at a column."""
    opened = [
        value
        for value in parser.parser_state.value_stack
        if isinstance(value, Token)
        and value.type in ("OPEN", "CLOSE", "OPEN_OPTIONS", "CLOSE_OPTIONS")
    ]
    unclosed: list[Token] = []
    for token in opened:
        unclosed = [*unclosed, token] if token.type.startswith("OPEN") else unclosed[:-1]
    innermost = unclosed[-1] if unclosed else None

    if innermost and innermost.type == "OPEN" and _ENDS_A_GROUP.match(text, column):
        token = Token("CLOSE", "", column, end_pos=column)
        passed = Broken("(", innermost.start_pos or 0, innermost.end_pos or 0)
    else:
        choices = parser.choices()
        in_options = innermost and innermost.type == "OPEN_OPTIONS"
        skip = _SKIP_IN_OPTIONS if in_options else _SKIP_IN_LYRICS if "MORA" in choices else _SKIP
        found = skip.match(text, column)
        if found is None:
            return None
        token = Token("BROKEN", found.group(), column, end_pos=found.end())
        passed = Broken(found.group(), *found.span())
    try:
        parser.feed_token(token)
    except UnexpectedToken:
        return None
    parser.lexer_thread.state.line_ctr.char_pos = token.end_pos
    return passed


@lru_cache(maxsize=16384)
def _read_attached(text: str) -> Syllable | None:
    """Read what follows a note's `=` as lyrics, and make one syllable of it all."""
    try:
        items: Any = _lark().parse(text, "syllables")
    except UnexpectedInput:
        return None
    if not items or not all(isinstance(item, Syllable) for item in items):
        return None
    first: Syllable = items[0]
    joined = first.text
    for before, item in pairwise(items):
        if item.kind is SyllableKind.VOWEL_ON and text[item.start] == "ー":
            joined += "ー"
        elif {item.kind, before.kind} & {
            SyllableKind.NEXT_SYLLABLE,
            SyllableKind.QUOTED,
        } or SyllableKind.VOWEL_ON in (
            item.kind,
            first.kind,
        ):
            return None
        else:
            apart = item.kind is before.kind is SyllableKind.WORD and not before.joins_next
            joined += " " * apart + item.text
    return first._replace(text=joined, joins_next=items[-1].joins_next)
