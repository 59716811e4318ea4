"""The server leaves without waiting for work that nobody will see."""

import asyncio
import threading

from lsprotocol import types

from descant.actions.ahead import worker
from descant.lsp.ahead import watch_projects
from descant.lsp.server import SongServer
from support import tuned


async def test_a_comparison_with_the_project_ends_with_the_server(folder, monkeypatch):
    is_asked, is_stopped = threading.Event(), threading.Event()

    def ask(*_):
        is_asked.set()
        is_stopped.wait(30)
        return b"[]"

    tuned.tuned()
    monkeypatch.setattr(worker.Worker, "ask", ask)
    monkeypatch.setattr(worker.Worker, "stop", lambda _: is_stopped.set())
    monkeypatch.setattr(SongServer, "encoding", "utf-16")
    server, uri = SongServer(), (folder / "a.song").as_uri()
    server.add_document(types.TextDocumentItem(uri, "song", 1, tuned.SONG))
    server.snapshot(uri)
    watching = asyncio.create_task(watch_projects(server))
    assert await asyncio.to_thread(is_asked.wait, 30)
    watching.cancel()
    await asyncio.wait([watching])
    assert is_stopped.is_set()
