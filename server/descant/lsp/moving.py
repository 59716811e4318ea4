"""Offers to take a song's project along, once the editor has renamed or moved the song."""

import asyncio
from pathlib import Path
from typing import Any

from lsprotocol import types

from descant.actions.build import project_beside
from descant.host import paths
from descant.lsp.commands import chosen_of
from descant.lsp.server import SongServer, field, path_of
from descant.source.diagnostics import DescantError
from descant.source.wording import sentence

MOVE_PROJECT = "descant.moveProject"
TAKE_ALONG = "Take it along"
LEAVE = "Leave it"


def register(server: SongServer) -> None:
    server.command(MOVE_PROJECT)(move_project_command)


async def move_project_command(ls: SongServer, *arguments: Any) -> dict[str, Any]:
    uri, options, *_ = (*arguments, None, None)
    uris = (field(options, "from"), uri)
    old_song, song = (path_of(each) if isinstance(each, str) else None for each in uris)
    try:
        if old_song is None or song is None:
            raise DescantError('this command takes the URI of a song, and its old one as "from"')
        message = await _offer(ls, old_song, song)
    except DescantError as problem:
        message = sentence(str(problem))
        ls.tell(message, types.MessageType.Warning)
        return {"ok": False, "path": None, "message": message}
    if message is None:
        return {"ok": False, "path": None, "message": "Nothing was moved."}
    ls.tell(message)
    return {"ok": True, "path": str(project_beside(song)), "message": message}


async def _offer(ls: SongServer, old_song: Path, song: Path) -> str | None:
    from descant.actions.move_project import left_behind_by, move_project

    left, old, new = left_behind_by(old_song, song), *map(project_beside, (old_song, song))
    if left is None:
        return None
    shown = paths.seen_from(old.parent, paths.real(new.parent) / new.name)
    if left == old:
        question = f"Take the project {old.name} along, as {shown}, with its records and backups?"
        done = f"The project is now {shown}. If it is open in Synthesizer V, open it from there."
    else:
        question = f"Take the history of {old.name}, its records and backups, along to {shown}?"
        done = f"The records and backups are now with {shown}."
    answer = await chosen_of(ls, question, [TAKE_ALONG, LEAVE], types.MessageType.Info)
    if answer is None and left == old:
        raise DescantError(
            f"{old.name} stays where it is, with its tuning. A build of {song.name} makes a new "
            "project"
        )
    if answer != TAKE_ALONG:
        return None
    return " ".join([done, *await asyncio.to_thread(move_project, old_song, song)])
