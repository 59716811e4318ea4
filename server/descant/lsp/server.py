"""The server's state: its open documents, its settings, and what its client can do."""

import logging
from collections.abc import Callable
from importlib.metadata import version
from typing import Any, NamedTuple
from urllib.parse import unquote

from lsprotocol import types
from pygls.lsp.server import LanguageServer

from descant.actions.config import Config, load_config
from descant.lsp import to_lsp
from descant.lsp.documents import Snapshot, SongDocument
from descant.source.diagnostics import DescantError
from descant.source.wording import sentence

_log = logging.getLogger(__name__)
# The editor's settings for Descant stand under this name.
SECTION = "descant"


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
    """A field of what a client sent. pygls gives a command dictionaries, and a request objects."""
    return sent.get(name) if isinstance(sent, dict) else getattr(sent, name, None)


class SongServer(LanguageServer):
    def __init__(self) -> None:
        super().__init__("descant", version("descant"), types.TextDocumentSyncKind.Full)
        # By method: the notifications that `serving` handles without pygls.
        self.direct_handlers: dict[str, Callable[[SongServer, Any], None]] = {}
        self.settings = EditorSettings()
        self.config = Config()
        self.is_started = False
        self.is_shut_down = False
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

    def note_change(self, document: SongDocument) -> None:
        self._unpublished[document] = None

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

    def tell(self, message: str, kind: types.MessageType = types.MessageType.Info) -> None:
        self.window_show_message(types.ShowMessageParams(kind, message))

    def log_fault(self, fault: Exception) -> None:
        _log.error("A fault in Descant", exc_info=fault)

    def report_server_error(self, error: Exception, source: Any) -> None:
        """Send a fault to the editor's log. A pop-up at every keystroke would help nobody."""
        self.window_log_message(types.LogMessageParams(types.MessageType.Error, str(error)))
