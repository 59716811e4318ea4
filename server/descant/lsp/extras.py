"""Tells the editor which extra a feature lacked, so that it can offer to install it."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager

from descant.actions.extras import command_for
from descant.lsp.server import SongServer, field
from descant.source import extras

MISSING_EXTRA = "descant/missingExtra"


@contextmanager
def offering_extras(ls: SongServer) -> Iterator[None]:
    loop = asyncio.get_running_loop()
    told: set[str] = set()

    def tell_once(missing: extras.Missing) -> None:
        if missing.is_required or missing.extra not in told:
            told.add(missing.extra)
            _tell(ls, missing)

    def watcher(missing: extras.Missing) -> None:
        loop.call_soon_threadsafe(tell_once, missing)

    extras.watchers.append(watcher)
    try:
        yield
    finally:
        extras.watchers.remove(watcher)


def _tell(ls: SongServer, missing: extras.Missing) -> None:
    extra, command = extras.EXTRAS[missing.extra], command_for(missing)
    if field(ls.client_can("experimental"), "missingExtra") is True:
        facts = {"extra": missing.extra, "required": missing.is_required, "command": command}
        ls.protocol.notify(MISSING_EXTRA, facts | extra._asdict())
    else:
        ls.tell(f"{extra.gives} For that, run this and restart the server: {command}")
