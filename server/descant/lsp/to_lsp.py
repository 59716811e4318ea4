"""Converts plain data from `ide` to the protocol's types."""

import re
from collections.abc import Iterable, Sequence

from lsprotocol import types
from lsprotocol.types import SemanticTokenTypes
from pygls.exceptions import JsonRpcException

from descant.ide.empty_song import editors_message
from descant.ide.highlighting import tokens_of
from descant.ide.inlay_hints import InlayHint
from descant.ide.structure import Symbol
from descant.language.parse.syntax import Line
from descant.lsp.editor_terms import in_editor_terms
from descant.lsp.positions import Positions
from descant.source.diagnostics import DescantError, Diagnostic
from descant.source.text import Edit
from descant.source.wording import sentence, without_markup

_SEVERITIES = {
    "error": types.DiagnosticSeverity.Error,
    "warning": types.DiagnosticSeverity.Warning,
    "hint": types.DiagnosticSeverity.Hint,
}
_SEVERITIES_BY_CODE = {
    # Every song starts so.
    "empty-song": types.DiagnosticSeverity.Hint,
    # Editors mark a hint with three faint dots and don't list it, but this one changes a word.
    "particle": types.DiagnosticSeverity.Warning,
}
_SYMBOL_KINDS = {
    "section": types.SymbolKind.Module,
    "voice": types.SymbolKind.Variable,
    "phrase": types.SymbolKind.Function,
}
_TOKEN_TYPES = {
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
_TOKEN_NAMES = list(dict.fromkeys(kind.value for kind in _TOKEN_TYPES.values()))
_TOKEN_NUMBERS = {kind: _TOKEN_NAMES.index(each.value) for kind, each in _TOKEN_TYPES.items()}
LEGEND = types.SemanticTokensLegend(_TOKEN_NAMES, [])


def refusal(problem: DescantError) -> JsonRpcException:
    """The error for a sound request that can't be met, with the reason for the user."""
    message = without_markup(sentence(str(problem)))
    return JsonRpcException(message, types.LSPErrorCodes.RequestFailed)


def diagnostic(uri: str, positions: Positions, found: Diagnostic) -> types.Diagnostic:
    label = found.primary.text
    details = [f"{label[0].upper()}{label[1:]}."] if label else []
    advice = map(in_editor_terms, found.help)
    related = [
        types.DiagnosticRelatedInformation(
            types.Location(uri, positions.range(span)), without_markup(text)
        )
        for span, text in found.related
    ]
    return types.Diagnostic(
        positions.range(found.primary.span),
        without_markup("\n".join((editors_message(found), *details, *advice))),
        _SEVERITIES_BY_CODE.get(found.code, _SEVERITIES[found.severity]),
        found.code,
        source="descant",
        related_information=related or None,
    )


def fault(error: Exception) -> types.Diagnostic:
    """The diagnostic that stands in for those of a text whose analysis failed."""
    start = types.Position(0, 0)
    message = f"Descant could not check this song, through a fault of its own: {error!r}"
    return types.Diagnostic(
        types.Range(start, start), message, types.DiagnosticSeverity.Warning, source="descant"
    )


def text_edits(positions: Positions, edits: Iterable[Edit]) -> list[types.TextEdit]:
    in_order = sorted(edits, key=lambda edit: edit.span)
    return [types.TextEdit(positions.range(span), text) for span, text in in_order]


def workspace_edit(uri: str, positions: Positions, edits: Iterable[Edit]) -> types.WorkspaceEdit:
    return types.WorkspaceEdit(changes={uri: text_edits(positions, edits)})


def markup(text: str, formats: Sequence[types.MarkupKind] | None) -> types.MarkupContent:
    if formats and types.MarkupKind.Markdown not in formats:
        plain = re.sub(r"\\(.)|`+ ?(.*?) ?`+|\*\*", r"\1\2", text)
        return types.MarkupContent(types.MarkupKind.PlainText, plain)
    return types.MarkupContent(types.MarkupKind.Markdown, text)


def inlay_hint(positions: Positions, hint: InlayHint) -> types.InlayHint:
    place, leads = positions.position(hint.offset), hint.kind == "bar"
    return types.InlayHint(place, hint.label, padding_left=not leads, padding_right=leads)


def document_symbol(positions: Positions, symbol: Symbol) -> types.DocumentSymbol:
    return types.DocumentSymbol(
        symbol.name,
        _SYMBOL_KINDS[symbol.kind],
        positions.range(symbol.span),
        positions.range(symbol.name_span),
        symbol.detail or None,
        children=[document_symbol(positions, child) for child in symbol.children] or None,
    )


def symbol_information(
    uri: str, positions: Positions, symbol: Symbol, container: str | None
) -> types.SymbolInformation:
    location = types.Location(uri, positions.range(symbol.span))
    kind = _SYMBOL_KINDS[symbol.kind]
    return types.SymbolInformation(location, symbol.name, kind, container_name=container)


class TokenEncoder:
    """Encodes semantic tokens. Editors ask after each edit, so it keeps the last answer's lines."""

    def __init__(self) -> None:
        self._known: dict[tuple[str, str, type], list[int]] = {}

    def encode(self, lines: Sequence[Line], positions: Positions) -> types.SemanticTokens:
        known, self._known = self._known, {}
        data: list[int] = []
        last_number = last_column = 0
        for line in lines:
            key = (line.typed, line.plain.text, type(line.statement))
            encoded = known.get(key) or _encoded_tokens(line, positions)
            self._known[key] = known[key] = encoded
            if encoded:
                number, column = positions.locate(line.offset)
                since = last_column if number == last_number else 0
                data += (number - last_number, column + encoded[1] - since, *encoded[2:])
                last_number, last_column = number, column + sum(encoded[1::5])
        return types.SemanticTokens(data)


def _encoded_tokens(line: Line, positions: Positions) -> list[int]:
    """One line's tokens, counted from the line's own start."""
    data: list[int] = []
    last = line.offset
    for (start, end), kind in tokens_of(line):
        gap, length = positions.units(last, start), positions.units(start, end)
        data += (0, gap, length, _TOKEN_NUMBERS[kind], 0)
        last = start
    return data
