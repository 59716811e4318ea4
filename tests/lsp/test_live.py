"""The live roll through a real server, with a client that makes edits as editors do."""

import asyncio

import pytest
from lsprotocol import types

from descant.actions.config import Config
from descant.lsp.positions import Positions
from descant.lsp.server import SongDocument
from descant.source.text import Edit, LineIndex, apply_edits

pytestmark = pytest.mark.asyncio(loop_scope="session")

SONG = "[朝]\nlead: C4 D4 E4 r |  # kept\nlyrics: あ さ だ\n[夜] like 朝\nlyrics: よ る だ\n"


async def request(editor, name, **params):
    params = {"textDocument": {"uri": editor.uri}, **params}
    return await asyncio.wait_for(editor.client.protocol.send_request_async(name, params), 60)


async def ask(editor, method, **params):
    return await request(editor, "descant/live", method=method, params=params)


def pitches(roll):
    return [note.pitch for row in roll.rows for note in row.notes]


@pytest.fixture
def edits(editor):
    """The edits that the editor has agreed to. It sends no new text until a test does."""
    made = []

    def agree(params):
        made.append(params)
        return types.ApplyWorkspaceEditResult(applied=True)

    features = editor.client.protocol.fm.features
    features[types.WORKSPACE_APPLY_EDIT] = agree
    yield made
    del features[types.WORKSPACE_APPLY_EDIT]


def edited(text, params):
    [changes] = params.edit.changes.values() if params.edit.changes else [None]
    changes = changes or params.edit.document_changes[0].edits
    positions = Positions(LineIndex(text), "utf-8")
    return apply_edits(text, [Edit(positions.span(at.range), at.new_text) for at in changes])


async def test_a_gesture_is_drawn_before_the_editor_sends_its_text(editor, edits):
    song = SONG.partition("[夜]")[0]
    await editor.open(song)
    roll = await ask(editor, "roll")
    move = {"kind": "move", "notes": [roll.rows[0].notes[1].id], "semitones": 3}
    made = await ask(editor, "gesture", stamp=roll.stamp, gesture=move, roll={})
    assert pitches(made.roll) == [60, 65, 64]
    [edit] = edits
    assert (edited(song, edit), edit.label) == (song.replace("D4", "F4"), made.label)
    await editor.change(types.TextDocumentContentChangeWholeDocument(edited(song, edit)))
    assert (await ask(editor, "roll")).stamp == made.roll.stamp != roll.stamp


async def test_places_are_in_the_editors_own_units(editor):
    await editor.open(SONG)
    at = await ask(editor, "at", position={"line": 4, "character": 12})
    assert (at.notes, at.beat) == (["5 lead"], 5)
    shown = await ask(editor, "reveal", note="5 lead", part="syllable")
    assert shown.range == ((4, 12), (4, 15))


async def test_a_closed_song_is_named_and_comes_back_when_it_is_opened(editor):
    await editor.open(SONG)
    editor.client.text_document_did_close(types.DidCloseTextDocumentParams(editor.document))
    says = f"Open {editor.path.name} in the editor to see it and hear it."
    assert (await ask(editor, "roll")).error == (await ask(editor, "audio")).error == says
    for released in ("descant/roll", "descant/audio"):
        assert (await request(editor, released)).notice == says
    await editor.open(SONG, editor.uri)
    assert len(pitches(await ask(editor, "roll"))) == 6


async def test_undo_is_left_to_the_editor(editor):
    await editor.open(SONG)
    assert "in the editor" in (await ask(editor, "undo")).error


async def test_an_editor_that_takes_no_edits_is_said_to(bare_editor):
    await bare_editor.open("lead: C4 D4")
    stamp, delete = (await ask(bare_editor, "roll")).stamp, {"kind": "delete", "notes": ["0 lead"]}
    refused = await ask(bare_editor, "gesture", stamp=stamp, gesture=delete)
    assert "does not let Descant change" in refused.error


@pytest.mark.parametrize(
    "params",
    [{"method": 3}, {"method": "roll", "params": [1]}, {"method": "roll", "textDocument": None}],
)
async def test_a_malformed_request_gets_a_sentence(editor, params):
    await editor.open(SONG)
    assert (await request(editor, "descant/live", **params)).error.endswith(".")


async def test_the_page_comes_from_the_server(editor):
    page = await request(editor, "descant/page")
    assert "mountLive" in page.script
    assert "--voice0" in page.style


async def test_a_foreseen_text_is_analysed_once_unless_the_configuration_changes():
    document = SongDocument("untitled:a", "lead: C4", 1, "utf-16", Config())
    for version, text in enumerate(("lead: D4", "lead: E4"), 2):
        now, foreseen = document.snapshot(), document.foresee(text)
        assert document.snapshot() is now
        if version == 3:
            document.refresh(Config())
        name = types.VersionedTextDocumentIdentifier(version, document.uri)
        change = types.TextDocumentContentChangeWholeDocument(text)
        document.change(types.DidChangeTextDocumentParams(name, [change]))
        assert (document.snapshot().checked is foreseen) == (version == 2)
