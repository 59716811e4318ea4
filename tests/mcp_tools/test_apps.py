"""What clients with and without MCP Apps are sent. tests/browser has the view itself."""

import base64
import gzip
import io
import json
from pathlib import Path

import pytest
import soundfile
from mcp import Client
from mcp.client.extension import advertise
from mcp.server.apps import APP_MIME_TYPE, EXTENSION_ID
from mcp.shared.exceptions import MCPError

from descant.actions.preview import speech
from descant.host.roots import Roots
from descant.mcp.server import make_server
from descant.pictures.page import page_script, recorded_style
from support.http_server import served_over_http

SONG = "[A] x12\nchords: C |\nlead: C4 D4 E4 G4 |"
APPS = [advertise(EXTENSION_ID, {"mimeTypes": [APP_MIME_TYPE]})]
OTHER_APPS = [advertise(EXTENSION_ID, {"mimeTypes": ["text/uri-list"]})]


@pytest.fixture(autouse=True)
def _no_speech(monkeypatch):
    monkeypatch.setattr(speech, "is_installed", lambda _: False)


def client_of(folder, extensions=APPS):
    return Client(make_server(Roots([folder])), extensions=extensions)


async def offered(client):
    """The tools that have a view, the listed views, and whether a result has a part for one."""
    tools, resources = (await client.list_tools()).tools, (await client.list_resources()).resources
    result = await client.call_tool("preview_song", {"text": SONG, "audio": "none"})
    return (
        {tool.name: tool.meta for tool in tools if tool.meta},
        [each.uri for each in resources if not each.uri.startswith("descant:")],
        "descant/player" in (result.meta or {}),
    )


WITH_A_VIEW = (
    {"preview_song": {"ui": {"resourceUri": "ui://descant/roll"}}},
    ["ui://descant/roll"],
    True,
)


async def joined(client, kept):
    uris = [f"{kept['uri']}/{number}" for number in range(kept["pieces"])]
    blobs = [(await client.read_resource(uri)).contents[0].blob for uri in uris]
    return base64.b64decode("".join(blobs), validate=True)


@pytest.mark.parametrize("mode", ["legacy", "auto"])
async def test_only_a_client_that_declares_apps_is_offered_the_view(folder, mode):
    async with served_over_http(folder) as url:
        for server in (make_server(Roots([folder])), url):
            async with Client(server, mode=mode, extensions=APPS) as client:
                assert await offered(client) == WITH_A_VIEW
            for extensions in (None, OTHER_APPS):
                async with Client(server, mode=mode, extensions=extensions) as client:
                    assert await offered(client) == ({}, [], False)


async def test_the_model_gets_the_same_reply_with_a_view(folder):
    async with client_of(folder, None) as plain, client_of(folder) as with_apps:
        without = await plain.call_tool("preview_song", {"text": SONG})
        assert not (folder.parent / "cache" / "players").exists()
        result = await with_apps.call_tool("preview_song", {"text": SONG})
    assert result.content == without.content
    assert result.structured_content == without.structured_content
    assert len(json.dumps(result.meta["descant/player"])) < 300


async def test_the_view_has_the_saved_pages_code_and_asks_for_no_other_policy(folder):
    async with client_of(folder) as client:
        [view] = (await client.read_resource("ui://descant/roll")).contents
    assert (view.mime_type, view.meta) == (APP_MIME_TYPE, {"ui": {"prefersBorder": True}})
    assert page_script() in view.text
    assert recorded_style() in view.text


@pytest.mark.parametrize("output", ["a.mp3", "a.wav", "a.flac", "a.ogg", "a.html"])
async def test_the_view_gets_an_mp3_of_the_whole_sound(folder, output):
    async with client_of(folder) as client:
        result = await client.call_tool("preview_song", {"text": SONG, "output": output})
        Path(result.structured_content["audio"]).unlink()
        player = result.meta["descant/player"]
        assert player["sound"]["pieces"] > 1
        sound = soundfile.info(io.BytesIO(await joined(client, player["sound"])))
        rolls = json.loads(gzip.decompress(await joined(client, player["rolls"])))
    assert sound.format == "MP3"
    assert sound.duration == pytest.approx(result.structured_content["seconds"], abs=0.15)
    assert [(roll["width"], roll["bars"]) for roll in rolls] == [(340, [1, 12]), (720, [1, 12])]


async def test_only_a_preview_made_under_the_same_roots_can_be_read(folder):
    async with client_of(folder) as client, client_of(folder / "inner") as other:
        result = await client.call_tool("preview_song", {"text": SONG, "bars": "1"})
        uri = result.meta["descant/player"]["sound"]["uri"]
        assert (await client.read_resource(f"{uri}/0")).contents[0].blob
        saved = f"descant://player/{result.structured_content['audio']}"
        for asker, address in ((other, f"{uri}/0"), (client, f"{uri}/9"), (client, saved)):
            with pytest.raises(MCPError, match="Call preview_song again"):
                await asker.read_resource(address)


async def test_a_song_past_a_pictures_limits_shows_its_opening(folder):
    async with client_of(folder) as client:
        arguments = {"text": "[A] x1200\nlead: C4:4 |", "audio": "none"}
        result = await client.call_tool("preview_song", arguments)
    packed = base64.b64decode(result.meta["descant/player"]["rolls"]["blob"])
    [roll] = json.loads(gzip.decompress(packed))
    assert roll["bars"] == result.structured_content["bars_shown"]
