"""The real process, through the SDK's own client."""

import asyncio
import os
import sys
import urllib.error
import urllib.request

import pytest
from mcp import Client, StdioServerParameters
from mcp.shared.exceptions import MCPError

import descant
from support.http_server import served_over_http
from support.projects import loaded, notes_of

COMMAND = ["-m", "descant", "mcp", "--root"]


def connected(folder, *flags):
    arguments = [*COMMAND, str(folder), *flags]
    return Client(
        StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))
    )


async def test_a_first_session(folder):
    async with connected(folder, "--tutorial") as client:

        async def say(tool, **arguments):
            result = await client.call_tool(tool, arguments)
            assert not result.is_error
            assert result.structured_content
            return result.content[0].text

        assert await say("hello", name="テト") == "Hello, テト!"
        assert await say("add", a=2, b=3) == "5"
        assert "C4=60" in await say("midi_info")
        await say("create_svp_project", path="a.svp", bpm=130, voice_name="Kasane Teto")
        for beat, (pitch, word) in enumerate([(60, "do"), (64, "mi"), (67, "sol"), (72, "do!")]):
            note = {"onset_beats": beat, "duration_beats": 1, "pitch": pitch, "lyrics": word}
            await say("add_note_to_svp", path="a.svp", **note)
        assert (await say("list_svp_notes", path="a.svp")).split("\n")[1:] == [
            '0: beat 0, length 1, 60 (C4), "do"',
            '1: beat 1, length 1, 64 (E4), "mi"',
            '2: beat 2, length 1, 67 (G4), "sol"',
            '3: beat 3, length 1, 72 (C5), "do!"',
        ]
        wrong = await client.call_tool("list_svp_notes", {"path": "a.svp", "track": 1})
        assert wrong.is_error
        assert "`track_index`" in wrong.content[0].text


async def test_what_is_listed(folder):
    async with connected(folder) as client:
        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
        assert "hello" not in tools
        defaults = {
            name: schema.get("default")
            for tool in ("create_svp_project", "add_note_to_svp")
            for name, schema in tools[tool].input_schema["properties"].items()
        }
        assert defaults == {
            **dict.fromkeys(("path", "onset_beats", "duration_beats", "pitch")),
            "bpm": 120.0,
            "voice_name": "Kasane Teto (Lite)",
            "language": "japanese",
            "overwrite": False,
            "lyrics": "la",
            "detune": 0,
            "track_index": 0,
        }
        readers = {name for name, tool in tools.items() if tool.annotations.read_only_hint}
        assert readers == {
            "check_song",
            "read_file",
            "inspect_svp_project",
            "list_svp_notes",
            "list_songs",
            "list_singers",
            "midi_info",
        }

        uris = [resource.uri for resource in (await client.list_resources()).resources]
        assert "descant://docs/language" in uris
        example = await client.read_resource("descant://examples/yudachi")
        assert descant.check_text(example.contents[0].text) == []
        with pytest.raises(MCPError):
            await client.read_resource("descant://docs/../pyproject")

        names = [prompt.name for prompt in (await client.list_prompts()).prompts]
        assert names == ["write_song", "set_lyrics", "add_harmony"]
        prompt = await client.get_prompt("write_song", {"idea": "a {lost} kite"})
        assert "a {lost} kite" in prompt.messages[0].content.text
        with pytest.raises(MCPError, match="lyrics"):
            await client.get_prompt("set_lyrics", {})


async def test_two_servers_at_once_lose_no_note(folder):
    async with connected(folder) as one, connected(folder) as other:
        await one.call_tool("create_svp_project", {"path": "a.svp"})
        note = {"path": "a.svp", "duration_beats": 1, "pitch": 60}
        results = await asyncio.gather(
            *(
                (one, other)[beat % 2].call_tool("add_note_to_svp", {**note, "onset_beats": beat})
                for beat in range(200)
            )
        )
    assert not any(result.is_error for result in results)
    assert [note[0] for note in notes_of(loaded(folder / "a.svp"))] == list(range(200))


async def test_http_serves_this_machine_and_no_web_page(folder):
    async with served_over_http(folder) as url:
        async with Client(url) as client:
            assert "C4=60" in (await client.call_tool("midi_info", {})).content[0].text
        headers = {"Content-Type": "application/json", "Origin": "http://page.invalid"}
        direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
        with pytest.raises(urllib.error.HTTPError, match="403"):
            direct.open(urllib.request.Request(url, b"{}", headers))
