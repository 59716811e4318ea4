"""One song's page on a loopback port: the page itself, its questions, and a stream of events."""

import asyncio
import errno
import json
import logging
import secrets
import socket
from collections.abc import AsyncIterator, Iterator, Mapping
from contextlib import contextmanager
from html import escape
from typing import Any

import uvicorn
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response, StreamingResponse
from starlette.routing import Route, Router

from descant.host.installed import data_text
from descant.live.session import LiveSession
from descant.live.song import LiveSong
from descant.live.web.guard import guarded
from descant.pictures.page import live_script, page_style
from descant.source.diagnostics import DescantError

MAX_REQUEST_BYTES = 4 * 2**20
_LOOPBACK = "127.0.0.1"
_MOST_TABS = 32
_CLOSING_SECONDS = 2
_log = logging.getLogger(__name__)


class _Listener:
    """The events that one stream has yet to send. Only the latest of each kind matters."""

    def __init__(self) -> None:
        self.waiting: dict[str, Mapping[str, Any]] = {}
        self.woken = asyncio.Event()


class _Guest(uvicorn.Server):
    """A server in a program that deals with Ctrl+C itself."""

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield


class PageServer:
    """Holds its port from the moment that it is made, and answers while `serve` runs."""

    def __init__(self, song: LiveSong, title: str, port: int = 0) -> None:
        """With no `port`, the system picks a free one."""
        self._song, self._title = song, title
        self._socket = _listen_on(port)
        self._port = self._socket.getsockname()[1]
        self._token = secrets.token_urlsafe(24)
        self.url = f"http://{_LOOPBACK}:{self._port}/{self._token}/"
        # A session for each tab, so that one tab's sound is not another's. The latest is last.
        self._sessions: dict[str, LiveSession] = {}
        self._listeners: set[_Listener] = set()
        self._is_closing = False

    def announce(self, kind: str, **details: object) -> None:
        """Send an event to every open page."""
        for listener in self._listeners:
            listener.waiting.pop(kind, None)
            listener.waiting[kind] = {"kind": kind, **details}
            listener.woken.set()

    async def serve(self) -> None:
        """Answer until cancelled."""
        routes = [
            Route(f"/{self._token}/", self._page),
            Route(f"/{self._token}/events", self._events),
            Route(f"/{self._token}/ask", self._ask, methods=["POST"]),
        ]
        # A browser leaves the usual port out.
        port = "" if self._port == 80 else f":{self._port}"
        config = uvicorn.Config(
            guarded(Router(routes), self._token, [_LOOPBACK + port, f"localhost{port}"]),
            lifespan="off",
            ws="none",
            proxy_headers=False,
            server_header=False,
            # Its log would hold the token, and on standard output would break an editor's protocol.
            log_config=None,
            log_level="critical",
            access_log=False,
            timeout_graceful_shutdown=_CLOSING_SECONDS,
        )
        server = _Guest(config)
        try:
            await server.serve([self._socket])
        finally:
            self._is_closing = True
            for listener in self._listeners:
                listener.woken.set()
            if server.started:
                await server.shutdown()
            self._socket.close()

    async def _page(self, request: Request) -> Response:
        nonce = secrets.token_urlsafe(16)
        policy = (
            f"default-src 'none'; script-src 'nonce-{nonce}'; style-src 'nonce-{nonce}'; "
            "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
        )
        page = f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(self._title)}</title>
<style nonce="{nonce}">{page_style()}</style>
</head>
<body>
<div id="live"></div>
<script nonce="{nonce}">{live_script()}</script>
<script nonce="{nonce}" type="module">{data_text("live/web/host.js")}</script>
</body>
</html>
"""
        # A file's name need not be valid text.
        body = page.encode(errors="replace")
        return HTMLResponse(body, headers={"Content-Security-Policy": policy})

    async def _events(self, request: Request) -> Response:
        return StreamingResponse(self._event_lines(), media_type="text/event-stream")

    async def _event_lines(self) -> AsyncIterator[str]:
        listener = _Listener()
        self._listeners.add(listener)
        try:
            yield "retry: 1000\n\n"
            while not self._is_closing:
                await listener.woken.wait()
                listener.woken.clear()
                events, listener.waiting = listener.waiting.values(), {}
                yield "".join(f"data: {json.dumps(event)}\n\n" for event in events)
        finally:
            self._listeners.discard(listener)

    async def _ask(self, request: Request) -> Response:
        body = bytearray()
        async for piece in request.stream():
            body += piece
            if len(body) > MAX_REQUEST_BYTES:
                limit = f"A request may hold at most {MAX_REQUEST_BYTES // 2**20} MB."
                return _json({"error": limit}, 413)
        try:
            sent = json.loads(body)
        except (ValueError, RecursionError):
            sent = None
        match sent:
            case {"method": str(method), "params": dict(params)}:
                session = self._session_of(str(sent.get("tab"))[:64])
            case _:
                return _json({"error": "A request is JSON, with a method and its params."}, 400)
        try:
            return _json(await session.answer(method, params))
        except Exception:
            _log.exception("A fault in Descant")
            return _json({"error": "That failed through a fault in Descant."}, 500)

    def _session_of(self, tab: str) -> LiveSession:
        known = self._sessions.pop(tab, None)
        self._sessions[tab] = known or LiveSession(self._song)
        if len(self._sessions) > _MOST_TABS:
            del self._sessions[next(iter(self._sessions))]
        return self._sessions[tab]


def _listen_on(port: int) -> socket.socket:
    try:
        return socket.create_server((_LOOPBACK, port))
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise DescantError(f"port {port} is in use by another program") from error
        raise DescantError(f"can't listen on port {port}: {error.strerror}") from error


def _json(answer: Mapping[str, Any], status: int = 200) -> Response:
    # As ASCII, which can hold even half of a character that a request brought.
    return Response(json.dumps(answer), status, media_type="application/json")
