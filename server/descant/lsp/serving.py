"""The server's loop. Diagnostics go out as soon as no further edit is waiting."""

import asyncio
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import BinaryIO

from lsprotocol import types
from pygls.io_ import StdoutWriter

from descant.lsp import (
    code_actions,
    commands,
    features,
    lifecycle,
    navigation,
    playback,
    roll,
    workspace_symbols,
)
from descant.lsp.dispatching import dispatch
from descant.lsp.inbox import Inbox
from descant.lsp.server import SongServer


def make_server() -> SongServer:
    server = SongServer()
    for part in (lifecycle, features, navigation, workspace_symbols, code_actions, commands):
        part.register(server)
    playback.register(server)
    roll.register(server)
    return server


def serve(read: Callable[[], bytes], outgoing: BinaryIO) -> int:
    """Returns 0 if the client shut the server down first, as the protocol asks."""
    server = make_server()
    server.protocol.set_writer(StdoutWriter(outgoing))
    with suppress(BrokenPipeError):
        asyncio.run(_listen(server, read))
    return 0 if server.is_shut_down else 1


async def _listen(server: SongServer, read: Callable[[], bytes]) -> None:
    inbox, arrived, loop = Inbox(), asyncio.Event(), asyncio.get_running_loop()

    def wake() -> None:
        # The loop may have ended while the reader waited.
        with suppress(RuntimeError):
            loop.call_soon_threadsafe(arrived.set)

    threading.Thread(target=inbox.read_from, args=(read, wake), daemon=True).start()
    while True:
        arrived.clear()
        was_closed = inbox.closed
        if (message := inbox.take()) is not None:
            if message.get("method") == types.EXIT:
                return
            dispatch(server, inbox, message)
            # A command that has just started sees the text as it was when it was asked for.
            await asyncio.sleep(0)
        elif was_closed:
            return
        else:
            await arrived.wait()
        server.publish_diagnostics(unless=inbox.holds_edits)
