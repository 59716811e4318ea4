"""The commands that build a song and open its project."""

import asyncio
from pathlib import Path
from typing import Any, NamedTuple

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from descant.actions.build import build, overruling, project_beside, summary_of
from descant.actions.check import SongHasErrors
from descant.actions.export import open_output
from descant.actions.project.project_file import WouldOverwrite
from descant.actions.read import SongInput
from descant.actions.requests import Manner
from descant.lsp.server import SongDocument, SongServer, path_of
from descant.source.diagnostics import DescantError
from descant.source.wording import count, sentence

BUILD = "descant.build"
OPEN = "descant.open"
REPLACE = "Replace and keep a backup"


class _BuildAnswer(NamedTuple):
    message: str
    # None if nothing was built.
    path: Path | None = None
    ok: bool = False
    # Set if the project was left alone because it holds other work.
    refusal: WouldOverwrite | None = None


def register(server: SongServer) -> None:
    server.command(BUILD)(build_command)
    server.command(OPEN)(open_command)


async def build_command(ls: SongServer, *arguments: Any) -> dict[str, Any]:
    return _reported(ls, await _build_or_ask(ls, arguments))


async def open_command(ls: SongServer, *arguments: Any) -> dict[str, Any]:
    outcome = await _build_or_ask(ls, arguments)
    if outcome.path:
        try:
            await asyncio.to_thread(open_output, outcome.path)
        except DescantError as problem:
            outcome = _BuildAnswer(f"{outcome.message} {sentence(str(problem))}", outcome.path)
    return _reported(ls, outcome)


def build_on_save(ls: SongServer, document: SongDocument) -> None:
    """Build without asking anything, and say nothing of errors, which the editor shows already."""
    if document.path is None or not document.snapshot().analysis.ok:
        return
    outcome = _build(document.to_build(), Manner(is_from_editor=True))
    if outcome.ok:
        ls.window_log_message(types.LogMessageParams(types.MessageType.Info, outcome.message))
    else:
        advice = " Run the build command to replace it." if outcome.refusal else ""
        ls.tell(outcome.message + advice, types.MessageType.Warning)


async def _build_or_ask(ls: SongServer, arguments: tuple[Any, ...]) -> _BuildAnswer:
    uri, options, *_ = (*arguments, None, None)
    if not isinstance(uri, str):
        return _BuildAnswer("This command takes the URI of a song as its first argument.")
    path = path_of(uri)
    if path is None:
        return _BuildAnswer("Save the song first: its project is written beside the file.")
    ls.reload_config()
    if opened := ls.document(uri):
        ls.look_for_recordings(opened)

    def attempt(manner: Manner) -> _BuildAnswer:
        if document := ls.document(uri):
            return _build(document.to_build(), manner._replace(is_from_editor=True))
        return _build(SongInput(path, ls.config), manner)

    outcome = attempt(Manner(force=isinstance(options, dict) and options.get("force") is True))
    if outcome.refusal and await _agrees_to_replace(ls, outcome.message):
        return attempt(overruling(outcome.refusal))
    return outcome


async def _agrees_to_replace(ls: SongServer, why: str) -> bool:
    question = types.ShowMessageRequestParams(
        types.MessageType.Warning, why, [types.MessageActionItem(REPLACE)]
    )
    try:
        answer = await ls.window_show_message_request_async(question)
    except JsonRpcException:
        return False
    return answer is not None and answer.title == REPLACE


def _build(given: SongInput, manner: Manner) -> _BuildAnswer:
    song = given.path
    try:
        built = build(given, project_beside(song), manner)
    except SongHasErrors as problem:
        analysis = problem.checked.analysis
        errors = analysis.errors
        line = analysis.index.locate(errors[0].primary.span.start)[0] + 1
        tally = f"{song.name} has {count(len(errors), 'error')}, so nothing was written."
        return _BuildAnswer(f"{tally} Line {line}: {errors[0].message}")
    except WouldOverwrite as problem:
        return _BuildAnswer(sentence(str(problem)), refusal=problem)
    except DescantError as problem:
        return _BuildAnswer(sentence(str(problem)))
    summary = sentence(summary_of(built, shown=lambda path: _seen_from(song.parent, path)))
    return _BuildAnswer(" ".join([summary, *built.remarks]), built.path, ok=True)


def _seen_from(folder: Path, path: Path) -> Path:
    return path.relative_to(folder) if path.is_relative_to(folder) else path


def _reported(ls: SongServer, outcome: _BuildAnswer) -> dict[str, Any]:
    # A user who has just declined to replace a project needs no second message.
    if not outcome.refusal:
        ls.tell(outcome.message, types.MessageType.Info if outcome.ok else types.MessageType.Error)
    path = str(outcome.path) if outcome.path else None
    return {"ok": outcome.ok, "path": path, "message": outcome.message}
