"""Keeps each open song compared with its project on disk.

The server looks at the files for itself. Clients watch only their workspace, and Neovim on Linux
watches nothing. A look costs next to nothing, and works on network drives too.
"""

import asyncio
from pathlib import Path
from typing import NamedTuple
from weakref import WeakKeyDictionary

from descant.actions.ahead.worker import ProjectComparer, project_stamp
from descant.actions.config import Config
from descant.lsp.ahead_marks import AheadMarks
from descant.lsp.server import SongDocument, SongServer

_LOOK_EVERY_SECONDS = 0.2


class _Versions(NamedTuple):
    """All that a comparison depends on."""

    text: str | None
    project: object
    config: Config


class _Watch:
    def __init__(self, ls: SongServer, comparer: ProjectComparer) -> None:
        self._ls, self._comparer = ls, comparer
        self._seen = WeakKeyDictionary[SongDocument, _Versions]()
        self._compared = WeakKeyDictionary[SongDocument, _Versions]()

    async def look_at(self, document: SongDocument, path: Path) -> None:
        before = self._seen.get(document)
        now = self._seen[document] = await self._versions_of(document, path)
        is_being_typed = before is not None and before.text != now.text
        if is_being_typed or now == self._compared.get(document):
            return
        marks = AheadMarks()
        self._compared[document] = now
        if now.project and now.text is not None:
            try:
                found = await asyncio.to_thread(self._comparer.differences, path, now.text)
                marks = AheadMarks(now.text, found)
            except Exception as fault:
                self._ls.log_fault(fault)
            if await self._versions_of(document, path) != now:
                del self._compared[document]
                return
        show(self._ls, document, marks)

    @staticmethod
    async def _versions_of(document: SongDocument, path: Path) -> _Versions:
        project = await asyncio.to_thread(project_stamp, path)
        return _Versions(document.last_sound_text, project, document.config)


async def watch_projects(ls: SongServer) -> None:
    """Runs until the server is shut down."""
    comparer = ProjectComparer()
    watch = _Watch(ls, comparer)
    try:
        while not ls.is_shut_down:
            for document in list(ls.documents.values()):
                if document.path:
                    await watch.look_at(document, document.path)
            await asyncio.sleep(_LOOK_EVERY_SECONDS)
    finally:
        # The server can't leave while a thread waits for a long song's comparison.
        comparer.stop()


def show(ls: SongServer, document: SongDocument, marks: AheadMarks) -> None:
    """Give a document new marks, and tell the editor if they differ from the old."""
    old, new = (list(each.within(document.text)) for each in (document.ahead, marks))
    document.ahead = marks
    if old == new or ls.document(document.uri) is not document or ls.is_shut_down:
        return
    ls.note_change(document)
    ls.publish_diagnostics(unless=lambda: False)
    if ls.client_can("workspace.code_lens.refresh_support"):
        ls.workspace_code_lens_refresh(None)
