import asyncio
import base64
import io
import threading
from functools import partial
from pathlib import Path

import anyio
import numpy as np
import pytest
import soundfile
from mcp import Client
from PIL import Image

from descant.actions.preview import review, speech
from descant.host.roots import Roots
from descant.mcp import calls
from descant.mcp.server import make_server
from support.assistant import refused, use
from support.commands import write

SONG = "title: Sea / Song\ntempo: 240\n[Verse]\nlead: C4 D5 r:2 |\n[Big Chorus]\nlead: E4:4 |\n"


@pytest.fixture(autouse=True)
def _no_speech(folder, monkeypatch):
    monkeypatch.setattr(speech, "is_installed", lambda _: False)


def preview(**arguments):
    tools = calls.all_tools(tutorial=False)
    result = calls.call(tools, Roots([Path()]), "preview_song", arguments)
    text, *media = result.content
    assert not result.is_error, text.text
    files = {each.mime_type: io.BytesIO(base64.b64decode(each.data)) for each in media}
    return text.text, result.structured_content, files


def test_a_picture_a_path_and_advice(folder):
    text, data, media = preview(text=SONG)
    assert list(media) == ["image/png"]
    assert Image.open(media["image/png"]).width == 1280
    assert data["audio"] == str(folder / "sea-song.preview.mp3")
    assert soundfile.info(data["audio"]).duration == pytest.approx(data["seconds"], abs=0.15)
    assert data["audio"] in text
    assert "- Bar 1, lead (leap, [Verse] bar 1): C4 to D5 leaps up 14 semitones" in text
    assert [each["topic"] for each in data["advice"]] == ["leap"]


def test_a_section_has_its_own_file_and_its_own_advice(folder):
    _, data, _ = preview(path=str(write("sea.song", SONG)), section="big chorus")
    assert (data["bars_shown"], data["advice"]) == ([2, 2], [])
    assert data["audio"] == str(folder / "sea.big-chorus.preview.mp3")


def test_a_clip_is_short_and_the_file_is_whole():
    _, data, media = preview(text="lead: A4 r:47 A4", audio="clip", output="long.wav")
    clip, rate = soundfile.read(media["audio/mpeg"])
    assert len(clip) / rate == pytest.approx(20, abs=0.1)
    assert np.abs(clip[:rate]).max() > 0.05
    assert soundfile.info(data["audio"]).duration > 24


def test_a_project_and_no_audio(folder):
    use("compile_song", text=SONG, output="sea.svp")
    before = sorted(folder.rglob("*"))
    _, data, _ = preview(path="sea.svp", audio="none", bars="1-2", voice="lead")
    assert (data["audio"], data["bars_shown"], len(data["advice"])) == (None, [1, 2], 1)
    assert sorted(folder.rglob("*")) == before


def test_a_long_song_says_how_to_see_the_rest():
    text, data, media = preview(text="[A] x1200\nlead: C4:4 |", audio="none")
    assert max(Image.open(media["image/png"]).size) <= 2000
    assert f'send bars="{data["bars_shown"][1] + 1}-1200"' in text


def test_only_its_own_earlier_preview_is_replaced():
    preview(text=SONG, output="take.wav")
    preview(text=SONG.replace("E4", "G4"), output="take.wav")
    write("take.wav", b"a singer's own take")
    assert "Send another `output`" in refused("preview_song", text=SONG, output="take.wav")


def test_a_recording_outside_the_roots_is_not_mixed_in(folder):
    soundfile.write(folder.parent / "private.wav", np.full(44_100, 0.5), 44_100)
    _, data, _ = preview(text='audio: "../private.wav"\nlead: r:2 C4', output="a.wav")
    assert not soundfile.read(data["audio"], frames=20_000)[0].any()


@pytest.mark.parametrize(
    ("arguments", "says"),
    [
        ({"text": "lead: C4 | D4:4 | E4:9 |"}, "There is no preview: the song has"),
        ({"text": SONG, "section": "Verce"}, "Did you mean `Verse`?"),
        ({"text": SONG, "bars": "9-16"}, "no bar 9"),
        ({"text": SONG, "bars": "nine"}, "`bars`"),
        ({"text": SONG, "output": "../a.mp3"}, "leads outside"),
        ({"text": SONG, "output": "a.song"}, "ends in .flac"),
        ({"path": "../a.svp"}, "leads outside"),
    ],
)
def test_refusals(arguments, says):
    assert says in refused("preview_song", **arguments)


async def test_progress_is_reported_and_cancelling_ends_the_work(folder, monkeypatch):
    reports, under_way, ended = [], asyncio.Event(), threading.Event()
    sound_of = review.sound_of

    def watched(*arguments):
        try:
            return sound_of(*arguments)
        finally:
            ended.set()

    async def on_progress(done, total, message):
        reports.append((done, total))
        if done:
            under_way.set()

    monkeypatch.setattr(review, "sound_of", watched)
    async with Client(make_server(Roots([folder]))) as client:
        call = partial(client.call_tool, "preview_song", progress_callback=on_progress)
        async with anyio.create_task_group() as work:
            work.start_soon(call, {"text": "lead: A4 r:400 A4"})
            await asyncio.wait_for(under_way.wait(), 60)
            work.cancel_scope.cancel()
        assert await asyncio.to_thread(ended.wait, 60)
        assert list(folder.iterdir()) == []
        reports.clear()
        result = await call({"text": "[A] x2\nchords: C |", "audio": "clip"})
    assert [each.type for each in result.content] == ["text", "image", "audio"]
    assert reports == sorted(set(reports))
    assert (reports[0], reports[-1]) == ((0, 100), (100, 100))
