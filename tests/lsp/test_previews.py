import asyncio
import base64
import io
import threading
from functools import partial

import numpy as np
import pytest
from lsprotocol import types

from descant.actions.preview import play as playing
from descant.actions.preview import speech
from descant.host import loudspeaker
from descant.ide.timeline import beat_at
from descant.lsp import previews
from descant.lsp.server import SongServer
from descant.lsp.serving import Inbox, dispatch, make_server
from support.ide import view

SONG = """\
tempo: 120
[朝]
chords: C | G |
lead: C4 D4 E4 r | r:4 |
lyrics: あ さ だ
[サビ]
lead: ... G4 | C5:3 r |
[また] like 朝
lyrics: よ る だ
"""
in_session = pytest.mark.asyncio(loop_scope="session")


@pytest.mark.parametrize(
    ("before", "beat"),
    [
        ("tempo", 0),
        ("G |", 4),
        ("D4", 1),
        (" r | r", 2),
        ("さ", 1),
        ("lead: ...", 7),
        ("[また", 12),
        ("る", 13),
    ],
)
def test_the_beat_at_the_cursor(before, beat):
    assert beat_at(view(SONG), SONG.index(before)) == beat


async def ask(editor, method, **params):
    params = {"textDocument": {"uri": editor.uri}, **params}
    return await asyncio.wait_for(editor.client.protocol.send_request_async(method, params), 60)


@in_session
async def test_the_roll_gives_each_sounding_its_place(editor):
    await editor.open(SONG)
    roll = await ask(editor, "descant/roll", width=600, dark=True)
    assert roll.svg.startswith('<svg xmlns="http://www.w3.org/2000/svg" width="600"')
    assert 'class="lyric" fill="#12141c">る</text>' in roll.svg
    second = [each for each in roll.places if getattr(each, "note", None) in (1, 6)]
    # This client counts in UTF-8.
    assert [(p.range.start.line, p.range.start.character, p.seconds) for p in second] == [
        *((3, 9, 0.5), (4, 12, 0.5)),
        # A click goes to a note's first place, which in a copy with new words is its syllable.
        *((8, 12, 6.5), (3, 9, 6.5)),
    ]
    assert (roll.rows[0].stops[0][0], roll.rows[-1].stops[-1][0], roll.notice) == (0, 10, "")


@in_session
async def test_a_broken_song_is_drawn_but_not_played_and_an_empty_one_says_so(editor):
    await editor.open("lead: C4 ?? E4 |")
    roll = await ask(editor, "descant/roll")
    assert (roll.svg.count("data-note"), "has errors" in roll.notice) == (2, True)
    assert "has errors" in (await ask(editor, "descant/audio")).notice
    await editor.open("")
    roll = await ask(editor, "descant/roll", width="wide")
    assert (roll.svg, roll.notice) == (None, "There are no notes or chords to preview.")


@in_session
async def test_the_sound_of_a_section_starts_at_its_pickup(editor):
    await editor.open(SONG.replace("lyrics", "# lyrics"))
    pieces = [await ask(editor, "descant/audio", section={"line": 5, "character": 0})]
    while not pieces[-1].done:
        pieces.append(await ask(editor, "descant/moreAudio"))
    second, sound = pieces[0].start, b""
    assert 3.2 < second <= 3.5
    for piece in pieces[:-1]:
        assert piece.start == pytest.approx(second)
        samples = base64.b64decode(piece.pcm)
        second, sound = second + len(samples) / 4 / piece.rate, sound + samples
    assert second == pytest.approx(6.5, abs=0.01)
    rate = pieces[0].rate
    left = np.frombuffer(sound, "<i2")[::2][rate : 2 * rate]
    spectrum = np.abs(np.fft.rfft(left))
    # The lowest strong partial: which one is the strongest depends on the singer.
    foot = (spectrum > spectrum.max() / 5).argmax()
    assert foot + spectrum[foot : foot + 30].argmax() == pytest.approx(523, abs=8)


@in_session
async def test_stopping_ends_the_pieces(editor):
    await editor.open("lead: C4 r:400 C4")
    assert not (await ask(editor, "descant/audio")).done
    await editor.ask("workspace/executeCommand", command="descant.stop")
    assert (await ask(editor, "descant/moreAudio")).done


@in_session
@pytest.mark.parametrize(
    ("part", "says"),
    [({"beat": -1}, "A beat is"), ({"beat": 99}, "past the end"), ({"position": 3}, "A position")],
)
async def test_a_bad_part_is_explained(editor, part, says):
    await editor.open(SONG)
    answer = await editor.ask(
        "workspace/executeCommand", command="descant.play", arguments=[editor.uri, part]
    )
    assert (answer["ok"], says in answer["message"]) == (False, True)


async def test_playing_ends_by_itself_or_when_stopped_or_replaced(monkeypatch):
    monkeypatch.setattr(playing, "Loudspeaker", partial(loudspeaker.Loudspeaker, silent=True))
    monkeypatch.setattr(speech, "is_installed", lambda _: False)
    monkeypatch.setattr(SongServer, "encoding", "utf-16")
    server, player = SongServer(), previews.MachinePlayer()
    server.add_document(types.TextDocumentItem("untitled:a", "song", 1, "lead: C4 r:2000 C4:.25"))

    def play(**part):
        return asyncio.create_task(player.play(server, "untitled:a", part))

    first, second = play(), play(beat=1)
    assert await asyncio.wait_for(first, 60) == {"ok": True, "beats": [0, 2004], "message": ""}
    assert not second.done()
    player.stop()
    assert (await asyncio.wait_for(second, 60))["ok"]
    assert (await asyncio.wait_for(play(beat=2003.9), 60))["ok"]


@pytest.mark.parametrize(("options", "is_told"), [(None, True), ({"canPlay": True}, False)])
async def test_a_client_with_a_player_is_not_shown_a_lack_of_device(monkeypatch, options, is_told):
    def missing(rate):
        raise loudspeaker.NoAudioDevice("there is no audio device")

    told = []
    monkeypatch.setattr(playing, "Loudspeaker", missing)
    monkeypatch.setattr(SongServer, "encoding", "utf-16")
    monkeypatch.setattr(SongServer, "tell", lambda _, message, kind: told.append(message))
    server, player = SongServer(), previews.MachinePlayer()
    server.add_document(types.TextDocumentItem("untitled:a", "song", 1, "lead: C4"))
    answer = await player.play(server, "untitled:a", None, options)
    assert (answer["ok"], answer["noDevice"], bool(told)) == (False, True, is_told)
    other = await player.play(server, "untitled:a", {"beat": 99}, options)
    assert ("noDevice" in other, told[-1]) == (False, other["message"])


async def test_playing_ends_when_its_request_is_cancelled(monkeypatch):
    has_begun, has_ended = threading.Event(), threading.Event()

    def play(preview, excerpt, options, listener):
        has_begun.set()
        try:
            while not has_ended.wait(0.01):
                listener.progress(0)
        finally:
            has_ended.set()

    monkeypatch.setattr(playing, "play", play)
    server, inbox = make_server(), Inbox()
    server.protocol.set_writer(io.BytesIO())
    song = {"uri": "untitled:a", "languageId": "song", "version": 1, "text": "lead: C4"}
    command = {"command": "descant.play", "arguments": [song["uri"]]}

    def send(method, params, **request):
        dispatch(server, inbox, {"jsonrpc": "2.0", "method": method, "params": params, **request})

    send("initialize", {"capabilities": {}}, id=1)
    send("textDocument/didOpen", {"textDocument": song})
    send("workspace/executeCommand", command, id=2)
    try:
        assert await asyncio.to_thread(has_begun.wait, 60)
        send("$/cancelRequest", {"id": 2})
        assert await asyncio.to_thread(has_ended.wait, 10)
    finally:
        has_ended.set()
