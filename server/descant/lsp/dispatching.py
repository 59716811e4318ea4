"""Hands a message to pygls, which would leave a malformed or untimely request unanswered."""

import json
import logging

from lsprotocol import types
from pygls.exceptions import (
    JsonRpcException,
    JsonRpcInvalidParams,
    JsonRpcInvalidRequest,
    JsonRpcMethodNotFound,
    JsonRpcRequestCancelled,
    JsonRpcServerNotInitialized,
)

from descant.lsp.inbox import Inbox, Message
from descant.lsp.server import SongServer

_log = logging.getLogger(__name__)


def dispatch(server: SongServer, inbox: Inbox, message: Message) -> None:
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
    server.protocol.handle_message(structured)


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
    if method == types.CANCEL_REQUEST and not (
        isinstance(params, dict) and _is_id(params.get("id"))
    ):
        raise JsonRpcInvalidParams
    if is_request and method != types.SHUTDOWN and inbox.cancels(message["id"]):
        raise JsonRpcRequestCancelled
