"""`descant.preview`, through a real server. tests/browser/neovim.editor.js has real ends."""

import asyncio

import pytest
from lsprotocol import types

from support.live_page import LivePage

pytestmark = pytest.mark.asyncio(loop_scope="session")

SONG = "lead: C4 D4 E4 r |\n"


async def preview(editor, *arguments):
    return await editor.ask(
        "workspace/executeCommand", command="descant.preview", arguments=list(arguments)
    )


async def page_of(editor, *options):
    return LivePage((await preview(editor, editor.uri, *options))["url"])


async def test_the_page_has_the_buffers_text_and_hears_of_typing_and_the_cursor(editor):
    await editor.open(SONG)
    page = await page_of(editor)
    assert [note["pitch"] for note in page.notes()] == [60, 62, 64]
    with page.events() as events:
        await editor.change(types.TextDocumentContentChangeWholeDocument("lead: A4:4 |\n"))
        assert next(events) == {"kind": "changed"}
        position = {"line": 0, "character": 7}
        params = {"textDocument": {"uri": editor.uri}, "position": position}
        editor.client.protocol.notify("descant/cursor", params)
        await editor.settle()
        assert next(events) == {"kind": "cursor", "position": position}
    [note] = page.notes()
    assert page.ask("at", position=position)["notes"] == [note["id"]]
    assert (await page_of(editor)).url == page.url


async def test_undo_is_asked_only_of_an_editor_that_offered_it(editor):
    asked = []

    def undo(params):
        asked.append((params.textDocument.uri, params.redo))
        return {"applied": not params.redo}

    editor.client.feature("descant/undo")(undo)
    await editor.open(SONG)
    page = await page_of(editor)
    assert "in the editor" in (await asyncio.to_thread(page.ask, "undo"))["error"]
    await editor.open(SONG)
    page = await page_of(editor, {"undo": True})
    assert await asyncio.to_thread(page.ask, "undo") == {}
    assert "nothing to redo" in (await asyncio.to_thread(page.ask, "undo", redo=True))["error"]
    assert asked == [(editor.uri, False), (editor.uri, True)]


async def test_the_page_ends_with_its_song_and_no_other(editor):
    await editor.open(SONG)
    reread = await page_of(editor)
    await editor.open(SONG, editor.uri)
    kept = editor.uri
    editor.uri = None
    await editor.open(SONG)
    closed = await page_of(editor)
    with closed.events() as events:
        await editor.open(SONG, kept)
        assert list(events) == [{"kind": "changed"}]
    with pytest.raises(ConnectionError):
        closed.roll()
    assert len(reread.notes()) == 3


@pytest.mark.parametrize("arguments", [[], [7], ["file:///closed.song"]])
async def test_a_song_that_is_not_open_is_refused(editor, arguments):
    answer = await preview(editor, *arguments)
    assert (answer["ok"], answer["url"]) == (False, None)
    assert "open" in answer["message"].lower()
