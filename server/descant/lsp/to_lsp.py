"""Converts plain data from `ide` to the protocol's types."""

import re
from collections.abc import Iterable, Sequence

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from descant.ide.completion import Completion
from descant.ide.structure import Symbol
from descant.lsp.documents import Snapshot
from descant.lsp.positions import Positions
from descant.source.diagnostics import Diagnostic
from descant.source.text import Edit

_SEVERITIES = {
    "error": types.DiagnosticSeverity.Error,
    "warning": types.DiagnosticSeverity.Warning,
    "hint": types.DiagnosticSeverity.Hint,
}
_COMPLETION_KINDS = {
    "setting": types.CompletionItemKind.Property,
    "keyword": types.CompletionItemKind.Keyword,
    "value": types.CompletionItemKind.Value,
    "voice": types.CompletionItemKind.Variable,
    "section": types.CompletionItemKind.Module,
    "phrase": types.CompletionItemKind.Function,
    "option": types.CompletionItemKind.Field,
    "note": types.CompletionItemKind.Constant,
    "chord": types.CompletionItemKind.EnumMember,
    "snippet": types.CompletionItemKind.Snippet,
}
_SYMBOL_KINDS = {
    "section": types.SymbolKind.Module,
    "voice": types.SymbolKind.Variable,
    "phrase": types.SymbolKind.Function,
}
_PLACEHOLDER = re.compile(r"\\(.)|\$\{\d+:([^}]*)\}|\$\d+")


def refusal(message: str) -> JsonRpcException:
    """The error for a sound request that can't be met, with the reason for the user."""
    return JsonRpcException(message, types.LSPErrorCodes.RequestFailed)


def diagnostics(uri: str, snapshot: Snapshot) -> list[types.Diagnostic]:
    return [diagnostic(uri, snapshot, found) for found in snapshot.analysis.diagnostics]


def diagnostic(uri: str, snapshot: Snapshot, found: Diagnostic) -> types.Diagnostic:
    place = snapshot.positions.range
    label = found.primary.text
    details = [f"{label[0].upper()}{label[1:]}."] if label else []
    related = [
        types.DiagnosticRelatedInformation(types.Location(uri, place(span)), text)
        for span, text in found.related
    ]
    return types.Diagnostic(
        place(found.primary.span),
        "\n".join((found.message, *details, *found.help)),
        types.DiagnosticSeverity.Information
        if snapshot.is_foreign
        else _SEVERITIES[found.severity],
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


def text_edits(snapshot: Snapshot, edits: Iterable[Edit]) -> list[types.TextEdit]:
    in_order = sorted(edits, key=lambda edit: edit.span)
    return [types.TextEdit(snapshot.positions.range(span), text) for span, text in in_order]


def workspace_edit(uri: str, snapshot: Snapshot, edits: Iterable[Edit]) -> types.WorkspaceEdit:
    return types.WorkspaceEdit(changes={uri: text_edits(snapshot, edits)})


def markup(text: str, formats: Sequence[types.MarkupKind] | None) -> types.MarkupContent:
    if formats and types.MarkupKind.Markdown not in formats:
        plain = re.sub(r"\\(.)|`+ ?(.*?) ?`+|\*\*", r"\1\2", text)
        return types.MarkupContent(types.MarkupKind.PlainText, plain)
    return types.MarkupContent(types.MarkupKind.Markdown, text)


def completion_list(
    snapshot: Snapshot,
    found: Sequence[Completion],
    abilities: types.ClientCompletionItemOptions,
) -> types.CompletionList:
    items = []
    for rank, each in enumerate(found):
        text = each.text or each.label
        is_snippet = each.is_snippet and abilities.snippet_support
        if each.is_snippet and not is_snippet:
            text = _PLACEHOLDER.sub(r"\1\2", text)
        item = types.CompletionItem(
            each.label,
            kind=_COMPLETION_KINDS[each.kind],
            detail=each.detail or None,
            sort_text=f"{rank:04}",
            # Neovim narrows the list only by this, and does not fall back on the label.
            filter_text=each.label,
            insert_text_format=types.InsertTextFormat.Snippet if is_snippet else None,
            text_edit=types.TextEdit(snapshot.positions.range(each.span), text),
        )
        if each.documentation:
            item.documentation = markup(each.documentation, abilities.documentation_format)
        if each.detail and abilities.label_details_support:
            item.label_details = types.CompletionItemLabelDetails(description=each.detail)
        items.append(item)
    # What is offered depends on the first letter typed: a digit asks for degrees, not letters.
    is_open = any(each.kind in ("note", "chord") for each in found)
    return types.CompletionList(is_incomplete=is_open, items=items)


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
