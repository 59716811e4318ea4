"""Runs a command's slow part beside the typing, with progress and a way to cancel."""

import asyncio
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import TypeVar
from uuid import uuid4

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from descant.actions.requests import Listener
from descant.lsp.files.calls import Call

T = TypeVar("T")


class Cancelled(Exception):
    """The user gave the work up before it had written anything."""


class Work(Listener):
    """Passes on how far an action has come, and ends it once `stop` is set."""

    def __init__(self, report: Callable[[int], object]) -> None:
        self.stop = threading.Event()
        self.remarks: list[str] = []
        self._report, self._percent = report, 0

    def unless_cancelled(self) -> None:
        if self.stop.is_set():
            raise Cancelled

    about_to_export = unless_cancelled

    def progress(self, done: float) -> None:
        self.unless_cancelled()
        if (percent := min(int(100 * done), 100)) > self._percent:
            self._percent = percent
            self._report(percent)

    def notice(self, sentence: str) -> None:
        self.remarks.append(sentence)


async def in_background(
    call: Call, title: str, action: Callable[[Work], T], *, cancellable: bool = True
) -> T:
    """Run an action in a thread. Raises Cancelled if the user cancels while it still can be."""
    progress, loop = call.ls.work_done_progress, asyncio.get_running_loop()
    token = await _token_for(call)

    def report(percent: int) -> None:
        if token and token in progress.tokens:
            progress.report(token, types.WorkDoneProgressReport(percentage=percent))

    work = Work(lambda percent: loop.call_soon_threadsafe(report, percent))
    if token:
        progress.begin(token, types.WorkDoneProgressBegin(title, cancellable=cancellable))
        progress.tokens[token].add_done_callback(lambda _: work.stop.set())
    try:
        return await asyncio.to_thread(action, work)
    finally:
        # The request itself may be cancelled, or the server leaving, which waits for the thread.
        work.stop.set()
        if token:
            progress.end(token, types.WorkDoneProgressEnd())


async def _token_for(call: Call) -> str | None:
    """The editor's own token, or else a new one if it can show progress."""
    token: str | None = call.options.get("progress")
    if token is None and call.ls.client_can("window.work_done_progress"):
        with suppress(JsonRpcException):
            await call.ls.work_done_progress.create_async(made := str(uuid4()))
            return made
    return token
