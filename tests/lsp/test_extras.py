"""A server that lacks the extras says which one a feature wanted."""

import asyncio
import os
import shlex
import subprocess
import sys
import tomllib
from contextlib import asynccontextmanager

import pytest
from lsprotocol import types
from pytest_lsp import ClientServerConfig, make_test_lsp_client

from descant.actions import extras as commands
from descant.formats import other_editors
from descant.source import extras
from support.commands import descant, write
from support.files import ROOT

KANJI = "lead: C4 D4 E4 F4\nlyrics: 空を見\n"
OPTIONAL = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"][
    "optional-dependencies"
]
# None in the place of a module is Python's own way to say that there is none.
WITHOUT_EXTRAS = """
import sys
sys.modules.update(dict.fromkeys(["fugashi", "pyopenjtalk", "onnxruntime", "espeakng_loader"]))
from descant.cli.main import main
sys.argv[1:] = ["lsp"]
sys.exit(main())
"""


@asynccontextmanager
async def opened(folder, text, experimental=None):
    """The client, the song's URI, and a queue of the server's word of missing extras."""
    client, heard = make_test_lsp_client(), asyncio.Queue()
    client.feature("descant/missingExtra")(lambda params: heard.put_nowait(params))
    env = os.environ | {"DESCANT_CONFIG": str(folder / "config.toml")}
    await ClientServerConfig([sys.executable, "-c", WITHOUT_EXTRAS], lambda: client, env).start()
    can = types.ClientCapabilities(experimental=experimental)
    await client.initialize_session(types.InitializeParams(can))
    uri = await open_song(client, folder / "a.song", text)
    try:
        yield client, uri, heard
    finally:
        await client.shutdown_session()
        await client.stop()


async def open_song(client, path, text):
    item = types.TextDocumentItem(path.as_uri(), "song", 1, text)
    client.text_document_did_open(types.DidOpenTextDocumentParams(item))
    for _ in range(3):
        await client.text_document_folding_range_async(
            types.FoldingRangeParams(types.TextDocumentIdentifier(item.uri))
        )
    return item.uri


async def test_kanji_name_the_japanese_extra_once(tmp_path):
    async with opened(tmp_path, KANJI, {"missingExtra": True}) as (client, _, heard):
        await open_song(client, tmp_path / "b.song", KANJI)
        missing = heard.get_nowait()
        assert (missing.extra, missing.required) == ("japanese", False)
        assert heard.empty()
        assert client.messages == []


async def test_a_voice_is_missed_only_when_it_would_sing(tmp_path):
    song = "lead: C4=one D4=two r:2\n"
    async with opened(tmp_path, song, {"missingExtra": True}) as (client, uri, heard):
        assert heard.empty()
        await client.protocol.send_request_async("descant/audio", {"textDocument": {"uri": uri}})
        assert (await asyncio.wait_for(heard.get(), 60)).extra == "sing"


async def test_another_client_is_told_the_command(tmp_path):
    async with opened(tmp_path, KANJI) as (client, _, heard):
        [told] = client.messages
        assert told.message.endswith(commands.install_command("japanese"))
        assert heard.empty()


@pytest.mark.usefixtures("folder")
def test_a_format_requires_its_extra(monkeypatch):
    heard = []
    monkeypatch.setattr(other_editors, "find_spec", lambda _: None)
    monkeypatch.setattr(extras, "watchers", [heard.append])
    assert descant("import", write("a.acep", "{}")).status == 1
    assert heard == [extras.Missing("formats", is_required=True)]


@pytest.mark.skipif(sys.platform == "win32", reason="reads the command as a POSIX shell does")
def test_the_command_for_the_voice_downloads_it(tmp_path):
    (tmp_path / "huggingface_hub.py").write_text("def hf_hub_download(_, name, **__): print(name)")
    words = shlex.split(commands.command_for(extras.Missing("sing", is_only_voice=True)))
    ran = subprocess.run(words, cwd=tmp_path, capture_output=True, text=True, check=True)
    assert [name.partition(".")[2] for name in ran.stdout.split()] == ["onnx", "onnx.json"]


def test_every_extra_is_described():
    assert set(extras.EXTRAS) == set(OPTIONAL)


@pytest.mark.skipif(sys.platform == "win32", reason="reads the command as a POSIX shell does")
@pytest.mark.parametrize("extra", OPTIONAL)
def test_the_command_installs_the_extra_for_this_python(extra):
    words = shlex.split(commands.install_command(extra))
    assert sys.executable in words
    named = words[-len(OPTIONAL[extra]) :]
    assert [each.partition(">")[0].partition("<")[0] for each in named] == [
        each.partition(">")[0] for each in OPTIONAL[extra]
    ]
