"""An open document, and what is known of its current text."""

from functools import partial
from pathlib import Path

from lsprotocol import types
from pygls.uris import to_fs_path

from descant.actions.check import Checked, Source, check
from descant.actions.config import Config
from descant.actions.read import SongInput
from descant.actions.styles import catalogue
from descant.language.analysis import AnalysisCache
from descant.lsp import to_lsp
from descant.lsp.positions import Positions
from descant.lsp.to_lsp import TokenEncoder
from descant.source.encoding import Decoded
from descant.source.text import Edit, LineIndex, apply_edits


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
        self._encoding = encoding
        self._cache = AnalysisCache()
        self._snapshot: Snapshot | None = None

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
        self._snapshot = None

    def snapshot(self) -> Snapshot:
        """The text, analysed when it is first asked for, so that a burst of edits costs one."""
        if self._snapshot is None:
            self._snapshot = Snapshot(self._check(), self._encoding, self.config)
        return self._snapshot

    def diagnostics(self) -> list[types.Diagnostic]:
        doc = self.snapshot()
        found = [
            to_lsp.diagnostic(self.uri, doc.positions, each) for each in doc.analysis.diagnostics
        ]
        # Other programs' files are named `.song` too, and are not at fault for it.
        if not doc.is_read and found[0].code == "not-a-song":
            found[0].severity = types.DiagnosticSeverity.Information
        return found

    def to_build(self) -> SongInput:
        """The text for a build, which must owe nothing to the analyses of earlier versions."""
        source = self._source()
        return SongInput(source.path, self.config, source)

    def _check(self) -> Checked:
        return check(self._source(), self.config, hints=True, cache=self._cache)

    def _source(self) -> Source:
        # A byte-order mark stays in, since the editor counts it.
        return Source(Decoded(self.text), self.path or Path("untitled.song"))
