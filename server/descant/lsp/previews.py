"""Lets the user hear a song, on this machine or through the editor, and see its piano roll."""

import asyncio
import base64
import threading
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import TYPE_CHECKING, Any, TypeVar

from lsprotocol import types

from descant.actions.requests import Listener, MixOptions
from descant.ide.timeline import beat_at, sounding_texts
from descant.lsp.server import Snapshot, SongServer, field
from descant.score.time import Fraction
from descant.source import limits
from descant.source.diagnostics import DescantError
from descant.source.text import Span
from descant.source.wording import sentence

if TYPE_CHECKING:
    from descant.actions.preview.excerpt import Excerpt, Preview

PLAY = "descant.play"
STOP = "descant.stop"
AUDIO = "descant/audio"
MORE_AUDIO = "descant/moreAudio"
ROLL = "descant/roll"

T = TypeVar("T")
AudioReply = dict[str, Any]
_NARROWEST, _USUAL_WIDTH, _WIDEST = 320, 800, 4_000


class _Stopped(Exception):
    """The user stopped the sound, or asked for another."""


class _UntilStopped(Listener):
    """Ends the work at its next report once `stop` is set."""

    def __init__(self, stop: threading.Event, tell: Callable[[str], None] = lambda _: None) -> None:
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
        self._pieces: Iterator[AudioReply] | None = None
        self._told: set[str] = set()

    def stop(self) -> None:
        self._stop.set()
        self._pieces = None

    def _start(self) -> threading.Event:
        self.stop()
        self._stop = threading.Event()
        return self._stop

    async def first_piece(self, ls: SongServer, uri: object, part: object) -> AudioReply:
        stop = self._start()
        try:
            self._pieces = _pieces(*_chosen(ls, uri, part), _UntilStopped(stop))
        except DescantError as problem:
            return _last_piece(sentence(str(problem)))
        return await self.next_piece()

    async def next_piece(self) -> AudioReply:
        """Make the next piece of sound. None is made ahead, so a long song starts at once."""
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
        """Play on this machine, and answer when the sound has ended."""
        stop = self._start()
        loop, beats = asyncio.get_running_loop(), None

        def tell(notice: str) -> None:
            # That a better singer could be installed is worth saying only once.
            if notice not in self._told:
                self._told.add(notice)
                loop.call_soon_threadsafe(ls.tell, notice)

        try:
            preview, excerpt = _chosen(ls, uri, part)
            beats = [float(excerpt.start), float(excerpt.end)]
            with suppress(_Stopped):
                await _in_thread(lambda: _play(preview, excerpt, _UntilStopped(stop, tell)), stop)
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

    async def audio(ls: SongServer, params: Any) -> AudioReply:
        return await player.first_piece(ls, field(field(params, "textDocument"), "uri"), params)

    async def more_audio(ls: SongServer, params: Any) -> AudioReply:
        return await player.next_piece()

    server.command(PLAY)(play)
    server.command(STOP)(stop)
    server.feature(AUDIO)(audio)
    server.feature(MORE_AUDIO)(more_audio)
    server.feature(ROLL)(on_roll)


async def _in_thread(work: Callable[[], T], stop: threading.Event) -> T:
    try:
        return await asyncio.to_thread(work)
    except asyncio.CancelledError:
        # By the editor; or the server is leaving, and would wait for the thread.
        stop.set()
        raise


def _play(preview: "Preview", excerpt: "Excerpt", listener: Listener) -> None:
    from descant.actions.preview.play import play

    play(preview, excerpt, MixOptions(), listener)


def _pieces(preview: "Preview", excerpt: "Excerpt", listener: Listener) -> Iterator[AudioReply]:
    from descant.actions.preview.play import pieces

    for piece in pieces(preview, excerpt, listener):
        yield {
            "pcm": base64.b64encode(piece.pcm).decode(),
            "rate": piece.rate,
            "start": piece.start,
            "done": not piece.pcm,
            "notice": " ".join(piece.notices),
        }


def _last_piece(notice: str = "") -> AudioReply:
    return {"pcm": "", "rate": 0, "start": 0, "done": True, "notice": notice}


def _chosen(ls: SongServer, uri: object, part: object) -> tuple["Preview", "Excerpt"]:
    """The song that a request asks to hear, and the part of it.

    `{position}` is from a place in the text, `{section}` the section that holds a place, and
    `{beat}` from a beat. With none of them, it is the whole song.
    """
    from descant.actions.preview.excerpt import excerpt_of, preview_of, select

    document = ls.document(uri) if isinstance(uri, str) else None
    if document is None:
        raise DescantError("send the URI of a song that is open")
    ls.look_for_recordings(document)
    doc = document.snapshot()
    preview = preview_of(doc.checked)
    if (place := field(part, "section")) is not None:
        playings = doc.analysis.section_at(_offset(doc, place)).playings
        if not playings:
            raise DescantError("there is nothing to play in this section")
        return preview, excerpt_of(doc.analysis.score, playings[0])
    if (place := field(part, "position")) is not None:
        return preview, select(preview.score, from_beat=beat_at(doc.analysis, _offset(doc, place)))
    beat = field(part, "beat") or 0
    if type(beat) not in (int, float) or not 0 <= beat <= 64 * limits.MAX_BARS:
        raise DescantError("a beat is a number, counted from 0")
    return preview, select(preview.score, from_beat=Fraction(beat).limit_denominator(10_000))


def _offset(doc: Snapshot, place: object) -> int:
    line, character = field(place, "line"), field(place, "character")
    if not all(type(each) is int and 0 <= each < 2**31 for each in (line, character)):
        raise DescantError("a position has a line and a character, both counted from 0")
    return doc.positions.offset(types.Position(line, character))


async def on_roll(ls: SongServer, params: Any) -> dict[str, Any]:
    uri, width = field(field(params, "textDocument"), "uri"), field(params, "width")
    doc = ls.snapshot(uri) if isinstance(uri, str) else None
    width = min(max(width, _NARROWEST), _WIDEST) if type(width) is int else _USUAL_WIDTH
    try:
        if doc is None:
            raise DescantError("there is no song to draw")
        # In a thread, so that a long song's picture does not hold up the next keystroke.
        return await asyncio.to_thread(_roll, doc, width, field(params, "dark") is True)
    except DescantError as problem:
        return {"svg": None, "rows": [], "places": [], "notice": sentence(str(problem))}


def _roll(doc: Snapshot, width: int, dark: bool) -> dict[str, Any]:
    """The picture for an editor's panel, with the place in the text of everything in it."""
    from descant.actions.preview.picture import draw_for_panel

    # A song is broken for most of the time that it is being typed, so it is drawn all the same.
    score = doc.analysis.score
    picture, svg = draw_for_panel(score, doc.analysis.index.text, width, dark=dark)
    clock = doc.analysis.clock
    places = [
        {
            "range": _range(doc, span),
            "beat": float(beat),
            "seconds": round(clock.seconds(beat), 3),
        }
        | ({} if note is None else {"note": note})
        for span, beat, note in sounding_texts(score, picture.notes)
    ]
    return {
        "svg": svg,
        "rows": [row._asdict() for row in picture.rows],
        "places": places,
        "notice": "" if doc.analysis.ok else "The song has errors, so some of it may be missing.",
    }


def _range(doc: Snapshot, span: Span) -> dict[str, dict[str, int]]:
    ends = {"start": doc.positions.locate(span.start), "end": doc.positions.locate(span.end)}
    return {end: {"line": line, "character": column} for end, (line, column) in ends.items()}
