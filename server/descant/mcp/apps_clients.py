"""Tells whether a request comes from a client that has declared MCP Apps.

Since protocol 2026-07-28 every request says so. Before that only `initialize` does, which a server
that is stateless over HTTP forgets. Such a client is therefore given a session ID that says it, and
sends that back with each request. Other clients get no ID.
"""

import json
import uuid
from typing import Any

from mcp.server.apps import APP_MIME_TYPE, EXTENSION_ID, client_supports_apps
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_SESSION_HEADER = "mcp-session-id"
_MARK = "apps-"


def has_apps(context: Any) -> bool:
    session = context.request.headers.get(_SESSION_HEADER, "") if context.request else ""
    return client_supports_apps(context) or session.startswith(_MARK)


def marking_apps_clients(app: ASGIApp) -> ASGIApp:
    """The same web application, which adds the session ID to its answer to `initialize`."""

    async def marking(scope: Scope, receive: Receive, send: Send) -> None:
        body = bytearray()

        async def overhear() -> Message:
            message = await receive()
            body.extend(message.get("body", b""))
            return message

        async def mark(message: Message) -> None:
            if message.get("status") == 200 and _declares_apps(body):
                header = _SESSION_HEADER.encode(), f"{_MARK}{uuid.uuid4()}".encode()
                message = {**message, "headers": [*message["headers"], header]}
            await send(message)

        await app(scope, overhear, mark)

    return marking


def _declares_apps(body: bytearray) -> bool:
    try:
        request = json.loads(body)
        kinds = request["params"]["capabilities"]["extensions"][EXTENSION_ID]["mimeTypes"]
        return request["method"] == "initialize" and APP_MIME_TYPE in kinds
    except (ValueError, LookupError, TypeError):
        return False
