"""The requests that help to read and write a song: convert in, make one call, convert out."""

import asyncio
from collections.abc import Callable
from functools import partial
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
from descant.lsp import to_lsp, typing_help
from descant.lsp.ahead_offers import ahead_lenses
from descant.lsp.commands import BUILD, OPEN
from descant.lsp.positions import Positions
from descant.lsp.previews import PLAY, STOP
from descant.lsp.server import Snapshot, SongServer, path_of
from descant.source.diagnostics import DescantError
from descant.source.text import LineIndex, Span
from descant.source.wording import has_letters_of

_MOST_SYMBOLS = 500
_LENS_COMMANDS = {
    "build": BUILD,
    "open": OPEN,
    "play": PLAY,
    "play section": PLAY,
    "stop": STOP,
    None: "",
}


class _SongRequest:
    """A request about an open song, with what it points at in offsets."""

    def __init__(self, server: SongServer, doc: Snapshot, params: Any) -> None:
        self.server, self.doc, self.params = server, doc, params
        self.uri: str = params.text_document.uri
        self.analysis, self.positions = doc.analysis, doc.positions

    @property
    def offset(self) -> int:
        return self.positions.offset(self.params.position)

    @property
    def span(self) -> Span:
        return self.positions.span(self.params.range)

    def location(self, span: Span) -> types.Location:
        return types.Location(self.uri, self.positions.range(span))


def register(server: SongServer) -> None:
    def answer(
        method: str, handler: Callable[..., object], otherwise: object, options: object = None
    ) -> None:
        """Register a handler. A document that is not open, or is no song, gets `otherwise`."""

        def with_snapshot(params: Any) -> object:
            doc = server.snapshot(params.text_document.uri)
            return handler(_SongRequest(server, doc, params)) if doc else otherwise

        server.feature(method, options)(with_snapshot)

    completing = types.CompletionOptions(trigger_characters=list(':{[$"=.@'))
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


def on_completion(request: _SongRequest) -> types.CompletionList | None:
    checked = request.doc.checked
    found = completions(
        request.analysis, request.offset, request.doc.styles, checked.singers, checked.edition
    )
    abilities = request.server.client_can("text_document.completion.completion_item")
    abilities = abilities or types.ClientCompletionItemOptions()
    return typing_help.completion_list(request.positions, found, abilities)


def on_hover(request: _SongRequest) -> types.Hover | None:
    known = Catalogues(request.doc.checked.singers, request.doc.styles)
    if not (found := hover(request.analysis, request.offset, known)):
        return None
    formats = request.server.client_can("text_document.hover.content_format")
    return types.Hover(to_lsp.markup(found.markdown, formats), request.positions.range(found.span))


def on_signature_help(request: _SongRequest) -> types.SignatureHelp | None:
    if not (found := signature(request.analysis, request.offset)):
        return None
    abilities = request.server.client_can("text_document.signature_help.signature_information")
    return typing_help.signature_help(found, abilities or types.ClientSignatureInformationOptions())


def on_inlay_hints(request: _SongRequest) -> list[types.InlayHint]:
    wish = request.server.settings
    shown = {"bar": wish.bar_numbers, "syllable": wish.syllables, "beats left": wish.beats_left}
    found = inlay_hints(request.analysis, request.span) if any(shown.values()) else []
    wanted = [hint for hint in found if shown.get(hint.kind, True)]
    return [to_lsp.inlay_hint(request.positions, hint) for hint in wanted]


def on_code_lenses(request: _SongRequest) -> list[types.CodeLens]:
    document = request.server.document(request.uri)
    found = ahead_lenses(document) if document else []
    for span, title, action in lenses(request.analysis):
        place = request.positions.range(span)
        part = [{"section": place.start}] if action == "play section" else []
        arguments = [request.uri, *part] if action else None
        command = types.Command(title, _LENS_COMMANDS[action], arguments=arguments)
        found.append(types.CodeLens(place, command))
    if needs := request.doc.checked.requirement():
        top = request.positions.range(Span(0, 0))
        found.append(types.CodeLens(top, types.Command(needs.summary, _LENS_COMMANDS[None])))
    return found


def on_tokens(request: _SongRequest) -> types.SemanticTokens | None:
    document = request.server.document(request.uri)
    return document.tokens.encode(request.analysis.lines, request.positions) if document else None


def on_tokens_in_range(request: _SongRequest) -> types.SemanticTokens | None:
    lines = request.analysis.lines_in(request.span)
    return to_lsp.TokenEncoder().encode(lines, request.positions)


def on_formatting(request: _SongRequest) -> list[types.TextEdit]:
    within = request.span if hasattr(request.params, "range") else None
    return to_lsp.text_edits(request.positions, format_edits(request.analysis, within))


def on_definition(request: _SongRequest) -> types.Location | None:
    span = names.definition(request.analysis, request.offset)
    return request.location(span) if span else None


def on_references(request: _SongRequest) -> list[types.Location]:
    return [
        request.location(name.span)
        for name in names.references(request.analysis, request.offset)
        if request.params.context.include_declaration or not name.declares
    ]


def on_highlight(request: _SongRequest) -> list[types.DocumentHighlight]:
    found = highlights(request.analysis, request.offset)
    return [types.DocumentHighlight(request.positions.range(span)) for span in found]


def on_prepare_rename(request: _SongRequest) -> types.Range | None:
    name = names.mention_at(request.analysis, request.offset)
    return request.positions.range(name.span) if name else None


def on_rename(request: _SongRequest) -> types.WorkspaceEdit | None:
    try:
        edits = rename(request.analysis, request.offset, request.params.new_name)
    except DescantError as problem:
        raise to_lsp.refusal(problem) from None
    return to_lsp.workspace_edit(request.uri, request.positions, edits)


def on_document_symbols(
    request: _SongRequest,
) -> list[types.DocumentSymbol] | list[types.SymbolInformation]:
    found, positions = structure.document_symbols(request.analysis), request.positions
    abilities = request.server.client_can("text_document.document_symbol")
    if abilities and abilities.hierarchical_document_symbol_support:
        return [to_lsp.document_symbol(positions, symbol) for symbol in found]
    flat = partial(to_lsp.symbol_information, request.uri, positions)
    symbols = []
    for symbol in found:
        symbols += [flat(symbol, None), *(flat(child, symbol.name) for child in symbol.children)]
    return symbols


def on_folding_ranges(request: _SongRequest) -> list[types.FoldingRange]:
    return [
        types.FoldingRange(
            request.positions.locate(span.start)[0],
            request.positions.locate(span.end)[0],
            kind=types.FoldingRangeKind.Comment if is_comment else types.FoldingRangeKind.Region,
        )
        for span, is_comment in structure.folds(request.analysis)
    ]


def on_selection_ranges(request: _SongRequest) -> list[types.SelectionRange] | None:
    found = []
    for offset in map(request.positions.offset, request.params.positions):
        *inner, outermost = structure.selections(request.analysis, offset) or [Span(offset, offset)]
        chain = types.SelectionRange(request.positions.range(outermost))
        for span in reversed(inner):
            chain = types.SelectionRange(request.positions.range(span), chain)
        found.append(chain)
    return found


def on_links(request: _SongRequest) -> list[types.DocumentLink]:
    """Link each recording that was found to be audio, so that no song can link to a program."""
    recordings = zip(request.analysis.score.audio, request.doc.checked.audio, strict=True)
    return [
        types.DocumentLink(request.positions.range(audio.span), uri_of(path))
        for audio, (path, seconds) in recordings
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
            if has_letters_of(symbol.name, params.query)
        ]
        if len(found) >= _MOST_SYMBOLS:
            break
        # Typing goes on meanwhile.
        await asyncio.sleep(0)
    return found[:_MOST_SYMBOLS]
