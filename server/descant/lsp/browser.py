"""Serves the live roll of an editor's document to a browser, for an editor that has no panel."""

import asyncio
from pathlib import PurePosixPath
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import unquote

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from descant.lsp.live import EditorSong, sent_fields, sent_uri
from descant.lsp.server import SongServer, field
from descant.source.diagnostics import DescantError
from descant.source.wording import sentence

if TYPE_CHECKING:
    from descant.live.web.server import PageServer

PREVIEW = "descant.preview"
CURSOR = "descant/cursor"
UNDO = "descant/undo"

# An editor reads a file again by closing it and opening it.
_REOPENING_SECONDS = 2


class _UndoableSong(EditorSong):
    """For an editor that answers `descant/undo`."""

    async def undo(self, redo: bool) -> None:
        params = {"textDocument": {"uri": self.document().uri}, "redo": redo}
        try:
            answer = await self._ls.protocol.send_request_async(UNDO, params)
        except JsonRpcException:
            return await super().undo(redo)
        if field(answer, "applied") is not True:
            raise DescantError(f"there is nothing to {'redo' if redo else 'undo'}")
        return None


class _Served(NamedTuple):
    server: "PageServer"
    serving: "asyncio.Task[None]"


class BrowserPages:
    """One page for each song that has asked for it, until the song is closed."""

    def __init__(self, ls: SongServer) -> None:
        self._ls = ls
        # By unquoted URI, as the server's documents are.
        self._served: dict[str, _Served] = {}

    def address_of(self, uri: object, can_undo: bool) -> str:
        """Start serving a song, unless it is being served. Raises DescantError."""
        from descant.live.web.server import PageServer

        song = (_UndoableSong if can_undo else EditorSong)(self._ls, uri)
        name = unquote(song.document().uri)
        if name not in self._served:
            server = PageServer(song, PurePosixPath(name).name)
            self._served[name] = _Served(server, asyncio.create_task(server.serve()))
        return self._served[name].server.url

    def announce(self, uri: str, kind: str, **details: object) -> None:
        if served := self._served.get(unquote(uri)):
            served.server.announce(kind, **details)

    def note_change(self, uri: str) -> None:
        self.announce(uri, "changed")
        if unquote(uri) in self._served and not self._ls.document(uri):
            asyncio.get_running_loop().call_later(_REOPENING_SECONDS, self._end_if_closed, uri)

    def _end_if_closed(self, uri: str) -> None:
        if not self._ls.document(uri) and (served := self._served.pop(unquote(uri), None)):
            served.serving.cancel()


def register(server: SongServer) -> None:
    pages = BrowserPages(server)

    def preview(ls: SongServer, *arguments: Any) -> dict[str, Any]:
        uri, options, *_ = (*arguments, None, None)
        try:
            url = pages.address_of(uri, field(options, "undo") is True)
        except DescantError as problem:
            message = sentence(str(problem))
            ls.tell(message, types.MessageType.Error)
            return {"ok": False, "url": None, "message": message}
        return {"ok": True, "url": url, "message": ""}

    def cursor(ls: SongServer, params: Any) -> None:
        if isinstance(uri := sent_uri(params), str):
            pages.announce(uri, "cursor", position=sent_fields(field(params, "position")))

    server.command(PREVIEW)(preview)
    server.feature(CURSOR)(cursor)
    server.text_listeners.append(pages.note_change)
