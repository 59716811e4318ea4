"""Syllables as they are typed, and how they are spaced in a `lyrics:` line."""

from collections.abc import Sequence
from typing import NamedTuple

from descant.language.parse import syntax
from descant.language.parse.parser import parse_line
from descant.language.parse.plain_text import plain
from descant.language.parse.syntax import Line, Syllable, SyllableKind
from descant.notate.values import in_quotes

_UNSPACED = (SyllableKind.MORA, SyllableKind.CHARACTER)


class Token(NamedTuple):
    """A syllable. Two that are equal are sung alike, however they are typed."""

    kind: SyllableKind
    text: str
    joins_previous: bool = False
    joins_next: bool = False


class Typed(NamedTuple):
    """A syllable and its spelling."""

    token: Token
    text: str
    # The hash of the line that it came from, and its column, by which it is found again.
    place: tuple[int, int] | None = None


def typed_syllable(line: Line, syllable: Syllable) -> Typed:
    text = line.typed_between(syllable.start, syllable.end)
    if syllable.kind is not SyllableKind.QUOTED:
        text = "".join(text.split())
    return Typed(Token(*syllable[:4]), text, (hash(line.typed), syllable.start))


def tokens_in(text: str) -> list[Token] | None:
    """As a `lyrics:` line reads it."""
    parsed = parse_line(plain(f"lyrics: {text}").text)
    if not isinstance(parsed.statement, syntax.Lyrics) or parsed.broken or parsed.comment:
        return None
    items = parsed.statement.items
    return [Token(*item[:4]) for item in items if isinstance(item, syntax.Syllable)]


def spacing(first: Typed, second: Typed) -> str:
    """The parts of a word close up, as do kana and Chinese characters."""
    one, other = first.token, second.token
    if one.kind is other.kind is SyllableKind.WORD:
        return " " * (one.joins_next == other.joins_previous)
    runs_on = all(each.token.kind in _UNSPACED or each.text == "ー" for each in (first, second))
    return " " * (not runs_on or second.text.startswith("'"))


def joined(words: Sequence[Typed]) -> str:
    """One that would not read back as itself is quoted."""
    text = ""
    for at, word in enumerate(words):
        text += spacing(words[at - 1], word) if at else ""
        text += word.text if tokens_in(word.text) == [word.token] else in_quotes(word.token.text)
    return text
