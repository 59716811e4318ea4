"""Semantic tokens, in the protocol's standard types and its relative encoding."""

from collections.abc import Sequence

from lsprotocol import types
from lsprotocol.types import SemanticTokenTypes

from descant.ide.tokens import tokens_of
from descant.language.parse.syntax import Line
from descant.lsp.positions import Positions

_TYPES = {
    "keyword": SemanticTokenTypes.Keyword,
    "setting": SemanticTokenTypes.Keyword,
    "section": SemanticTokenTypes.Namespace,
    "voice": SemanticTokenTypes.Variable,
    "phrase": SemanticTokenTypes.Function,
    "option": SemanticTokenTypes.Property,
    "note": SemanticTokenTypes.EnumMember,
    "chord": SemanticTokenTypes.Type,
    "words": SemanticTokenTypes.String,
    "number": SemanticTokenTypes.Number,
    "sign": SemanticTokenTypes.Operator,
    "comment": SemanticTokenTypes.Comment,
}
_NAMES = list(dict.fromkeys(kind.value for kind in _TYPES.values()))
_NUMBERS = {role: _NAMES.index(kind.value) for role, kind in _TYPES.items()}
LEGEND = types.SemanticTokensLegend(_NAMES, [])


class TokenEncoder:
    """Encodes tokens. Editors ask after each edit, so it keeps the last answer's lines."""

    def __init__(self) -> None:
        self._known: dict[tuple[str, str, type], list[int]] = {}

    def encode(self, lines: Sequence[Line], positions: Positions) -> types.SemanticTokens:
        known, self._known = self._known, {}
        data: list[int] = []
        last_number = last_column = 0
        for line in lines:
            key = (line.typed, line.plain.text, type(line.statement))
            encoded = known.get(key) or _encoded(line, positions)
            self._known[key] = known[key] = encoded
            if encoded:
                number, column = positions.locate(line.offset)
                since = last_column if number == last_number else 0
                data += (number - last_number, column + encoded[1] - since, *encoded[2:])
                last_number, last_column = number, column + sum(encoded[1::5])
        return types.SemanticTokens(data)


def _encoded(line: Line, positions: Positions) -> list[int]:
    """One line's tokens, counted from the line's own start."""
    data: list[int] = []
    last = line.offset
    for (start, end), role in tokens_of(line):
        data += (0, positions.units(last, start), positions.units(start, end), _NUMBERS[role], 0)
        last = start
    return data
