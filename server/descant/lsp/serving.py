"""The server's loop. It reads ahead, and sends diagnostics once no further edit is waiting."""

import asyncio
import json
import logging
import re
import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import Any, BinaryIO

from lsprotocol import types
from pygls.exceptions import (
    JsonRpcException,
    JsonRpcInvalidParams,
    JsonRpcInvalidRequest,
    JsonRpcMethodNotFound,
    JsonRpcRequestCancelled,
    JsonRpcServerNotInitialized,
)
from pygls.io_ import StdoutWriter
from pygls.protocol import JsonRPCProtocol

from descant.lsp import (
    browser,
    code_actions,
    commands,
    features,
    files,
    lifecycle,
    moving,
    previews,
)
from descant.lsp.ahead import watch_projects
from descant.lsp.extras import offering_extras
from descant.lsp.server import SongServer, field

Message = dict[str, Any]

_LENGTH = re.compile(rb"content-length: *(\d+)", re.IGNORECASE)
_HEADERS_END = b"\r\n\r\n"
_EDITS = ("textDocument/didChange", "textDocument/didClose")
_log = logging.getLogger(__name__)


class Inbox:
    """The client's messages, read ahead of the server so that it can see what is still to come."""

    def __init__(self) -> None:
        self.closed = False
        self._messages: deque[Message] = deque()
        self._unread = bytearray()
        # Held while bytes become messages, so that none is ever out of sight.
        self._lock = threading.Lock()

    def read_from(self, read: Callable[[], bytes], arrived: Callable[[], object]) -> None:
        """Take in messages until the client closes the stream. It runs in a thread of its own."""
        try:
            while data := read():
                self.receive(data)
                arrived()
        finally:
            self.closed = True
            arrived()

    def receive(self, data: bytes) -> None:
        with self._lock:
            self._unread += data
            while (body := self._next_body()) is not None:
                try:
                    message = json.loads(body.decode(errors="replace"))
                except (ValueError, RecursionError):
                    message = None
                if isinstance(message, dict):
                    self._messages.append(message)
                else:
                    _log.warning("Passed over a message that is not a JSON object")

    def _next_body(self) -> bytearray | None:
        headers_end = self._unread.find(_HEADERS_END)
        if headers_end < 0:
            return None
        length = _LENGTH.search(self._unread, 0, headers_end)
        start = headers_end + len(_HEADERS_END)
        end = start + (int(length[1]) if length else 0)
        if len(self._unread) < end:
            return None
        body = self._unread[start:end]
        del self._unread[:end]
        return body

    def take(self) -> Message | None:
        with self._lock:
            return self._messages.popleft() if self._messages else None

    def holds_edits(self) -> bool:
        """Whether an edit is waiting. A message that is still arriving may be one, and counts."""
        with self._lock:
            arriving = _HEADERS_END in self._unread
            return arriving or any(each.get("method") in _EDITS for each in self._messages)

    def cancels(self, request_id: object) -> bool:
        with self._lock:
            return any(
                each.get("method") == "$/cancelRequest" and each.get("params") == {"id": request_id}
                for each in self._messages
            )


def make_server() -> SongServer:
    server = SongServer()
    for part in (lifecycle, features, code_actions, commands, files, moving, previews, browser):
        part.register(server)
    return server


def serve(read: Callable[[], bytes], outgoing: BinaryIO) -> int:
    """Serve until the client leaves. Returns 0 if it shut the server down first, as it should."""
    server = make_server()
    logging.getLogger(JsonRPCProtocol.__module__).addFilter(_is_no_refusal)
    server.protocol.set_writer(StdoutWriter(outgoing))
    with suppress(BrokenPipeError):
        asyncio.run(_listen(server, read))
    return 0 if server.is_shut_down else 1


def _is_no_refusal(record: logging.LogRecord) -> bool:
    """pygls logs a traceback for every error that is answered, but a refusal is no fault."""
    error = record.exc_info[1] if record.exc_info else None
    return getattr(error, "code", None) != types.LSPErrorCodes.RequestFailed


async def _listen(server: SongServer, read: Callable[[], bytes]) -> None:
    inbox, arrived, loop = Inbox(), asyncio.Event(), asyncio.get_running_loop()

    def wake() -> None:
        # The loop may have ended while the reader waited.
        with suppress(RuntimeError):
            loop.call_soon_threadsafe(arrived.set)

    threading.Thread(target=inbox.read_from, args=(read, wake), daemon=True).start()
    server.project_watch = asyncio.create_task(watch_projects(server))
    with offering_extras(server):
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


def dispatch(server: SongServer, inbox: Inbox, message: Message) -> None:
    """Hand a message to pygls, which by itself leaves a malformed or untimely one unanswered."""
    try:
        if "method" in message:
            _call(server, inbox, message)
        else:
            _answer(server, message)
    except BrokenPipeError:
        raise
    except Exception as fault:
        server.log_fault(fault)


def _call(server: SongServer, inbox: Inbox, message: Message) -> None:
    try:
        _admit(server, inbox, message)
        _handle(server, message)
    except JsonRpcException as problem:
        if _is_id(message.get("id")):
            _refuse(server, message["id"], problem)
        else:
            _log.warning("Passed over a message: %s", problem.message)


def _refusal(request_id: int | str, problem: JsonRpcException) -> Message:
    error = {"code": problem.code, "message": problem.message}
    return {"jsonrpc": "2.0", "id": request_id, "error": error}


def _refuse(server: SongServer, request_id: int | str, problem: JsonRpcException) -> None:
    """Answer a request with an error. pygls sends one only for a request that it has handled."""
    body = json.dumps(_refusal(request_id, problem)).encode()
    assert server.protocol.writer
    server.protocol.writer.write(b"Content-Length: %d\r\n\r\n%b" % (len(body), body))


def _answer(server: SongServer, message: Message) -> None:
    """Hand on an answer. One that can't be read counts as a refusal, so that no wait is endless."""
    request_id = message.get("id")
    # The server's own requests have strings for ids. A number is one of the client's.
    if not isinstance(request_id, str):
        _log.warning("Passed over an answer to nothing that was asked")
        return
    try:
        _handle(server, message | {"jsonrpc": "2.0"})
    except JsonRpcException as problem:
        _handle(server, _refusal(request_id, problem))


def _handle(server: SongServer, message: Message) -> None:
    try:
        structured = server.protocol.structure_message(message)
    except JsonRpcException:
        raise JsonRpcInvalidParams from None
    handler = server.direct_handlers.get(message.get("method", ""))
    if handler is None:
        server.protocol.handle_message(structured)
        return
    try:
        handler(server, structured.params)
    except Exception as fault:
        server.report_server_error(fault, None)
        raise


def _is_id(value: object) -> bool:
    return type(value) in (int, str)


def _admit(server: SongServer, inbox: Inbox, message: Message) -> None:
    """Raise the protocol's error for a request or a notification that is not to be handled."""
    method, params, is_request = message["method"], message.get("params"), "id" in message
    is_sound = message.get("jsonrpc") == "2.0" and _is_id(message.get("id", 0))
    if not is_sound or not isinstance(method, str):
        raise JsonRpcInvalidRequest
    if server.is_shut_down:
        raise JsonRpcInvalidRequest("The server has been shut down.")
    if method == types.INITIALIZE and server.is_started:
        raise JsonRpcInvalidRequest("The server has been initialized already.")
    if method != types.INITIALIZE and not server.is_started:
        raise JsonRpcServerNotInitialized
    if method in types.METHOD_TO_TYPES and is_request != bool(types.METHOD_TO_TYPES[method][1]):
        raise JsonRpcMethodNotFound.of(method)
    if method == types.CANCEL_REQUEST and not _is_id(field(params, "id")):
        raise JsonRpcInvalidParams
    if is_request and method != types.SHUTDOWN and inbox.cancels(message["id"]):
        raise JsonRpcRequestCancelled
