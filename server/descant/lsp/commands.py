"""The commands that build a song, open its project, pull from that and settle conflicts."""

import asyncio
from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from descant.actions.build import build, overruling, project_beside, summary_of
from descant.actions.export import open_output
from descant.actions.project.project_file import InConflict, WouldOverwrite
from descant.actions.read import SongInput
from descant.actions.requests import Manner
from descant.lsp.editor_terms import explanation_of, in_editor_terms
from descant.lsp.pulling import pull_into
from descant.lsp.server import SongDocument, SongServer, field, path_of
from descant.source.diagnostics import DescantError
from descant.source.wording import sentence

BUILD = "descant.build"
OPEN = "descant.open"
PULL = "descant.pull"
SETTLE = "descant.settleConflict"
REPLACE = "Replace and keep a backup"
PULL_FIRST = "Pull the project's version"


class _Answer(NamedTuple):
    message: str
    # None if nothing was built.
    path: Path | None = None
    ok: bool = False
    # Set if the project was left alone because it holds other work.
    refusal: WouldOverwrite | None = None


def register(server: SongServer) -> None:
    server.command(BUILD)(build_command)
    server.command(OPEN)(open_command)
    server.command(PULL)(pull_command)
    server.command(SETTLE)(settle_command)


async def build_command(ls: SongServer, *arguments: Any) -> dict[str, Any]:
    return _reported(ls, await _build_or_ask(ls, arguments))


async def open_command(ls: SongServer, *arguments: Any) -> dict[str, Any]:
    outcome = await _build_or_ask(ls, arguments)
    if outcome.path:
        try:
            await asyncio.to_thread(open_output, outcome.path)
        except DescantError as problem:
            outcome = _Answer(f"{outcome.message} {sentence(str(problem))}", outcome.path)
    return _reported(ls, outcome)


async def pull_command(ls: SongServer, *arguments: Any) -> dict[str, Any]:
    from descant.actions.pull_in_editor import pull_text

    uri, *_ = (*arguments, None)
    ls.end_with_request()
    try:
        pulled = await pull_into(ls, _open_song(ls, uri), pull_text)
    except DescantError as problem:
        return _reported(ls, _failure(problem))
    return _reported(ls, _Answer(pulled.message, project_beside(pulled.song.path), ok=True))


async def settle_command(ls: SongServer, *arguments: Any) -> dict[str, Any]:
    from descant.actions.pull_in_editor import settle_conflict

    uri, choice, *_ = (*arguments, None, None)
    conflict, side = field(choice, "conflict"), field(choice, "take")
    if not isinstance(conflict, str) or side not in ("text", "project"):
        return _reported(ls, _Answer("This command is for the quick fixes of a conflict."))
    settle = partial(settle_conflict, conflict=conflict, side=side)
    try:
        settled = await pull_into(ls, _open_song(ls, uri), settle)
    except DescantError as problem:
        return _reported(ls, _failure(problem))
    if side == "text" and not settled.open_conflicts:
        built = _build(settled.song, Manner(is_from_editor=True))
        return _reported(ls, built._replace(refusal=None))
    return _reported(ls, _Answer(settled.message, project_beside(settled.song.path), ok=True))


def _open_song(ls: SongServer, uri: object) -> SongDocument:
    document = ls.document(uri) if isinstance(uri, str) else None
    if document is None:
        raise DescantError("this command takes the URI of an open song as its first argument")
    if document.path is None:
        raise DescantError("save the song first: its project is the one beside the file")
    ls.reload_config()
    return document


def build_on_save(ls: SongServer, document: SongDocument) -> None:
    """Build without asking anything, and say nothing of errors, which the editor shows already."""
    if document.path is None or not document.snapshot().analysis.ok:
        return
    outcome = _build(document.to_build(), Manner(is_from_editor=True))
    if outcome.ok:
        ls.window_log_message(types.LogMessageParams(types.MessageType.Info, outcome.message))
    else:
        advice = " Run the build command to settle that." if outcome.refusal else ""
        ls.tell(outcome.message + advice, types.MessageType.Warning)


async def _build_or_ask(ls: SongServer, arguments: tuple[Any, ...]) -> _Answer:
    uri, options, *_ = (*arguments, None, None)
    if not isinstance(uri, str):
        return _Answer("This command takes the URI of a song as its first argument.")
    path = path_of(uri)
    if path is None:
        return _Answer("Save the song first: its project is written beside the file.")
    ls.reload_config()
    if opened := ls.document(uri):
        ls.look_for_recordings(opened)

    def attempt(manner: Manner) -> _Answer:
        if document := ls.document(uri):
            return _build(document.to_build(), manner._replace(is_from_editor=True))
        return _build(SongInput(path, ls.config), manner)

    outcome = attempt(Manner(force=isinstance(options, dict) and options.get("force") is True))
    refusal = outcome.refusal
    if refusal is None:
        return outcome
    can_pull = isinstance(refusal, InConflict) and refusal.can_pull and opened is not None
    ways = [PULL_FIRST] if can_pull and ls.client_can("workspace.apply_edit") else []
    chosen = await chosen_of(ls, outcome.message, [*ways, REPLACE], types.MessageType.Warning)
    if chosen == PULL_FIRST and opened:
        return await _pull_and_build(ls, opened)
    return attempt(overruling(refusal)) if chosen == REPLACE else outcome


async def _pull_and_build(ls: SongServer, document: SongDocument) -> _Answer:
    from descant.actions.pull_in_editor import pull_text

    try:
        pulled = await pull_into(ls, document, partial(pull_text, with_conflicts=True))
    except DescantError as problem:
        return _failure(problem)
    built = _build(pulled.song, Manner(is_from_editor=True))
    return built._replace(message=f"{pulled.message} {built.message}", refusal=None)


async def chosen_of(
    ls: SongServer, question: str, answers: Sequence[str], kind: types.MessageType
) -> str | None:
    """The answer that the user picks, or None if the question is dismissed."""
    buttons = [*map(types.MessageActionItem, answers)]
    try:
        answer = await ls.window_show_message_request_async(
            types.ShowMessageRequestParams(kind, question, buttons)
        )
    except JsonRpcException:
        return None
    return answer.title if answer else None


def _build(given: SongInput, manner: Manner) -> _Answer:
    song = given.path
    try:
        built = build(given, project_beside(song), manner)
    except DescantError as problem:
        return _failure(problem)
    summary = sentence(summary_of(built, shown=lambda path: _seen_from(song.parent, path)))
    remarks = map(in_editor_terms, built.remarks)
    return _Answer(" ".join([summary, *remarks]), built.path, ok=True)


def _failure(problem: DescantError) -> _Answer:
    refusal = problem if isinstance(problem, WouldOverwrite) else None
    return _Answer(explanation_of(problem), refusal=refusal)


def _seen_from(folder: Path, path: Path) -> Path:
    return path.relative_to(folder) if path.is_relative_to(folder) else path


def _reported(ls: SongServer, outcome: _Answer) -> dict[str, Any]:
    # A user who has just declined to replace a project needs no second message.
    if not outcome.refusal:
        ls.tell(outcome.message, types.MessageType.Info if outcome.ok else types.MessageType.Error)
    path = str(outcome.path) if outcome.path else None
    return {"ok": outcome.ok, "path": path, "message": outcome.message}
