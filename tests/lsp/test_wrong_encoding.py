"""A song that the editor opened in the wrong encoding needs reopening, and is not damaged."""

import pytest
from lsprotocol import types

pytestmark = pytest.mark.asyncio(loop_scope="session")

JAPANESE = "title: 夏の歌\nlead: C4 D4 E4 F4 |\nlyrics: さくらだ\n"
FRENCH = "title: Été\nlead: C4 D4 E4 F4 |\nlyrics: ca-fé dé-jà\n"


async def open_as(editor, data, codec):
    path = editor.folder / f"{abs(hash((data, codec)))}.song"
    path.write_bytes(data)
    await editor.open(data.decode(codec, "replace"), path.as_uri())
    return path


@pytest.mark.parametrize(
    ("text", "saved", "opened", "name"),
    [
        (JAPANESE, "cp932", "utf-8", "Shift-JIS"),
        (JAPANESE, "cp932", "latin-1", "Shift-JIS"),
        (JAPANESE, "euc_jp", "utf-8", "EUC-JP"),
        (JAPANESE, "utf-8", "cp1252", "UTF-8"),
        (JAPANESE, "utf-8", "cp932", "UTF-8"),
        (FRENCH, "cp1252", "utf-8", "Windows-1252"),
    ],
)
async def test_it_names_the_encoding_to_reopen_in(editor, text, saved, opened, name):
    path = await open_as(editor, text.encode(saved), opened)
    [found] = editor.diagnostics
    assert found.code == "wrong-encoding"
    assert found.message.startswith(f"Reopen this file as {name}")
    build = types.ExecuteCommandParams("descant.build", [editor.uri])
    assert not (await editor.client.workspace_execute_command_async(build))["ok"]
    assert not path.with_suffix(".svp").exists()


async def test_a_file_that_was_opened_rightly_is_a_song(editor):
    await open_as(editor, JAPANESE.encode("cp932"), "cp932")
    assert editor.diagnostics == []


async def test_a_file_that_was_saved_garbled_is_not_called_whole(editor):
    await open_as(editor, JAPANESE.encode("cp932").decode("utf-8", "replace").encode(), "utf-8")
    codes = {found.code for found in editor.diagnostics}
    assert codes
    assert "wrong-encoding" not in codes
