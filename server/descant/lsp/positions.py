"""Converts offsets in code points to and from the protocol's lines and columns."""

from bisect import bisect_right

from lsprotocol import types

from descant.source.text import LineIndex, Span

# The codec that counts an encoding's units, and the bytes in one. UTF-32 needs none.
_CODECS: dict[str, tuple[str, int]] = {
    types.PositionEncodingKind.Utf8: ("utf-8", 1),
    types.PositionEncodingKind.Utf16: ("utf-16-le", 2),
}


class Positions:
    def __init__(self, index: LineIndex, encoding: str) -> None:
        self._text = index.text
        self._codec = None if index.text.isascii() else _CODECS.get(encoding)
        # The protocol never ends a line at U+2028, though a song with no other line ends does.
        ordinary = index.newline[0] in "\r\n"
        self._starts = index.starts if ordinary else [0]
        self._ends = index.ends if ordinary else [len(index.text)]

    def units(self, start: int, end: int) -> int:
        """How many of the encoding's units lie between two offsets."""
        if self._codec is None:
            return end - start
        name, size = self._codec
        return len(self._text[start:end].encode(name, "surrogatepass")) // size

    def locate(self, offset: int) -> tuple[int, int]:
        line = bisect_right(self._starts, offset) - 1
        return line, self.units(self._starts[line], min(offset, self._ends[line]))

    def position(self, offset: int) -> types.Position:
        return types.Position(*self.locate(offset))

    def range(self, span: Span) -> types.Range:
        return types.Range(self.position(span.start), self.position(span.end))

    def offset(self, position: types.Position) -> int:
        """A position's offset. One past the end is the end, and one in a character its start."""
        if position.line >= len(self._starts):
            return len(self._text)
        start, end = self._starts[position.line], self._ends[position.line]
        places = range(start, end + 1)
        passed = bisect_right(places, position.character, key=lambda at: self.units(start, at))
        return places[passed - 1]

    def span(self, stretch: types.Range) -> Span:
        return Span(*sorted((self.offset(stretch.start), self.offset(stretch.end))))
