"""Makes a song's sound in a thread, for this machine's loudspeaker or for a page."""

import asyncio
import base64
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TypeVar

from descant.actions.requests import Listener

if TYPE_CHECKING:
    from descant.live.parts import Part

T = TypeVar("T")
SoundReply = dict[str, Any]


class _Stopped(Exception):
    """The user stopped the sound, or asked for another."""


class _UntilStopped(Listener):
    """Ends the work at its next report once `stop` is set."""

    def __init__(
        self, stop: threading.Event, tell: Callable[[str], object] = lambda _: None
    ) -> None:
        self._stop, self._tell = stop, tell

    def progress(self, done: float) -> None:
        if self._stop.is_set():
            raise _Stopped

    def playing(self, seconds: float, total: float) -> None:
        self.progress(seconds / total)

    def notice(self, sentence: str) -> None:
        self._tell(sentence)


class Player:
    """Plays one thing at a time."""

    def __init__(self) -> None:
        self._stop = threading.Event()
        self._pieces: Iterator[SoundReply] | None = None

    def stop(self) -> None:
        self._stop.set()
        self._pieces = None

    def _start(self) -> threading.Event:
        self.stop()
        self._stop = threading.Event()
        return self._stop

    def cue(self, part: "Part") -> None:
        """Make a part the one whose pieces are given."""
        self._pieces = _pieces(part, _UntilStopped(self._start()))

    async def next_piece(self) -> SoundReply:
        """Make the next piece only now, so a long song starts at once. Raises DescantError."""
        # Taken out while a thread works on it, so that no other request can.
        pieces, self._pieces, stop = self._pieces, None, self._stop
        if pieces is None:
            return last_piece()
        try:
            piece = await _in_thread(lambda: next(pieces, last_piece()), stop)
        except _Stopped:
            return last_piece()
        if not stop.is_set():
            self._pieces = pieces
        return piece

    async def play_aloud(self, part: "Part", tell: Callable[[str], None]) -> None:
        """Play on this machine until the sound ends or is stopped. Raises DescantError."""
        stop, loop = self._start(), asyncio.get_running_loop()
        listener = _UntilStopped(stop, lambda notice: loop.call_soon_threadsafe(tell, notice))
        with suppress(_Stopped):
            await _in_thread(lambda: _play(part, listener), stop)


def last_piece(notice: str = "") -> SoundReply:
    return {"pcm": "", "rate": 0, "start": 0, "done": True, "notice": notice}


async def _in_thread(work: Callable[[], T], stop: threading.Event) -> T:
    try:
        return await asyncio.to_thread(work)
    except asyncio.CancelledError:
        # By the editor; or the server is leaving, and would wait for the thread.
        stop.set()
        raise


def _play(part: "Part", listener: Listener) -> None:
    from descant.actions.preview.play import play

    play(part.preview, part.excerpt, part.options, listener)


def _pieces(part: "Part", listener: Listener) -> Iterator[SoundReply]:
    from descant.actions.preview.play import pieces

    preview, excerpt, options, is_looped = part
    for piece in pieces(preview, excerpt, options, listener, is_looped=is_looped):
        yield {
            "pcm": base64.b64encode(piece.pcm).decode(),
            "rate": piece.rate,
            "start": piece.start,
            "done": not piece.pcm,
            "notice": " ".join(piece.notices),
        }
