"""Joins the live piano roll to a document that is open in the editor."""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any
from urllib.parse import unquote

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from descant.actions.check import Checked
from descant.language.analysis import Analysis
from descant.live.player import Player
from descant.lsp.buffer_edits import edit_buffer
from descant.lsp.server import Snapshot, SongDocument, SongServer, field, path_of
from descant.source.diagnostics import DescantError
from descant.source.text import Edit, Span

if TYPE_CHECKING:
    from descant.live.session import LiveSession

LIVE = "descant/live"
PAGE = "descant/page"


class EditorSong:
    """The `LiveSong` of whichever document is open under a URI."""

    def __init__(self, ls: SongServer, uri: object) -> None:
        self._ls, self._uri = ls, uri

    def document(self) -> SongDocument:
        if not isinstance(self._uri, str):
            raise DescantError("no song was named. Open one, and try again")
        if document := self._ls.document(self._uri):
            return document
        name = path.name if (path := path_of(self._uri)) else "this song"
        raise DescantError(f"open {name} in the editor to see it and hear it")

    def snapshot(self) -> Snapshot:
        return self.document().snapshot()

    def look_for_recordings(self) -> None:
        self._ls.look_for_recordings(self.document())

    def now(self) -> Checked:
        return self.snapshot().checked

    def analyse(self, text: str) -> Analysis:
        return self.document().foresee(text).analysis

    async def apply(self, before: str, edits: Sequence[Edit], label: str) -> None:
        await edit_buffer(self._ls, self.document(), before, edits, label)

    async def undo(self, redo: bool) -> None:
        raise DescantError(f"{'redo' if redo else 'undo'} it in the editor, which holds the song")

    async def reveal(self, span: Span) -> dict[str, object] | None:
        document = self.document()
        if not self._ls.client_can("window.show_document.support"):
            raise DescantError("this editor does not let Descant move its cursor")
        place = document.snapshot().positions.range(span)
        try:
            shown = await self._ls.window_show_document_async(
                types.ShowDocumentParams(document.uri, take_focus=True, selection=place)
            )
        except JsonRpcException:
            shown = None
        if not (shown and shown.success):
            raise DescantError("the editor did not show that place")
        return None

    def offset_of(self, position: object) -> int:
        line, character = field(position, "line"), field(position, "character")
        if not all(type(each) is int and 0 <= each < 2**31 for each in (line, character)):
            raise DescantError("a position has a line and a character, both counted from 0")
        return self.snapshot().positions.offset(types.Position(line, character))


class _PanelSong(EditorSong):
    """For a page inside the editor, whose host shows a place without taking the page's focus."""

    async def reveal(self, span: Span) -> dict[str, object]:
        return {**range_of(self.snapshot(), span)}


def register(server: SongServer, player: Player) -> None:
    sessions: dict[str, LiveSession] = {}

    async def live(ls: SongServer, params: Any) -> dict[str, Any]:
        from descant.live.session import LiveSession

        uri, method = sent_uri(params), field(params, "method")
        song = _PanelSong(ls, uri)
        for closed in sessions.keys() - ls.documents.keys():
            del sessions[closed]
        name = unquote(uri) if isinstance(uri, str) else ""
        if name not in sessions:
            sessions[name] = LiveSession(song, player)
        if method == "audio" and name in ls.documents:
            song.look_for_recordings()
        return await sessions[name].answer(method, field(params, "params"))

    def page(ls: SongServer, params: Any) -> dict[str, str]:
        from descant.pictures.page import live_script, page_style

        return {"script": live_script(), "style": page_style()}

    server.feature(LIVE)(live)
    server.feature(PAGE)(page)


def sent_uri(params: object) -> object:
    return field(field(params, "textDocument"), "uri")


def sent_fields(sent: object) -> dict[str, Any]:
    """The fields of a request or of a command's argument. Anything but an object has none."""
    return sent if isinstance(sent, dict) else {}


def range_of(doc: Snapshot, span: Span) -> dict[str, dict[str, int]]:
    ends = {"start": doc.positions.locate(span.start), "end": doc.positions.locate(span.end)}
    return {end: {"line": line, "character": column} for end, (line, column) in ends.items()}
