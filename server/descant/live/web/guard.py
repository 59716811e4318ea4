"""Keeps out whoever was not given the page's address: other users, and other sites' pages."""

import secrets
from collections.abc import Collection

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_NOTHING_ALLOWED = "default-src 'none'; frame-ancestors 'none'"
_ON_EVERY_ANSWER = {
    # The address holds the token.
    "Referrer-Policy": "no-referrer",
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Content-Security-Policy": _NOTHING_ALLOWED,
}


def guarded(app: ASGIApp, token: str, hosts: Collection[str]) -> ASGIApp:
    """An app that gets only the requests for one of `hosts` whose path starts with the token."""

    async def guard(scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _ON_EVERY_ANSWER.items():
                    headers.setdefault(name, value)
            await send(message)

        refusal = _refusal(scope, token, hosts)
        answering = PlainTextResponse(refusal, 403) if refusal else app
        await answering(scope, receive, send_with_headers)

    return guard


def _refusal(scope: Scope, token: str, hosts: Collection[str]) -> str | None:
    headers = Headers(scope=scope)
    # Another site can make its own name lead here, and its requests then carry that name.
    host = headers.get("host")
    if host not in hosts:
        return "Descant answers only at the address that it gave."
    if any(origin != f"http://{host}" for origin in headers.getlist("origin")):
        return "Descant answers only its own page."
    sent = scope["raw_path"].removeprefix(b"/").partition(b"/")[0]
    if not secrets.compare_digest(sent, token.encode()):
        return "This is not the preview's whole address, which is new each time that it starts."
    return None
