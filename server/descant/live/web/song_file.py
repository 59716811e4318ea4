"""Serves a song's file, with no editor: the page follows the file, and its gestures are saved."""

import asyncio
from collections.abc import Callable, Sequence

from descant.actions.check import Checked
from descant.actions.followed_song import FollowedSong
from descant.language.analysis import Analysis
from descant.live.web.server import PageServer
from descant.source.diagnostics import DescantError
from descant.source.text import Edit, Span


class SongFile:
    """The `LiveSong` of a file. A save may wait for the folder's lock, so it has a thread."""

    def __init__(self, song: FollowedSong) -> None:
        self._song = song

    def now(self) -> Checked:
        return self._song.now()

    def analyse(self, text: str) -> Analysis:
        return self._song.analyse(text)

    async def apply(self, before: str, edits: Sequence[Edit], label: str) -> None:
        await asyncio.to_thread(self._song.save, before, edits)

    async def undo(self, redo: bool) -> None:
        await asyncio.to_thread(self._song.retrace, redo)

    async def reveal(self, span: Span) -> None:
        """There is no editor to show it in."""

    def offset_of(self, position: object) -> int:
        raise DescantError("no editor is joined to this page, so it has no cursor")


async def serve_file(
    song: FollowedSong, title: str, port: int, show: Callable[[str], None]
) -> None:
    """Serve until cancelled. `show` is given the address, in a thread, since it may wait."""
    server = PageServer(SongFile(song), title, port)
    serving = asyncio.create_task(server.serve())
    showing = asyncio.create_task(asyncio.to_thread(show, server.url))
    try:
        async for _ in song.changes():
            server.announce("changed")
    finally:
        serving.cancel()
        await asyncio.wait([serving, showing])
