"""Plays a song on this machine, or hands its sound to the editor a piece at a time."""

import asyncio
import base64
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TypeVar

from lsprotocol import types

from descant.lsp.server import SongServer
from descant.lsp.song_parts import chosen, field
from descant.source.diagnostics import DescantError
from descant.source.wording import sentence

if TYPE_CHECKING:
    from descant.actions.preview.excerpt import Excerpt, Preview

PLAY = "descant.play"
STOP = "descant.stop"
AUDIO = "descant/audio"
MORE_AUDIO = "descant/moreAudio"
LENS_COMMANDS: dict[str | None, str] = {"play": PLAY, "play section": PLAY, "stop": STOP}

T = TypeVar("T")
Piece = dict[str, Any]
# Is called often during the work, and raises to end it.
_Checkpoint = Callable[[float], None]


class _Stopped(Exception):
    pass


class Player:
    """Plays one thing at a time."""

    def __init__(self) -> None:
        self._stop = threading.Event()
        self._pieces: Iterator[Piece] | None = None
        self._told: set[str] = set()

    def stop(self) -> None:
        self._stop.set()
        self._pieces = None

    def _start(self) -> threading.Event:
        self.stop()
        self._stop = threading.Event()
        return self._stop

    async def first_piece(self, ls: SongServer, uri: object, part: object) -> Piece:
        stop = self._start()
        try:
            self._pieces = _pieces(*chosen(ls, uri, part), _checkpoint(stop))
        except DescantError as problem:
            return _last_piece(sentence(str(problem)))
        return await self.next_piece()

    async def next_piece(self) -> Piece:
        """The sound is made only as it is asked for, so a long song starts as soon as a short."""
        # Taken out while a thread works on it, so that no other request can.
        pieces, self._pieces, stop = self._pieces, None, self._stop
        if pieces is None:
            return _last_piece()
        try:
            piece = await _in_thread(lambda: next(pieces, _last_piece()), stop)
        except _Stopped:
            return _last_piece()
        except DescantError as problem:
            return _last_piece(sentence(str(problem)))
        if not stop.is_set():
            self._pieces = pieces
        return piece

    async def play(self, ls: SongServer, uri: object, part: object) -> dict[str, Any]:
        """Answers when the sound has ended."""
        stop = self._start()
        loop, beats = asyncio.get_running_loop(), None

        def tell(notice: str) -> None:
            # That a better singer could be installed is worth saying only once.
            if notice not in self._told:
                self._told.add(notice)
                loop.call_soon_threadsafe(ls.tell, notice)

        try:
            preview, excerpt = chosen(ls, uri, part)
            beats = [float(excerpt.start), float(excerpt.end)]
            with suppress(_Stopped):
                await _in_thread(lambda: _play(preview, excerpt, _checkpoint(stop), tell), stop)
        except DescantError as problem:
            message = sentence(str(problem))
            ls.tell(message, types.MessageType.Error)
            return {"ok": False, "beats": beats, "message": message}
        return {"ok": True, "beats": beats, "message": ""}


def register(server: SongServer) -> None:
    player = Player()

    async def play(ls: SongServer, *arguments: Any) -> dict[str, Any]:
        uri, part, *_ = (*arguments, None, None)
        return await player.play(ls, uri, part)

    def stop(ls: SongServer, *arguments: Any) -> None:
        player.stop()

    async def audio(ls: SongServer, params: Any) -> Piece:
        return await player.first_piece(ls, field(field(params, "textDocument"), "uri"), params)

    async def more_audio(ls: SongServer, params: Any) -> Piece:
        return await player.next_piece()

    server.command(PLAY)(play)
    server.command(STOP)(stop)
    server.feature(AUDIO)(audio)
    server.feature(MORE_AUDIO)(more_audio)


def _checkpoint(stop: threading.Event) -> _Checkpoint:
    def check(_: float) -> None:
        if stop.is_set():
            raise _Stopped

    return check


async def _in_thread(work: Callable[[], T], stop: threading.Event) -> T:
    try:
        return await asyncio.to_thread(work)
    except asyncio.CancelledError:
        # By the editor; or the server is leaving, and would wait for the thread.
        stop.set()
        raise


def _play(
    preview: "Preview", excerpt: "Excerpt", check: _Checkpoint, tell: Callable[[str], None]
) -> None:
    from descant.actions.preview.sound import Mix, MixOptions
    from descant.audio.signals import RATE
    from descant.audio.wav import pcm_of
    from descant.host.loudspeaker import Loudspeaker

    mix = Mix(preview, excerpt, MixOptions())

    def on_time(seconds: float) -> None:
        check(seconds)
        for notice in mix.notices:
            tell(notice)

    with Loudspeaker(RATE) as loudspeaker:
        loudspeaker.play(map(pcm_of, mix.blocks(check)), on_time)


def _pieces(preview: "Preview", excerpt: "Excerpt", check: _Checkpoint) -> Iterator[Piece]:
    from descant.actions.preview.sound import Mix, MixOptions
    from descant.audio.signals import RATE
    from descant.audio.wav import pcm_of

    mix, frames = Mix(preview, excerpt, MixOptions()), 0
    for block in mix.blocks(check):
        yield {
            "pcm": base64.b64encode(pcm_of(block)).decode(),
            "rate": RATE,
            "start": mix.start_seconds + frames / RATE,
            "done": False,
            "notice": " ".join(mix.notices),
        }
        frames += block.shape[1]
    yield _last_piece(" ".join(mix.notices))


def _last_piece(notice: str = "") -> Piece:
    return {"pcm": "", "rate": 0, "start": 0, "done": True, "notice": notice}
