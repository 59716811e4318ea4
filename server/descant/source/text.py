"""Places in a text, and changes to it. Offsets count code points."""

import re
from bisect import bisect_right
from collections.abc import Iterable
from typing import NamedTuple

_LINE_END = re.compile(r"\r\n|\r|\n")
_LINE_FEED = re.compile("\n")
# These end lines only in a text with no ordinary line ends; elsewhere editors disagree on them.
_RARE_LINE_END = re.compile("[\x85\u2028\u2029]")


class Span(NamedTuple):
    start: int
    end: int

    def through(self, other: "Span") -> "Span":
        """Return the shortest span that covers both."""
        return Span(min(self.start, other.start), max(self.end, other.end))


class Edit(NamedTuple):
    span: Span
    text: str

    @staticmethod
    def insert(offset: int, text: str) -> "Edit":
        return Edit(Span(offset, offset), text)


def apply_edits(text: str, edits: Iterable[Edit]) -> str:
    """Apply edits that do not overlap, all measured in the original text."""
    pieces: list[str] = []
    done = 0
    for edit in sorted(edits, key=lambda edit: edit.span):
        if edit.span.start < done:
            raise ValueError("the edits overlap")
        pieces += (text[done : edit.span.start], edit.text)
        done = edit.span.end
    return "".join(pieces) + text[done:]


def encodable(text: str) -> str:
    """Replace the lone surrogates that a file's name or JSON may bring, and UTF-8 can't hold."""
    return text.encode(errors="replace").decode()


class LineIndex:
    """The lines of a text, numbered from 0."""

    def __init__(self, text: str) -> None:
        # A search for one character is several times faster than for a choice of them.
        usual = _LINE_END if "\r" in text else _LINE_FEED
        ends = list(usual.finditer(text)) or list(_RARE_LINE_END.finditer(text))
        self.text = text
        self.newline = ends[0].group() if ends else "\n"
        self.starts = [0, *(end.end() for end in ends)]
        self.ends = [*(end.start() for end in ends), len(text)]

    def __len__(self) -> int:
        return len(self.starts)

    def line(self, number: int) -> str:
        return self.text[self.starts[number] : self.ends[number]]

    def locate(self, offset: int) -> tuple[int, int]:
        """Return the line and column of an offset, both from 0."""
        number = bisect_right(self.starts, offset) - 1
        return number, offset - self.starts[number]


def letters_key(text: str) -> str:
    """A text's letters and digits in one case, so that `Half time` and `halfTime` are equal."""
    return "".join(filter(str.isalnum, text.casefold()))
