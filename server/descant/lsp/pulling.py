"""Writes a project's changes into the text that an editor holds."""

import asyncio
from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from descant.actions.build import project_beside
from descant.actions.read import SongInput
from descant.edit.differences import edits_between
from descant.lsp.buffer_edits import edit_buffer
from descant.lsp.server import SongDocument, SongServer
from descant.source.text import LineIndex
from descant.source.wording import count

if TYPE_CHECKING:
    from descant.actions.pull_in_editor import PulledText


class Settled(NamedTuple):
    # The song as it now is, of which the editor may not have told yet.
    song: SongInput
    message: str
    open_conflicts: int


async def pull_into(
    ls: SongServer, document: SongDocument, pull: Callable[[SongInput, Path], "PulledText"]
) -> Settled:
    """Run a pull, and make its edits as one undo step. Raises DescantError."""
    song, text = document.to_build(), document.text
    pulled = await asyncio.to_thread(pull, song, project_beside(song.path))
    if edits := edits_between(LineIndex(text), pulled.text):
        await edit_buffer(ls, document, text, edits, "Pull from the project")
    remarks, left = list(pulled.remarks), pulled.open_conflicts
    if left:
        remarks.append(
            f"{count(left, 'conflict')} {'is' if left == 1 else 'are'} left, "
            f"{'with' if left == 1 else 'each with'} quick fixes at its place."
        )
    assert song.source
    now = song._replace(source=song.source.with_text(pulled.text))
    return Settled(now, " ".join(remarks), left)
