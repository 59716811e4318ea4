"""The requests that help to read and write a song: convert in, make one call, convert out."""

import asyncio
from collections.abc import Callable
from typing import Any

from lsprotocol import types

from descant.actions.read import saved_texts
from descant.host.paths import uri_of
from descant.ide import names, structure
from descant.ide.completion import completions, signature
from descant.ide.formatting import format_edits
from descant.ide.highlighting import highlights
from descant.ide.hover import Catalogues, hover
from descant.ide.inlay_hints import inlay_hints
from descant.ide.names import rename
from descant.ide.structure import lenses
from descant.language.parse.foreign_files import foreign_notice
from descant.lsp import to_lsp
from descant.lsp.commands import BUILD, OPEN
from descant.lsp.documents import Snapshot, path_of
from descant.lsp.positions import Positions
from descant.lsp.previews import PLAY, STOP
from descant.lsp.server import SongServer
from descant.source.diagnostics import DescantError
from descant.source.text import LineIndex, Span

_MOST_SYMBOLS = 500
_LENS_COMMANDS = {
    "build": BUILD,
    "open": OPEN,
    "play": PLAY,
    "play section": PLAY,
    "stop": STOP,
    None: "",
}


def register(server: SongServer) -> None:
    def answer(
        method: str, handler: Callable[..., object], otherwise: object, options: object = None
    ) -> None:
        """`otherwise` is the answer for a document that is not open, or is no song."""

        def with_snapshot(params: Any) -> object:
            doc = server.snapshot(params.text_document.uri)
            return handler(server, doc, params) if doc else otherwise

        server.feature(method, options)(with_snapshot)

    completing = types.CompletionOptions(trigger_characters=list(':{[$"=.'))
    signing = types.SignatureHelpOptions(trigger_characters=["{"], retrigger_characters=[" ", "}"])
    answer(types.TEXT_DOCUMENT_COMPLETION, on_completion, None, completing)
    answer(types.TEXT_DOCUMENT_HOVER, on_hover, None)
    answer(types.TEXT_DOCUMENT_SIGNATURE_HELP, on_signature_help, None, signing)
    answer(types.TEXT_DOCUMENT_INLAY_HINT, on_inlay_hints, [])
    answer(types.TEXT_DOCUMENT_CODE_LENS, on_code_lenses, [])
    answer(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, on_tokens, None, to_lsp.LEGEND)
    answer(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_RANGE, on_tokens_in_range, None, to_lsp.LEGEND)
    answer(types.TEXT_DOCUMENT_FORMATTING, on_formatting, [])
    answer(types.TEXT_DOCUMENT_RANGE_FORMATTING, on_formatting, [])
    answer(types.TEXT_DOCUMENT_DEFINITION, on_definition, None)
    answer(types.TEXT_DOCUMENT_REFERENCES, on_references, [])
    answer(types.TEXT_DOCUMENT_DOCUMENT_HIGHLIGHT, on_highlight, [])
    answer(types.TEXT_DOCUMENT_PREPARE_RENAME, on_prepare_rename, None)
    answer(types.TEXT_DOCUMENT_RENAME, on_rename, None)
    answer(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL, on_document_symbols, [])
    answer(types.TEXT_DOCUMENT_FOLDING_RANGE, on_folding_ranges, [])
    answer(types.TEXT_DOCUMENT_SELECTION_RANGE, on_selection_ranges, None)
    answer(types.TEXT_DOCUMENT_DOCUMENT_LINK, on_links, [])
    server.feature(types.WORKSPACE_SYMBOL)(on_workspace_symbols)


def on_completion(
    ls: SongServer, doc: Snapshot, params: types.CompletionParams
) -> types.CompletionList | None:
    found = completions(doc.analysis, doc.positions.offset(params.position), doc.styles)
    abilities = ls.client_can("text_document.completion.completion_item")
    abilities = abilities or types.ClientCompletionItemOptions()
    return to_lsp.completion_list(doc.positions, found, abilities)


def on_hover(ls: SongServer, doc: Snapshot, params: types.HoverParams) -> types.Hover | None:
    known = Catalogues(doc.checked.singers, doc.styles)
    if not (found := hover(doc.analysis, doc.positions.offset(params.position), known)):
        return None
    contents = to_lsp.markup(found.markdown, ls.client_can("text_document.hover.content_format"))
    return types.Hover(contents, doc.positions.range(found.span))


def on_signature_help(
    ls: SongServer, doc: Snapshot, params: types.SignatureHelpParams
) -> types.SignatureHelp | None:
    if not (found := signature(doc.analysis, doc.positions.offset(params.position))):
        return None
    formats = ls.client_can(
        "text_document.signature_help.signature_information.documentation_format"
    )
    options = [
        types.ParameterInformation(form, to_lsp.markup(meaning, formats))
        for form, meaning in found.options
    ]
    # Leaving it out would mark the first option; one past the last marks none.
    active = len(options) if found.active is None else found.active
    return types.SignatureHelp([types.SignatureInformation(found.label, None, options)], 0, active)


def on_inlay_hints(
    ls: SongServer, doc: Snapshot, params: types.InlayHintParams
) -> list[types.InlayHint]:
    shown = {
        "bar": ls.settings.bar_numbers,
        "syllable": ls.settings.syllables,
        "beats left": ls.settings.beats_left,
    }
    if not any(shown.values()):
        return []
    return [
        types.InlayHint(
            doc.positions.position(offset),
            label,
            padding_left=kind != "bar",
            padding_right=kind == "bar",
        )
        for offset, label, kind in inlay_hints(doc.analysis, doc.positions.span(params.range))
        if shown[kind]
    ]


def on_code_lenses(
    ls: SongServer, doc: Snapshot, params: types.CodeLensParams
) -> list[types.CodeLens]:
    uri = params.text_document.uri
    found = []
    for span, title, action in lenses(doc.analysis):
        place = doc.positions.range(span)
        part = [{"section": place.start}] if action == "play section" else []
        command = types.Command(
            title, _LENS_COMMANDS[action], arguments=[uri, *part] if action else None
        )
        found.append(types.CodeLens(place, command))
    return found


def on_tokens(
    ls: SongServer, doc: Snapshot, params: types.SemanticTokensParams
) -> types.SemanticTokens | None:
    document = ls.document(params.text_document.uri)
    return document.tokens.encode(doc.analysis.lines, doc.positions) if document else None


def on_tokens_in_range(
    ls: SongServer, doc: Snapshot, params: types.SemanticTokensRangeParams
) -> types.SemanticTokens | None:
    lines = doc.analysis.lines_in(doc.positions.span(params.range))
    return to_lsp.TokenEncoder().encode(lines, doc.positions)


def on_formatting(
    ls: SongServer,
    doc: Snapshot,
    params: types.DocumentFormattingParams | types.DocumentRangeFormattingParams,
) -> list[types.TextEdit]:
    within = doc.positions.span(params.range) if hasattr(params, "range") else None
    return to_lsp.text_edits(doc.positions, format_edits(doc.analysis, within))


def on_definition(
    ls: SongServer, doc: Snapshot, params: types.DefinitionParams
) -> types.Location | None:
    span = names.definition(doc.analysis, doc.positions.offset(params.position))
    return types.Location(params.text_document.uri, doc.positions.range(span)) if span else None


def on_references(
    ls: SongServer, doc: Snapshot, params: types.ReferenceParams
) -> list[types.Location]:
    return [
        types.Location(params.text_document.uri, doc.positions.range(name.span))
        for name in names.references(doc.analysis, doc.positions.offset(params.position))
        if params.context.include_declaration or not name.declares
    ]


def on_highlight(
    ls: SongServer, doc: Snapshot, params: types.DocumentHighlightParams
) -> list[types.DocumentHighlight]:
    found = highlights(doc.analysis, doc.positions.offset(params.position))
    return [types.DocumentHighlight(doc.positions.range(span)) for span in found]


def on_prepare_rename(
    ls: SongServer, doc: Snapshot, params: types.PrepareRenameParams
) -> types.Range | None:
    name = names.mention_at(doc.analysis, doc.positions.offset(params.position))
    return doc.positions.range(name.span) if name else None


def on_rename(
    ls: SongServer, doc: Snapshot, params: types.RenameParams
) -> types.WorkspaceEdit | None:
    try:
        edits = rename(doc.analysis, doc.positions.offset(params.position), params.new_name)
    except DescantError as problem:
        raise to_lsp.refusal(problem) from None
    return to_lsp.workspace_edit(params.text_document.uri, doc.positions, edits)


def on_document_symbols(
    ls: SongServer, doc: Snapshot, params: types.DocumentSymbolParams
) -> list[types.DocumentSymbol] | list[types.SymbolInformation]:
    uri = params.text_document.uri
    found = structure.document_symbols(doc.analysis)
    if ls.client_can("text_document.document_symbol.hierarchical_document_symbol_support"):
        return [to_lsp.document_symbol(doc.positions, symbol) for symbol in found]
    flat = []
    for symbol in found:
        flat.append(to_lsp.symbol_information(uri, doc.positions, symbol, None))
        flat += [
            to_lsp.symbol_information(uri, doc.positions, child, symbol.name)
            for child in symbol.children
        ]
    return flat


def on_folding_ranges(
    ls: SongServer, doc: Snapshot, params: types.FoldingRangeParams
) -> list[types.FoldingRange]:
    return [
        types.FoldingRange(
            doc.positions.locate(span.start)[0],
            doc.positions.locate(span.end)[0],
            kind=types.FoldingRangeKind.Comment if is_comment else types.FoldingRangeKind.Region,
        )
        for span, is_comment in structure.folds(doc.analysis)
    ]


def on_selection_ranges(
    ls: SongServer, doc: Snapshot, params: types.SelectionRangeParams
) -> list[types.SelectionRange] | None:
    found = []
    for offset in map(doc.positions.offset, params.positions):
        *inner, outermost = structure.selections(doc.analysis, offset) or [Span(offset, offset)]
        chain = types.SelectionRange(doc.positions.range(outermost))
        for span in reversed(inner):
            chain = types.SelectionRange(doc.positions.range(span), chain)
        found.append(chain)
    return found


def on_links(
    ls: SongServer, doc: Snapshot, params: types.DocumentLinkParams
) -> list[types.DocumentLink]:
    """Link each recording that was found to be audio, so that no song can link to a program."""
    return [
        types.DocumentLink(doc.positions.range(audio.span), uri_of(path))
        for audio, (path, seconds) in zip(doc.analysis.score.audio, doc.checked.audio, strict=True)
        if seconds is not None
    ]


async def on_workspace_symbols(
    ls: SongServer, params: types.WorkspaceSymbolParams
) -> list[types.SymbolInformation]:
    """Search the sections, voices and phrases of every song in the workspace."""
    folders = [folder.uri for folder in ls.workspace.folders.values()]
    roots = folders or [ls.workspace.root_uri or ""]
    opened = {document.path for document in ls.documents.values()}
    saved = await asyncio.to_thread(saved_texts, filter(None, map(path_of, roots)), opened)
    texts = {document.uri: document.text for document in ls.documents.values()}
    texts |= {uri_of(path): text for path, text in saved.items()}
    found: list[types.SymbolInformation] = []
    for uri, text in texts.items():
        if foreign_notice(text):
            continue
        index, path = LineIndex(text), path_of(uri)
        positions = Positions(index, ls.encoding)
        found += [
            to_lsp.symbol_information(uri, positions, symbol, path.name if path else None)
            for symbol in structure.definitions_in(index)
            if _matches(params.query, symbol.name)
        ]
        if len(found) >= _MOST_SYMBOLS:
            break
        # Typing goes on meanwhile.
        await asyncio.sleep(0)
    return found[:_MOST_SYMBOLS]


def _matches(query: str, name: str) -> bool:
    """Whether the query's letters appear in the name in order, as the protocol suggests."""
    letters = iter(name.casefold())
    return all(letter in letters for letter in "".join(query.casefold().split()))
