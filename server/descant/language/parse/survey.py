"""Refuses a long text that is plainly past the limits, before the work of parsing it.

The counts here err on the low side. Unfolding counts exactly.
"""

import re
from collections import Counter
from functools import lru_cache
from itertools import accumulate
from typing import NamedTuple

from descant.language.parse import syntax
from descant.language.parse.parser import parse_line, terminal
from descant.language.parse.plain_text import name_key, plain
from descant.language.parse.vocabulary import KEYWORDS
from descant.source import limits
from descant.source.limits import LimitExceeded
from descant.source.text import LineIndex, Span

_START = Span(0, 0)
# Less text than this is parsed in a moment.
_LONG_TEXT = 60_000
_NOT_ITEMS = re.compile(r'"[^"]*"|\{[^{}]*\}|\s#\s.*|=[^\s()|]*(?:\([^\x00-\x7f]+\)[^\s()|]*)*')
_LABEL = re.compile(r"\s*(phrase\s+)?([^\W\d][\w-]*)\s*(@\s*\d+\s*)?[:：]", re.IGNORECASE)


class _Size(NamedTuple):
    notes: int = 0
    bars: int = 0


class _Counted(NamedTuple):
    """What follows a line's label."""

    is_too_deep: bool
    items: int
    notes: int
    # Each `$name`, and how often it is used.
    phrases: tuple[tuple[str, int], ...]
    bars: int
    # The voice that it follows, if any.
    model: str


class _Section:
    def __init__(self, copied: dict[str, _Size], times: int) -> None:
        self.voices = dict(copied)
        self.times = times
        self._own: set[str] = set()

    def add(self, voice: str, size: _Size) -> None:
        before = self.voices[voice] if voice in self._own else _Size()
        self.voices[voice] = _Size(before.notes + size.notes, before.bars + size.bars)
        self._own.add(voice)


def refuse_if_too_long(text: str) -> None:
    size = len(text) if text.isascii() else len(text.encode(errors="replace"))
    if size > limits.MAX_TEXT_BYTES:
        raise LimitExceeded(limits.TOO_MUCH_TEXT, _START)


def refuse_if_too_large(index: LineIndex) -> None:
    if len(index.text) < _LONG_TEXT:
        return
    notes = limits.Allowance(limits.MAX_NOTES, limits.TOO_MANY_NOTES)
    bars = limits.Allowance(limits.MAX_BARS, limits.TOO_MANY_BARS)
    items = limits.Allowance(limits.MAX_ITEMS, limits.TOO_MANY_ITEMS)
    section = _Section({}, 1)
    named: dict[str, _Section] = {}
    phrases: dict[str, int] = {}

    def close(ended: _Section) -> None:
        sizes = ended.voices.values()
        notes.spend(sum(size.notes for size in sizes) * ended.times, _START)
        bars.spend(max((size.bars for size in sizes), default=0) * ended.times, _START)

    for number in range(len(index)):
        line = index.line(number)
        if heading := _heading(line):
            close(section)
            source = named.get(name_key((heading.like or heading.name).text))
            times = int(heading.times.text[1:10]) if heading.times else 1
            section = _Section(source.voices if source else {}, times)
            named.setdefault(name_key(heading.name.text), section)
            continue
        label = _LABEL.match(line)
        name = label[2].lower() if label else ""
        if label is None or (name in KEYWORDS and name != "chords" and not label[1]):
            continue
        is_too_deep, written, sung, used, ended, model = _counted(line[label.end() :])
        if is_too_deep:
            raise LimitExceeded(limits.TOO_DEEP, Span(index.starts[number], index.ends[number]))
        items.spend(written, _START)
        sung += sum(times * phrases.get(word, 0) for word, times in used)
        if label[1]:
            phrases.setdefault(f"${name}", min(sung, limits.MAX_ITEMS))
        elif model:
            section.add(name, _Size() if label[3] else section.voices.get(model, _Size()))
        else:
            section.add(name, _Size(sung * (name != "chords"), 0 if label[3] else max(ended, 0)))
    close(section)


def _heading(line: str) -> syntax.Heading | None:
    statement = parse_line(plain(line).text).statement if line.lstrip()[:1] in "[［" else None
    return statement if isinstance(statement, syntax.Heading) else None


# An editor asks about the same lines at every keystroke.
@lru_cache(maxsize=4096)
def _counted(text: str) -> _Counted:
    body = _NOT_ITEMS.sub("", text)
    if body.count("(") > 1000:
        depths = accumulate(1 if mark == "(" else -1 for mark in re.findall("[()]", body))
        if max(depths) > 1000:
            return _Counted(True, 0, 0, (), 0, "")
    words = body.replace("(", " ").replace(")", " ").replace("|", " ").lower().split()
    tally = Counter(words).items()
    return _Counted(
        is_too_deep=False,
        items=len(words),
        notes=sum(times for word, times in tally if _is_sung(word)),
        phrases=tuple((word, times) for word, times in tally if word[0] == "$"),
        bars=sum(bool(bar.strip()) for bar in body.split("|")[:-1]) - ("..." in body),
        model=words[1] if words[1:] and words[0] in ("follow", "harmonize") else "",
    )


@lru_cache(maxsize=4096)
def _is_sung(item: str) -> bool:
    return item[0] not in "r0-—" and terminal("NOTE").match(item) is not None
