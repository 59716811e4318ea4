"""The server's state: its open documents, its settings, and what its client can do."""

import logging
from asyncio import Task, current_task
from collections.abc import Callable
from functools import partial
from importlib.metadata import version
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import unquote

from lsprotocol import types
from pygls.lsp.server import LanguageServer
from pygls.protocol import JsonRPCNotification, JsonRPCRequestMessage, default_converter
from pygls.uris import to_fs_path

from descant.actions.check import Checked, Source, check_untried
from descant.actions.config import Config, load_config
from descant.actions.misread import encoding_to_reopen_in
from descant.actions.read import SongInput
from descant.actions.styles import catalogue
from descant.language.analysis import AnalysisCache
from descant.lsp import to_lsp
from descant.lsp.ahead_marks import AheadMarks, diagnostic_of
from descant.lsp.editor_terms import in_editor_terms
from descant.lsp.positions import Positions
from descant.lsp.to_lsp import TokenEncoder
from descant.source.diagnostics import DescantError
from descant.source.encoding import Decoded
from descant.source.text import Edit, LineIndex, apply_edits
from descant.source.wording import sentence, without_markup

_log = logging.getLogger(__name__)
# The editor's settings for Descant stand under this name.
SECTION = "descant"


def path_of(uri: str) -> Path | None:
    """A URI's path, or None for a document that is not a file, such as one never saved."""
    try:
        path = to_fs_path(uri)
    except ValueError:
        return None
    return Path(path) if path and "\0" not in path else None


class Snapshot:
    """One version of a document, analysed."""

    def __init__(self, checked: Checked, encoding: str, config: Config) -> None:
        self.checked = checked
        self.analysis = checked.analysis
        self.styles = partial(catalogue, config)
        text = checked.source.decoded.text
        # A text that was refused has no index of its own.
        self.is_read = self.analysis.index.text == text
        index = self.analysis.index if self.is_read else LineIndex(text)
        self.positions = Positions(index, encoding)


class SongDocument:
    def __init__(self, uri: str, text: str, version: int, encoding: str, config: Config) -> None:
        self.uri = uri
        self.path = path_of(uri)
        self.text = text
        self.version = version
        self.config = config
        self.tokens = TokenEncoder()
        self.ahead = AheadMarks()
        # While the text has errors, this one is compared with the project in its place.
        self.last_sound_text: str | None = None
        self._encoding = encoding
        self._cache = AnalysisCache()
        self._snapshot: Snapshot | None = None
        self._foreseen: Checked | None = None

    def change(self, params: types.DidChangeTextDocumentParams) -> None:
        for change in params.content_changes:
            # The server asks for whole texts, but a client may send a part all the same.
            if isinstance(change, types.TextDocumentContentChangePartial):
                span = Positions(LineIndex(self.text), self._encoding).span(change.range)
                self.text = apply_edits(self.text, [Edit(span, change.text)])
            else:
                self.text = change.text
        self.version = params.text_document.version
        self._snapshot = None

    def refresh(self, config: Config) -> None:
        """Forget the analysis, since the configuration or a recording may have changed."""
        self.config = config
        self._snapshot = self._foreseen = None

    def snapshot(self) -> Snapshot:
        """The text, analysed when it is first asked for, so that a burst of edits costs one."""
        if self._snapshot is None:
            self._snapshot = Snapshot(self.foresee(self.text), self._encoding, self.config)
            self._foreseen = None
            if self._snapshot.analysis.ok:
                self.last_sound_text = self.text
        return self._snapshot

    def foresee(self, text: str) -> Checked:
        """Analyse a text that may come next, and keep the result in case it does."""
        if self._snapshot and text == self.text:
            return self._snapshot.checked
        if self._foreseen is None or self._foreseen.source.decoded.text != text:
            source = self._source(text)
            self._foreseen = check_untried(source, self.config, hints=True, cache=self._cache)
        return self._foreseen

    def diagnostics(self) -> list[types.Diagnostic]:
        doc = self.snapshot()
        found = [
            to_lsp.diagnostic(self.uri, doc.positions, each) for each in doc.analysis.diagnostics
        ]
        # Other programs' files are named `.song` too, and are not at fault for it.
        if not doc.is_read and found[0].code == "not-a-song":
            found[0].severity = types.DiagnosticSeverity.Information
        return found + [diagnostic_of(each, doc.positions) for each in self.ahead.within(self.text)]

    def to_build(self) -> SongInput:
        """The text for a build, which must owe nothing to the analyses of earlier versions."""
        source = self._source(self.text)
        return SongInput(source.path, self.config, source)

    def _source(self, text: str) -> Source:
        # A byte-order mark stays in, since the editor counts it.
        reopen_in = encoding_to_reopen_in(text, self.path) if self.path else None
        return Source(Decoded(text), self.path or Path("untitled.song"), reopen_in=reopen_in)


class EditorSettings(NamedTuple):
    bar_numbers: bool = True
    syllables: bool = True
    beats_left: bool = True
    build_on_save: bool = False

    def updated(self, stated: Any) -> "EditorSettings":
        """These with what a client sent. Anything missing or of the wrong type stays as it was."""
        if isinstance(stated, dict):
            stated = stated.get(SECTION, stated)
        hints = field(stated, "inlayHints")
        sent = {
            "bar_numbers": field(hints, "barNumbers"),
            "syllables": field(hints, "syllables"),
            "beats_left": field(hints, "beatsLeft"),
            "build_on_save": field(stated, "buildOnSave"),
        }
        return self._replace(**{name: new for name, new in sent.items() if isinstance(new, bool)})


def field(sent: object, name: str) -> Any:
    """A field of what a client sent. Only the protocol's own messages come as objects."""
    return sent.get(name) if isinstance(sent, dict) else getattr(sent, name, None)


def _converter() -> Any:
    """pygls's converter, but that the parameters of Descant's own methods stay JSON data.

    pygls would define a class for each object in them, which only the collector of cycles frees.
    """
    converter = default_converter()  # type: ignore[no-untyped-call]
    for kind in (JsonRPCRequestMessage, JsonRPCNotification):
        converter.register_structure_hook(kind, lambda fields, cls: cls(**fields))
    return converter


class SongServer(LanguageServer):
    def __init__(self) -> None:
        sync = types.TextDocumentSyncKind.Full
        super().__init__("descant", version("descant"), sync, converter_factory=_converter)
        # By method: the notifications that `serving` handles without pygls.
        self.direct_handlers: dict[str, Callable[[SongServer, Any], None]] = {}
        # Each is given the URI of a document that has been opened, changed or closed.
        self.text_listeners: list[Callable[[str], None]] = []
        self.settings = EditorSettings()
        self.config = Config()
        self.is_started = False
        self.is_shut_down = False
        self.project_watch: Task[None] | None = None
        # By unquoted URI, since one client may write both `c%3A` and `c:`.
        self.documents: dict[str, SongDocument] = {}
        self._unpublished: dict[SongDocument, None] = {}
        self._config_problem = ""

    @property
    def encoding(self) -> str:
        return self.workspace.position_encoding or types.PositionEncodingKind.Utf16

    def client_can(self, capability: str) -> Any:
        """The value at a dotted path, or None if the client left any part of it out."""
        value: Any = self.client_capabilities
        for name in capability.split("."):
            value = getattr(value, name, None)
        return value

    def document(self, uri: str) -> SongDocument | None:
        return self.documents.get(unquote(uri))

    def snapshot(self, uri: str) -> Snapshot | None:
        """A document's analysis, or None if it is not open or its text is no song."""
        document = self.document(uri)
        snapshot = document.snapshot() if document else None
        return snapshot if snapshot and snapshot.is_read else None

    def add_document(self, item: types.TextDocumentItem) -> None:
        self.remove_document(item.uri)
        document = SongDocument(item.uri, item.text, item.version, self.encoding, self.config)
        self.documents[unquote(item.uri)] = document
        self.note_change(document)

    def remove_document(self, uri: str) -> None:
        if document := self.documents.pop(unquote(uri), None):
            self._unpublished.pop(document, None)
            self._tell_listeners(uri)

    def note_change(self, document: SongDocument) -> None:
        self._unpublished[document] = None
        self._tell_listeners(document.uri)

    def _tell_listeners(self, uri: str) -> None:
        for listener in self.text_listeners:
            listener(uri)

    def look_for_recordings(self, document: SongDocument) -> None:
        """Check a song again if it has recordings, which may have come, gone or changed."""
        if document.snapshot().checked.audio:
            document.refresh(self.config)
            self.note_change(document)

    def publish_diagnostics(self, unless: Callable[[], bool]) -> None:
        """Send the diagnostics of each document that has changed.

        `unless` says whether more edits are waiting. It is asked again after each analysis.
        """
        while self._unpublished and not self.is_shut_down and not unless():
            document = next(iter(self._unpublished))
            try:
                found = document.diagnostics()
            except Exception as fault:
                self.log_fault(fault)
                found = [to_lsp.fault(fault)]
            if unless():
                return
            del self._unpublished[document]
            params = types.PublishDiagnosticsParams(document.uri, found, document.version)
            self.text_document_publish_diagnostics(params)

    def reload_config(self) -> None:
        """Read the user's configuration file. What is wrong with it is said once."""
        try:
            config, problem = load_config(), ""
        except DescantError as error:
            config, problem = self.config, sentence(str(error))
        if problem and problem != self._config_problem:
            self.tell(problem, types.MessageType.Warning)
        self._config_problem = problem
        if config != self.config:
            self.config = config
            for document in self.documents.values():
                document.refresh(config)
                self.note_change(document)

    def end_with_request(self) -> None:
        """Have the running command cancelled when its request is. pygls only answers that."""
        task, request = current_task(), self.protocol.msg_id
        pending = self.protocol._request_futures  # noqa: SLF001  # pygls has no other way to them.
        if task and request is not None and (answer := pending.get(request)):
            answer.add_done_callback(lambda _: answer.cancelled() and task.cancel())

    def tell(self, message: str, kind: types.MessageType = types.MessageType.Info) -> None:
        plain = without_markup(in_editor_terms(message))
        self.window_show_message(types.ShowMessageParams(kind, plain))

    async def window_show_message_request_async(
        self, params: types.ShowMessageRequestParams
    ) -> types.MessageActionItem | None:
        plain = types.ShowMessageRequestParams(
            params.type, without_markup(params.message), params.actions
        )
        return await super().window_show_message_request_async(plain)

    def log_fault(self, fault: Exception) -> None:
        _log.error("A fault in Descant", exc_info=fault)

    def report_server_error(self, error: Exception, source: Any) -> None:
        """Send a fault to the editor's log. A pop-up at every keystroke would help nobody."""
        self.window_log_message(types.LogMessageParams(types.MessageType.Error, str(error)))
