"""Real servers over stdio, each shared by every test that needs a client of its kind."""

import asyncio
import os
import sys
from contextlib import asynccontextmanager
from itertools import count

import pytest_asyncio
from lsprotocol import types
from pytest_lsp import ClientServerConfig, client_capabilities, make_test_lsp_client

_NUMBERS = count()


class Editor:
    """A client, and the one document that it has open."""

    def __init__(self, client, folder):
        self.client = client
        self.folder = folder
        self.uri = None
        self.questions = []
        self.answer = None
        self.refreshes = 0
        client.feature(types.WINDOW_SHOW_MESSAGE_REQUEST)(lambda params: self._asked(params))
        client.feature(types.WORKSPACE_INLAY_HINT_REFRESH)(lambda params: self._refreshed())

    def _asked(self, params):
        self.questions.append([action.title for action in params.actions])
        return self.answer and types.MessageActionItem(self.answer)

    def _refreshed(self):
        self.refreshes += 1

    @property
    def document(self):
        return types.TextDocumentIdentifier(self.uri)

    @property
    def diagnostics(self):
        return list(self.client.diagnostics[self.uri])

    async def open(self, text, uri=None):
        if self.uri:
            self.client.text_document_did_close(types.DidCloseTextDocumentParams(self.document))
        self.path = self.folder / f"夏の 歌 {next(_NUMBERS)}.song"
        self.uri = uri or self.path.as_uri()
        self.client.messages.clear()
        self.questions, self.answer = [], None
        item = types.TextDocumentItem(self.uri, "song", 1, text)
        self.client.text_document_did_open(types.DidOpenTextDocumentParams(item))
        await self.settle()

    async def change(self, change, version=2):
        document = types.VersionedTextDocumentIdentifier(version, self.uri)
        self.client.text_document_did_change(types.DidChangeTextDocumentParams(document, [change]))
        await self.settle()

    async def settle(self):
        """Wait until the server has dealt with all that was sent, and any answer to it."""
        for _ in range(2):
            await self.ask("textDocument/foldingRange")

    async def ask(self, method, **params):
        """Parameters and the result are as they are on the wire."""
        kind = types.METHOD_TO_TYPES[method][2]
        converter = self.client.protocol._converter
        params = converter.structure({"textDocument": {"uri": self.uri}, **params}, kind)
        answer = self.client.protocol.send_request_async(method, params)
        return converter.unstructure(await asyncio.wait_for(answer, 60))


@asynccontextmanager
async def _editor(factory, capabilities, options=None):
    folder = factory.mktemp("songs")
    # No opener is on this PATH, so that no test starts a program on the desktop.
    env = os.environ | {"DESCANT_CONFIG": str(folder / "config.toml"), "PATH": str(folder)}
    editor = Editor(make_test_lsp_client(), folder)
    command = [sys.executable, "-m", "descant", "lsp", "--stdio"]
    client = await ClientServerConfig(command, lambda: editor.client, env).start()
    await client.initialize_session(
        types.InitializeParams(
            capabilities, root_uri=folder.as_uri(), initialization_options=options
        )
    )
    yield editor
    await client.shutdown_session()
    await client.stop()


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def editor(tmp_path_factory):
    """Neovim's capabilities: UTF-8, snippets, and code actions that are resolved later."""
    async with _editor(tmp_path_factory, client_capabilities("neovim@v0.11.0")) as started:
        yield started


@pytest_asyncio.fixture(scope="module", loop_scope="session")
async def own_editor(tmp_path_factory):
    """The same, for a module that gives the client handlers of its own."""
    async with _editor(tmp_path_factory, client_capabilities("neovim@v0.11.0")) as started:
        yield started


@pytest_asyncio.fixture(scope="session", loop_scope="session")
async def bare_editor(tmp_path_factory):
    """A client that can only take code actions, so UTF-16, and that builds on saving."""
    literals = types.ClientCodeActionLiteralOptions(types.ClientCodeActionKindOptions([]))
    actions = types.CodeActionClientCapabilities(code_action_literal_support=literals)
    can = types.ClientCapabilities(
        text_document=types.TextDocumentClientCapabilities(code_action=actions)
    )
    options = {"buildOnSave": True, "inlayHints": {"syllables": False}}
    async with _editor(tmp_path_factory, can, options) as started:
        yield started
