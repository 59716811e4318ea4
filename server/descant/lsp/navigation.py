"""The requests that find the way about a song, and rename what is in it."""

from lsprotocol import types

from descant.host.paths import uri_of
from descant.ide import names, structure
from descant.ide.highlight import highlights
from descant.ide.rename import rename
from descant.lsp import to_lsp
from descant.lsp.server import SongServer
from descant.source.diagnostics import DescantError
from descant.source.text import Span
from descant.source.wording import sentence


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


def on_definition(ls: SongServer, params: types.DefinitionParams) -> types.Location | None:
    if not (doc := ls.snapshot(params.text_document.uri)):
        return None
    span = names.definition(doc.song, doc.positions.offset(params.position))
    return types.Location(params.text_document.uri, doc.positions.range(span)) if span else None


def on_references(ls: SongServer, params: types.ReferenceParams) -> list[types.Location]:
    if not (doc := ls.snapshot(params.text_document.uri)):
        return []
    return [
        types.Location(params.text_document.uri, doc.positions.range(name.span))
        for name in names.references(doc.song, doc.positions.offset(params.position))
        if params.context.include_declaration or not name.declares
    ]


def on_highlight(
    ls: SongServer, params: types.DocumentHighlightParams
) -> list[types.DocumentHighlight]:
    if not (doc := ls.snapshot(params.text_document.uri)):
        return []
    found = highlights(doc.song, doc.positions.offset(params.position))
    return [types.DocumentHighlight(doc.positions.range(span)) for span in found]


def on_prepare_rename(ls: SongServer, params: types.PrepareRenameParams) -> types.Range | None:
    if not (doc := ls.snapshot(params.text_document.uri)):
        return None
    name = names.name_at(doc.song, doc.positions.offset(params.position))
    return doc.positions.range(name.span) if name else None


def on_rename(ls: SongServer, params: types.RenameParams) -> types.WorkspaceEdit | None:
    if not (doc := ls.snapshot(params.text_document.uri)):
        return None
    try:
        edits = rename(doc.song, doc.positions.offset(params.position), params.new_name)
    except DescantError as problem:
        raise to_lsp.refusal(sentence(str(problem))) from None
    return to_lsp.workspace_edit(params.text_document.uri, doc, edits)


def on_document_symbols(
    ls: SongServer, params: types.DocumentSymbolParams
) -> list[types.DocumentSymbol] | list[types.SymbolInformation]:
    uri = params.text_document.uri
    if not (doc := ls.snapshot(uri)):
        return []
    found = structure.document_symbols(doc.song)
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
        for span, is_comment in structure.folds(doc.song)
    ]


def on_selection_ranges(
    ls: SongServer, params: types.SelectionRangeParams
) -> list[types.SelectionRange] | None:
    if not (doc := ls.snapshot(params.text_document.uri)):
        return None
    found = []
    for offset in map(doc.positions.offset, params.positions):
        outermost, *inner = structure.selections(doc.song, offset)[::-1] or [Span(offset, offset)]
        chain = types.SelectionRange(doc.positions.range(outermost))
        for span in inner:
            chain = types.SelectionRange(doc.positions.range(span), chain)
        found.append(chain)
    return found


def on_links(ls: SongServer, params: types.DocumentLinkParams) -> list[types.DocumentLink]:
    """Only to what was found to be audio, so that a song can't link to a program."""
    if not (doc := ls.snapshot(params.text_document.uri)):
        return []
    return [
        types.DocumentLink(doc.positions.range(audio.span), uri_of(path))
        for audio, (path, seconds) in zip(doc.analysis.score.audio, doc.checked.audio, strict=True)
        if seconds is not None
    ]
