"""Syllables as they are typed, and how they are spaced in a `lyrics:` line."""

from collections.abc import Sequence
from typing import NamedTuple

from descant.language.parse import syntax
from descant.language.parse.parser import parse_line, with_terminals
from descant.language.parse.plain_text import plain
from descant.language.parse.syntax import Line, Syllable, SyllableKind
from descant.notate.values import in_quotes

_UNSPACED = (SyllableKind.MORA, SyllableKind.CHARACTER)


class SyllableValue(NamedTuple):
    """What a syllable sings. Two that are equal are sung alike, however they are typed."""

    kind: SyllableKind
    text: str
    joins_previous: bool = False
    joins_next: bool = False

    @classmethod
    def of(cls, syllable: Syllable) -> "SyllableValue":
        return cls(syllable.kind, syllable.text, syllable.joins_previous, syllable.joins_next)


class TypedSyllable(NamedTuple):
    """A syllable as it is typed, and what that sings."""

    sings: SyllableValue
    text: str
    # The hash of the line that it came from, and its column, by which it is found again.
    place: tuple[int, int] | None = None
    # It stands after a `&`.
    is_extra: bool = False
    # What stands in brackets after it.
    phonemes: str = ""

    @property
    def on_a_note(self) -> str:
        """What stands after a `=`, where one symbol in brackets would be sung as a word."""
        return f"{self.text}[{self.phonemes}]" if " " in self.phonemes else self.text

    @classmethod
    def quoted(cls, lyric: str) -> "TypedSyllable":
        return cls(SyllableValue(SyllableKind.QUOTED, lyric), in_quotes(lyric))


def typed_syllable(line: Line, syllable: Syllable) -> TypedSyllable:
    text = line.typed_between(syllable.start, syllable.end)
    if syllable.kind is not SyllableKind.QUOTED:
        text = "".join(text.split())
    if syllable.kind is SyllableKind.MORA and not set(text).isdisjoint("()（）"):
        # Half of a reading's brackets can't stand elsewhere.
        text = "~".join(with_terminals("'?<BARE_MORA>|ー").findall(syllable.text))
    return TypedSyllable(SyllableValue.of(syllable), text, (hash(line.typed), syllable.start))


def sung_by(text: str) -> list[SyllableValue] | None:
    """What a text sings as the body of a `lyrics:` line. None if it is not just that."""
    parsed = parse_line(plain(f"lyrics: {text}").text)
    if not isinstance(parsed.statement, syntax.Lyrics) or parsed.broken or parsed.comment:
        return None
    items = parsed.statement.items
    return [SyllableValue.of(item) for item in items if isinstance(item, syntax.Syllable)]


def spacing(first: TypedSyllable, second: TypedSyllable) -> str:
    """What stands between two syllables: nothing within a word, or among kana and characters."""
    one, other = first.sings, second.sings
    # Right before a letter, a word's marks would be read as punctuation.
    if first.text.endswith(("]", "}")):
        return " "
    if one.kind is other.kind is SyllableKind.WORD:
        return "" if one.joins_next and not other.joins_previous else " "
    runs_on = all(each.sings.kind in _UNSPACED or each.text == "ー" for each in (first, second))
    return "" if runs_on and not second.text.startswith("'") else " "


def joined(syllables: Sequence[TypedSyllable]) -> str:
    """Join syllables into a line. One that would not read back as itself is quoted."""
    text = ""
    for at, syllable in enumerate(syllables):
        text += spacing(syllables[at - 1], syllable) if at else ""
        text += "&" if syllable.is_extra else ""
        text += (
            syllable.text
            if sung_by(syllable.text) == [syllable.sings]
            else in_quotes(syllable.sings.text)
        )
    return text
