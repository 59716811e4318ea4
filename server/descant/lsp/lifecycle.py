"""Starting and stopping, opening and changing documents, and changes to the settings."""

from collections.abc import Sequence
from concurrent.futures import Future
from functools import partial
from typing import Any

from lsprotocol import types

from descant.actions.project.unsaved import note_that_editor_saved
from descant.lsp import commands
from descant.lsp.server import SECTION, SongServer


def register(server: SongServer) -> None:
    server.feature(types.INITIALIZE)(initialize)
    server.feature(types.INITIALIZED)(initialized)
    server.feature(types.SHUTDOWN)(shutdown)
    server.feature(types.TEXT_DOCUMENT_DID_SAVE)(did_save)
    server.feature(types.WORKSPACE_DID_CHANGE_CONFIGURATION)(did_change_configuration)
    # pygls would run its own handlers first, and they can't be turned off. They keep a second
    # copy of each text, and a future for every edit.
    server.direct_handlers = {
        types.TEXT_DOCUMENT_DID_OPEN: did_open,
        types.TEXT_DOCUMENT_DID_CHANGE: did_change,
        types.TEXT_DOCUMENT_DID_CLOSE: did_close,
    }


def initialize(ls: SongServer, params: types.InitializeParams) -> None:
    ls.is_started = True
    ls.settings = ls.settings.updated(params.initialization_options)


def initialized(ls: SongServer, params: types.InitializedParams) -> None:
    _ask_for_settings(ls)


def shutdown(ls: SongServer, params: None) -> None:
    ls.is_shut_down = True


def did_open(ls: SongServer, params: types.DidOpenTextDocumentParams) -> None:
    ls.reload_config()
    ls.add_document(params.text_document)


def did_change(ls: SongServer, params: types.DidChangeTextDocumentParams) -> None:
    if document := ls.document(params.text_document.uri):
        document.change(params)
        ls.note_change(document)


def did_save(ls: SongServer, params: types.DidSaveTextDocumentParams) -> None:
    document = ls.document(params.text_document.uri)
    if document is None:
        return
    ls.reload_config()
    ls.look_for_recordings(document)
    if document.path:
        note_that_editor_saved(document.path)
    if ls.settings.build_on_save:
        commands.build_on_save(ls, document)


def did_close(ls: SongServer, params: types.DidCloseTextDocumentParams) -> None:
    uri = params.text_document.uri
    ls.remove_document(uri)
    ls.text_document_publish_diagnostics(types.PublishDiagnosticsParams(uri, []))


def did_change_configuration(ls: SongServer, params: types.DidChangeConfigurationParams) -> None:
    # Some clients send the settings, and others only say that they changed.
    if params.settings:
        _adopt(ls, params.settings)
    else:
        _ask_for_settings(ls)


def _ask_for_settings(ls: SongServer) -> None:
    if ls.client_can("workspace.configuration"):
        wanted = types.ConfigurationParams([types.ConfigurationItem(section=SECTION)])
        ls.workspace_configuration(wanted).add_done_callback(partial(_adopt_answer, ls))


def _adopt_answer(ls: SongServer, answer: Future[Sequence[Any]]) -> None:
    if not answer.cancelled() and not answer.exception() and (found := answer.result()):
        _adopt(ls, found[0])


def _adopt(ls: SongServer, stated: Any) -> None:
    before, ls.settings = ls.settings, ls.settings.updated(stated)
    if ls.settings != before and ls.client_can("workspace.inlay_hint.refresh_support"):
        ls.workspace_inlay_hint_refresh(None)
