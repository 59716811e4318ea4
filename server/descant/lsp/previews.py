"""Lets the user hear a song, on this machine or through the editor, and see its piano roll."""

import asyncio
from typing import TYPE_CHECKING, Any

from lsprotocol import types

from descant.ide.timeline import sounding_texts
from descant.live.params import width_in
from descant.live.player import Player, SoundReply, last_piece
from descant.lsp import live
from descant.lsp.editor_terms import in_editor_terms
from descant.lsp.live import EditorSong, range_of, sent_fields, sent_uri
from descant.lsp.server import Snapshot, SongServer, field
from descant.source.diagnostics import DescantError
from descant.source.wording import sentence

if TYPE_CHECKING:
    from descant.live.parts import Part

PLAY = "descant.play"
STOP = "descant.stop"
AUDIO = "descant/audio"
MORE_AUDIO = "descant/moreAudio"
ROLL = "descant/roll"


class MachinePlayer(Player):
    """An editor's player, which also answers the command that plays on this machine."""

    def __init__(self) -> None:
        super().__init__()
        self._told: set[str] = set()

    async def next_piece(self) -> SoundReply:
        piece = await super().next_piece()
        return piece | {"notice": in_editor_terms(piece["notice"])}

    async def play(
        self, ls: SongServer, uri: object, wanted: object, options: object = None
    ) -> dict[str, Any]:
        """Play to the end. A client that `canPlay` is not shown that there is no device."""
        from descant.actions.preview.play import NoAudioDevice

        def tell(notice: str) -> None:
            # That a better singer could be installed is worth saying only once.
            if notice not in self._told:
                self._told.add(notice)
                ls.tell(notice)

        self.stop()
        beats = None
        try:
            part = _part(ls, uri, wanted)
            beats = [float(part.excerpt.start), float(part.excerpt.end)]
            await self.play_aloud(part, tell)
        except DescantError as problem:
            message, has_no_device = sentence(str(problem)), isinstance(problem, NoAudioDevice)
            if not (has_no_device and field(options, "canPlay") is True):
                ls.tell(message, types.MessageType.Error)
            failure = {"ok": False, "beats": beats, "message": message}
            return failure | ({"noDevice": True} if has_no_device else {})
        return {"ok": True, "beats": beats, "message": ""}


def register(server: SongServer) -> None:
    player = MachinePlayer()

    async def play(ls: SongServer, *arguments: Any) -> dict[str, Any]:
        uri, part, options, *_ = (*arguments, None, None, None)
        ls.end_with_request()
        return await player.play(ls, uri, part, options)

    def stop(ls: SongServer, *arguments: Any) -> None:
        player.stop()

    async def audio(ls: SongServer, params: Any) -> SoundReply:
        player.stop()
        try:
            player.cue(_part(ls, sent_uri(params), params))
        except DescantError as problem:
            return last_piece(sentence(str(problem)))
        return await more_audio(ls, params)

    async def more_audio(ls: SongServer, params: Any) -> SoundReply:
        try:
            return await player.next_piece()
        except DescantError as problem:
            return last_piece(sentence(str(problem)))

    server.command(PLAY)(play)
    server.command(STOP)(stop)
    server.feature(AUDIO)(audio)
    server.feature(MORE_AUDIO)(more_audio)
    server.feature(ROLL)(on_roll)
    live.register(server, player)


def _part(ls: SongServer, uri: object, wanted: object) -> "Part":
    from descant.live.parts import part_of

    song = EditorSong(ls, uri)
    song.look_for_recordings()
    return part_of(song, sent_fields(wanted))


async def on_roll(ls: SongServer, params: Any) -> dict[str, Any]:
    uri, width = sent_uri(params), width_in(sent_fields(params))
    try:
        doc = EditorSong(ls, uri).snapshot()
        if not doc.is_read:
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
            "range": range_of(doc, span),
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
