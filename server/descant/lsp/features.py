"""The requests that help with writing a song: convert in, make one call, convert out."""

from lsprotocol import types

from descant.ide.completion import completions
from descant.ide.formatting import format_edits
from descant.ide.hover import Catalogues, hover
from descant.ide.inlay_hints import inlay_hints
from descant.ide.lenses import lenses
from descant.ide.signature import signature
from descant.lsp import commands, playback, to_lsp
from descant.lsp.semantic_tokens import LEGEND, TokenEncoder
from descant.lsp.server import SongServer


def register(server: SongServer) -> None:
    completing = types.CompletionOptions(trigger_characters=list(':{[$"=.'))
    signing = types.SignatureHelpOptions(trigger_characters=["{"], retrigger_characters=[" ", "}"])
    server.feature(types.TEXT_DOCUMENT_COMPLETION, completing)(on_completion)
    server.feature(types.TEXT_DOCUMENT_HOVER)(on_hover)
    server.feature(types.TEXT_DOCUMENT_SIGNATURE_HELP, signing)(on_signature_help)
    server.feature(types.TEXT_DOCUMENT_INLAY_HINT)(on_inlay_hints)
    server.feature(types.TEXT_DOCUMENT_CODE_LENS)(on_code_lenses)
    server.feature(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_FULL, LEGEND)(on_tokens)
    server.feature(types.TEXT_DOCUMENT_SEMANTIC_TOKENS_RANGE, LEGEND)(on_tokens_in_range)
    server.feature(types.TEXT_DOCUMENT_FORMATTING)(on_formatting)
    server.feature(types.TEXT_DOCUMENT_RANGE_FORMATTING)(on_range_formatting)


def on_completion(ls: SongServer, params: types.CompletionParams) -> types.CompletionList | None:
    if not (doc := ls.snapshot(params.text_document.uri)):
        return None
    found = completions(doc.analysis, doc.positions.offset(params.position), doc.styles)
    abilities = ls.client_can("text_document.completion.completion_item")
    return to_lsp.completion_list(doc, found, abilities or types.ClientCompletionItemOptions())


def on_hover(ls: SongServer, params: types.HoverParams) -> types.Hover | None:
    doc = ls.snapshot(params.text_document.uri)
    if not doc:
        return None
    known = Catalogues(doc.checked.singers, doc.styles)
    if not (found := hover(doc.analysis, doc.positions.offset(params.position), known)):
        return None
    contents = to_lsp.markup(found.markdown, ls.client_can("text_document.hover.content_format"))
    return types.Hover(contents, doc.positions.range(found.span))


def on_signature_help(
    ls: SongServer, params: types.SignatureHelpParams
) -> types.SignatureHelp | None:
    doc = ls.snapshot(params.text_document.uri)
    if not doc or not (found := signature(doc.analysis, doc.positions.offset(params.position))):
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


def on_inlay_hints(ls: SongServer, params: types.InlayHintParams) -> list[types.InlayHint]:
    shown = {
        "bar": ls.settings.bar_numbers,
        "syllable": ls.settings.syllables,
        "beats left": ls.settings.beats_left,
    }
    if not any(shown.values()) or not (doc := ls.snapshot(params.text_document.uri)):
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


def on_code_lenses(ls: SongServer, params: types.CodeLensParams) -> list[types.CodeLens]:
    uri = params.text_document.uri
    if not (doc := ls.snapshot(uri)):
        return []
    names = {"build": commands.BUILD, "open": commands.OPEN, None: "", **playback.LENS_COMMANDS}
    found = []
    for span, title, action in lenses(doc.analysis):
        place = doc.positions.range(span)
        part = [{"section": place.start}] if action == "play section" else []
        command = types.Command(title, names[action], arguments=[uri, *part] if action else None)
        found.append(types.CodeLens(place, command))
    return found


def on_tokens(ls: SongServer, params: types.SemanticTokensParams) -> types.SemanticTokens | None:
    document, doc = ls.document(params.text_document.uri), ls.snapshot(params.text_document.uri)
    return document.tokens.encode(doc.analysis.lines, doc.positions) if document and doc else None


def on_tokens_in_range(
    ls: SongServer, params: types.SemanticTokensRangeParams
) -> types.SemanticTokens | None:
    if not (doc := ls.snapshot(params.text_document.uri)):
        return None
    return TokenEncoder().encode(
        doc.analysis.lines_in(doc.positions.span(params.range)), doc.positions
    )


def on_formatting(ls: SongServer, params: types.DocumentFormattingParams) -> list[types.TextEdit]:
    doc = ls.snapshot(params.text_document.uri)
    return to_lsp.text_edits(doc, format_edits(doc.analysis)) if doc else []


def on_range_formatting(
    ls: SongServer, params: types.DocumentRangeFormattingParams
) -> list[types.TextEdit]:
    if not (doc := ls.snapshot(params.text_document.uri)):
        return []
    return to_lsp.text_edits(doc, format_edits(doc.analysis, doc.positions.span(params.range)))
