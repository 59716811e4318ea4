"""Reads the client's messages ahead of the server, so that it can see what is still to come."""

import json
import logging
import re
import threading
from collections import deque
from collections.abc import Callable
from typing import Any

Message = dict[str, Any]

_LENGTH = re.compile(rb"content-length: *(\d+)", re.IGNORECASE)
_HEADERS_END = b"\r\n\r\n"
_EDITS = ("textDocument/didChange", "textDocument/didClose")
_log = logging.getLogger(__name__)


class Inbox:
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
