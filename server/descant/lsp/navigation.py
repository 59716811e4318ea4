"""The requests that find the way about a song, and rename what is in it."""

import asyncio

from lsprotocol import types

from descant.actions.read import saved_texts
from descant.host.paths import uri_of
from descant.ide import names, structure
from descant.ide.highlight import highlights
from descant.ide.rename import rename
from descant.ide.structure import definitions_in
from descant.language.parse.foreign_files import foreign_notice
from descant.lsp import to_lsp
from descant.lsp.documents import path_of
from descant.lsp.positions import Positions
from descant.lsp.server import SongServer
from descant.source.diagnostics import DescantError
from descant.source.text import LineIndex, Span
from descant.source.wording import sentence

_MOST_SYMBOLS = 500


def register(server: SongServer) -> None:
    server.feature(types.TEXT_DOCUMENT_DEFINITION)(on_definition)
    server.feature(types.TEXT_DOCUMENT_REFERENCES)(on_references)
    server.feature(types.TEXT_DOCUMENT_DOCUMENT_HIGHLIGHT)(on_highlight)
    server.feature(types.TEXT_DOCUMENT_PREPARE_RENAME)(on_prepare_rename)
    server.feature(types.TEXT_DOCUMENT_RENAME)(on_rename)
    server.feature(types.TEXT_DOCUMENT_DOCUMENT_SYMBOL)(on_document_symbols)
    server.feature(types.TEXT_DOCUMENT_FOLDING_RANGE)(on_folding_ranges)
    server.feature(types.TEXT_DOCUMENT_SELECTION_RANGE)(on_selection_ranges)
    server.feature(types.TEXT_DOCUMENT_DOCUMENT_LINK)(on_links)
    server.feature(types.WORKSPACE_SYMBOL)(on_workspace_symbols)


def on_definition(ls: SongServer, params: types.DefinitionParams) -> types.Location | None:
    if not (doc := ls.snapshot(params.text_document.uri)):
        return None
    span = names.definition(doc.analysis, doc.positions.offset(params.position))
    return types.Location(params.text_document.uri, doc.positions.range(span)) if span else None


def on_references(ls: SongServer, params: types.ReferenceParams) -> list[types.Location]:
    if not (doc := ls.snapshot(params.text_document.uri)):
        return []
    return [
        types.Location(params.text_document.uri, doc.positions.range(name.span))
        for name in names.references(doc.analysis, doc.positions.offset(params.position))
        if params.context.include_declaration or not name.declares
    ]


def on_highlight(
    ls: SongServer, params: types.DocumentHighlightParams
) -> list[types.DocumentHighlight]:
    if not (doc := ls.snapshot(params.text_document.uri)):
        return []
    found = highlights(doc.analysis, doc.positions.offset(params.position))
    return [types.DocumentHighlight(doc.positions.range(span)) for span in found]


def on_prepare_rename(ls: SongServer, params: types.PrepareRenameParams) -> types.Range | None:
    if not (doc := ls.snapshot(params.text_document.uri)):
        return None
    name = names.name_at(doc.analysis, doc.positions.offset(params.position))
    return doc.positions.range(name.span) if name else None


def on_rename(ls: SongServer, params: types.RenameParams) -> types.WorkspaceEdit | None:
    if not (doc := ls.snapshot(params.text_document.uri)):
        return None
    try:
        edits = rename(doc.analysis, doc.positions.offset(params.position), params.new_name)
    except DescantError as problem:
        raise to_lsp.refusal(sentence(str(problem))) from None
    return to_lsp.workspace_edit(params.text_document.uri, doc, edits)


def on_document_symbols(
    ls: SongServer, params: types.DocumentSymbolParams
) -> list[types.DocumentSymbol] | list[types.SymbolInformation]:
    uri = params.text_document.uri
    if not (doc := ls.snapshot(uri)):
        return []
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


def on_folding_ranges(ls: SongServer, params: types.FoldingRangeParams) -> list[types.FoldingRange]:
    if not (doc := ls.snapshot(params.text_document.uri)):
        return []
    return [
        types.FoldingRange(
            doc.positions.locate(span.start)[0],
            doc.positions.locate(span.end)[0],
            kind=types.FoldingRangeKind.Comment if is_comment else types.FoldingRangeKind.Region,
        )
        for span, is_comment in structure.folds(doc.analysis)
    ]


def on_selection_ranges(
    ls: SongServer, params: types.SelectionRangeParams
) -> list[types.SelectionRange] | None:
    if not (doc := ls.snapshot(params.text_document.uri)):
        return None
    found = []
    for offset in map(doc.positions.offset, params.positions):
        outermost, *inner = structure.selections(doc.analysis, offset)[::-1] or [
            Span(offset, offset)
        ]
        chain = types.SelectionRange(doc.positions.range(outermost))
        for span in inner:
            chain = types.SelectionRange(doc.positions.range(span), chain)
        found.append(chain)
    return found


def on_links(ls: SongServer, params: types.DocumentLinkParams) -> list[types.DocumentLink]:
    """Link each recording that was found to be audio, so that no song can link to a program."""
    if not (doc := ls.snapshot(params.text_document.uri)):
        return []
    return [
        types.DocumentLink(doc.positions.range(audio.span), uri_of(path))
        for audio, (path, seconds) in zip(doc.analysis.score.audio, doc.checked.audio, strict=True)
        if seconds is not None
    ]


async def on_workspace_symbols(
    ls: SongServer, params: types.WorkspaceSymbolParams
) -> list[types.SymbolInformation]:
    """Search the sections, voices and phrases of every song in the workspace."""
    roots = [folder.uri for folder in ls.workspace.folders.values()] or [
        ls.workspace.root_uri or ""
    ]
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
            for symbol in definitions_in(index)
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
