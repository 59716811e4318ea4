"""Converts completions and signature help to the protocol's types, as far as a client can go."""

import re
from collections.abc import Sequence

from lsprotocol import types

from descant.ide.completion import Signature
from descant.ide.completion.cursor import Completion
from descant.ide.completion.snippets import escaped
from descant.lsp.positions import Positions
from descant.lsp.to_lsp import markup

_KINDS = {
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
_PLACEHOLDER = re.compile(r"\\(.)|\$\{\d+:((?:\\.|[^}])*)\}|\$\d+")


def completion_list(
    positions: Positions, found: Sequence[Completion], abilities: types.ClientCompletionItemOptions
) -> types.CompletionList:
    items = []
    for rank, each in enumerate(found):
        text, is_snippet = _inserted(each, bool(abilities.snippet_support))
        item = types.CompletionItem(
            each.label,
            kind=_KINDS[each.kind],
            detail=each.detail or None,
            preselect=(each.is_preselected and abilities.preselect_support) or None,
            sort_text=f"{rank:04}",
            # Neovim narrows the list only by this, and does not fall back on the label.
            filter_text=each.label,
            insert_text_format=types.InsertTextFormat.Snippet if is_snippet else None,
            text_edit=types.TextEdit(positions.range(each.span), text),
        )
        if each.documentation:
            item.documentation = markup(each.documentation, abilities.documentation_format)
        if each.detail and abilities.label_details_support:
            item.label_details = types.CompletionItemLabelDetails(description=each.detail)
        items.append(item)
    # The next key may complete the word, or ask for degrees and not letters. But VS Code shows an
    # incomplete list unnarrowed until the next arrives, so one that Tab may accept has to be whole.
    is_whole = not found or any(each.is_preselected for each in found)
    return types.CompletionList(is_incomplete=not is_whole, items=items)


def _inserted(offer: Completion, takes_snippets: bool) -> tuple[str, bool]:
    """The text that an offer inserts, and whether it is written as a snippet."""
    text = offer.text or offer.label
    if not takes_snippets:
        return (_without_placeholders(text) if offer.is_snippet else text), False
    if offer.is_snippet:
        return text, True
    # Neovim inserts plain text only as far as its first space.
    return (escaped(text), True) if " " in text.rstrip() else (text, False)


def _without_placeholders(snippet: str) -> str:
    return _PLACEHOLDER.sub(lambda part: part[1] or _without_placeholders(part[2] or ""), snippet)


def signature_help(
    found: Signature, abilities: types.ClientSignatureInformationOptions
) -> types.SignatureHelp:
    options = [
        types.ParameterInformation(form, markup(meaning, abilities.documentation_format))
        for form, meaning in found.options
    ]
    active = found.active
    if active is None and not abilities.no_active_parameter_support:
        # Such a client marks the first parameter unless there is none.
        options, active = [], 0
    # lsprotocol writes null where the signature's own is left out, which would outrank the other.
    signature = types.SignatureInformation(found.label, None, options, active)
    return types.SignatureHelp([signature], 0, active)
