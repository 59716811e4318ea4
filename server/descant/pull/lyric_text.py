"""Changes some syllables of a `lyrics:` line, and keeps its punctuation, spacing and kanji."""

import re
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from descant.language.parse import syntax
from descant.language.parse.parser import terminal, with_terminals
from descant.language.parse.syntax import Line, SyllableKind
from descant.notate.typed import Typed, joined, spacing, tokens_in, typed_syllable

_OPENING = re.compile(r"\w+[(（]$|[¡¿]$")
_CLOSING = re.compile(r"[^\w\s(（]*")

# A bar line is None.
Item = Typed | None


class Outcome(NamedTuple):
    """What becomes of one item of the line."""

    before: list[Typed]
    itself: list[Item]
    after: list[Typed]


def _closes_up(first: Item, second: Item) -> bool:
    return first is not None and second is not None and not spacing(first, second)


def _in_one_word(first: Item, second: Item) -> bool:
    return first is not None and first.token.kind is SyllableKind.WORD and _closes_up(first, second)


def edited(line: Line, outcomes: Mapping[int, Outcome]) -> str:
    """The line's new body. `outcomes` has each of its items, by column."""
    assert isinstance(line.statement, syntax.Lyrics)
    dropped = _stale_kanji(line, outcomes)

    def kept(start: int, end: int) -> str:
        columns = (column for column in range(start, end) if column not in dropped)
        return "".join(line.typed_between(column, column + 1) for column in columns)

    body = _Body()
    column = line.body[0]
    items = line.statement.items
    for item, stop in zip(items, [*(each.start for each in items[1:]), line.body[1]], strict=False):
        before, itself, after = outcomes[item.start]
        gap = kept(column, item.start)
        # An added syllable stands outside its neighbour's kanji and brackets.
        opening = _OPENING.search(gap)
        cut = opening.start() if opening else len(gap)
        body.gap += gap[:cut]
        body.add(before)
        body.gap += gap[cut:]
        old = typed_syllable(line, item) if isinstance(item, syntax.Syllable) else None
        if not itself:
            body.skip()
        elif itself[0] and old and itself[0].token != old.token:
            body.write(itself[0], itself[0].text, is_new=True)
        else:
            body.write(old, line.typed_between(item.start, item.end), is_new=False)
        # A new word goes after this one's punctuation, and a further syllable before it.
        closing = _CLOSING.match(line.plain.text, item.end, stop)
        goes_on = bool(after and body.items) and _in_one_word(body.items[-1], after[0])
        column = closing.end() if closing and after and not goes_on else item.end
        body.gap += kept(item.end, column)
        body.add(after)
    text = body.closed(kept(column, line.body[1]))

    words = [word for word in body.items if word]
    if not words:
        return ""
    return text if tokens_in(text) == [word.token for word in words] else joined(words)


class _Body:
    def __init__(self) -> None:
        self.items: list[Item] = []
        # What stands between the last item and the next.
        self.gap = ""
        self._pieces: list[str] = []
        self._after_new = False
        self._new_neighbours = False

    def write(self, item: Item, text: str, is_new: bool) -> None:
        if is_new or self._after_new or self._new_neighbours:
            self.gap = _tidied(self.gap, self.items, item, not self._new_neighbours)
        self._pieces += self.gap, text
        self.items.append(item)
        self.gap, self._after_new, self._new_neighbours = "", is_new, False

    def add(self, words: Sequence[Typed]) -> None:
        for word in words:
            self._new_neighbours = True
            self.write(word, word.text, is_new=True)
            self._new_neighbours = True

    def skip(self) -> None:
        self._new_neighbours = True

    def closed(self, ending: str) -> str:
        ending = self.gap + ending
        self._pieces.append("".join(ending.split()) if self._new_neighbours else ending)
        return "".join(self._pieces)


def _tidied(gap: str, written: Sequence[Item], new: Item, same_neighbours: bool) -> str:
    closing = _CLOSING.match(gap.lstrip())
    marks = closing.group() if closing else ""
    rest = gap.lstrip()[len(marks) :].strip()
    if not written:
        return gap if same_neighbours else rest
    last = written[-1]
    in_word = _in_one_word(last, new)
    has_space = any(char.isspace() for char in gap)
    if same_neighbours and has_space and not in_word:
        return gap
    is_closed = in_word or (_closes_up(last, new) and not has_space)
    return marks + " " * (not is_closed) + rest


def _stale_kanji(line: Line, outcomes: Mapping[int, Outcome]) -> set[int]:
    """The columns of kanji, and their brackets, whose reading changes."""
    assert isinstance(line.statement, syntax.Lyrics)
    text, dropped = line.plain.text, set[int]()
    starts = [item.start for item in line.statement.items]
    for kanji in terminal("_KANJI_BEFORE_READING").finditer(text, *line.body):
        close = text.index(")", kanji.end())
        first_item, stop = (bisect_left(starts, column) for column in (kanji.end(), close))
        items = line.statement.items[first_item:stop]
        new = [word for item in items for part in outcomes[item.start] for word in part if word]
        if items:
            first, last = outcomes[items[0].start], outcomes[items[-1].start]
            new = new[len(first.before) : len(new) - len(last.after)]
        reading = "".join(word.text for word in new)
        is_same = reading.replace("ー", "") == text[kanji.end() : close].replace("ー", "")
        if items and not (is_same and with_terminals("<KANA>+").fullmatch(reading)):
            dropped.update(range(*kanji.span()), [close])
    return dropped
