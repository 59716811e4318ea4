"""A tuned song in an editor that makes the server's edits, and can undo them."""

import asyncio
from ast import literal_eval
from contextlib import contextmanager
from pathlib import Path

from lsprotocol import types

from descant.actions.ahead.finding import differences_in
from descant.actions.check import Source, check
from descant.actions.config import Config
from descant.lsp.positions import Positions
from descant.source.encoding import Decoded
from descant.source.text import Edit, LineIndex, apply_edits
from support import tuned

SONG = tuned.SONG.replace(tuned.FOLLOW, "").replace("voice alto: english\n", "")
_PATIENCE_SECONDS = 60


class Session:
    """The song is `a.song` in the current folder, which is outside the server's workspace."""

    def __init__(self, editor):
        self.editor, self.song, self.project = editor, Path("a.song"), Path("a.svp")
        self.text, self.steps, self.edits, self._version = "", [], [], 1

    async def start(self, text=SONG):
        tuned.tuned(text)
        project = tuned.loaded(self.project)
        del project["tracks"][-1]
        tuned.store(project)
        self.tuning = tuned.tuning()
        await self.reopen()

    async def reopen(self):
        self.text, self.steps, self._version = self.song.read_bytes().decode(), [], 1
        await self.editor.open(self.text, self.song.absolute().as_uri())

    def _send(self, text):
        self.text, self._version = text, self._version + 1
        document = types.VersionedTextDocumentIdentifier(self._version, self.editor.uri)
        change = types.TextDocumentContentChangeWholeDocument(text)
        params = types.DidChangeTextDocumentParams(document, [change])
        self.editor.client.text_document_did_change(params)

    async def type(self, old, new):
        assert old in self.text
        self.steps.append(self.text)
        self._send(self.text.replace(old, new, 1))
        await self.editor.settle()

    async def undo(self):
        self._send(self.steps.pop())
        await self.editor.settle()

    async def save(self):
        self.song.write_bytes(self.text.encode())
        params = types.DidSaveTextDocumentParams(self.editor.document)
        self.editor.client.text_document_did_save(params)
        await self.editor.settle()

    def apply(self, params):
        [changes] = params.edit.changes.values() if params.edit.changes else [None]
        changes = changes or params.edit.document_changes[0].edits
        self.edits = [Edit(self._positions.span(at.range), at.new_text) for at in changes]
        self.steps.append(self.text)
        self._send(apply_edits(self.text, self.edits))
        return types.ApplyWorkspaceEditResult(applied=True)

    @property
    def _positions(self):
        return Positions(LineIndex(self.text), "utf-8")

    async def run(self, name, *more):
        arguments = [self.editor.uri, *more]
        return await self.editor.ask("workspace/executeCommand", command=name, arguments=arguments)

    async def succeed(self, name, *more):
        answer = await self.run(name, *more)
        assert answer["ok"], answer["message"]
        return answer["message"]

    async def pull(self):
        return await self.succeed("descant.pull")

    async def build(self):
        return await self.succeed("descant.build")

    @property
    def warnings(self):
        return [each for each in self.editor.diagnostics if each.code.startswith("project-")]

    def _marked(self):
        return [
            "!" * (each.code == "project-conflict")
            + self.text[slice(*self._positions.span(each.range))]
            for each in self.warnings
        ]

    async def shows(self, *marked):
        """Wait until just these texts are marked, a conflict with a `!`. Returns the messages."""
        # No message says that a comparison has ended, so its result is also worked out here.
        checked = check(Source(Decoded(self.text), self.song), Config())
        if not marked and checked.analysis.ok:
            assert differences_in(self.project, checked) == []
        return await self.comes_to_show(*marked)

    async def comes_to_show(self, *marked):
        deadline = asyncio.get_running_loop().time() + _PATIENCE_SECONDS
        await self.editor.settle()
        while self._marked() != list(marked):
            assert asyncio.get_running_loop().time() < deadline, (self._marked(), marked)
            await asyncio.sleep(0.02)
        return [each.message for each in self.warnings]

    async def fixes_at(self, warning):
        place = self.editor.client.protocol._converter.unstructure(warning.range)
        context = {"diagnostics": [], "only": ["quickfix"]}
        found = await self.editor.ask("textDocument/codeAction", range=place, context=context)
        # lsprotocol reads an action that has a command as a command, and so turns that into text.
        return {each["title"]: literal_eval(each["command"]) for each in found}

    async def fix(self, warning, title):
        command = (await self.fixes_at(warning))[title]
        return await self.succeed(command["command"], *command["arguments"][1:])


@contextmanager
def session_in(editor):
    session, features = Session(editor), editor.client.protocol.fm.features
    features[types.WORKSPACE_APPLY_EDIT] = lambda params: session.apply(params)
    yield session
    del features[types.WORKSPACE_APPLY_EDIT]
