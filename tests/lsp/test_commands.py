import json
import sys
from pathlib import Path

import pytest
from lsprotocol import types

from support.commands import descant

pytestmark = pytest.mark.asyncio(loop_scope="session")

REPLACE = "Replace and keep a backup"


async def run(editor, *more, command="descant.build"):
    arguments = [editor.uri, *more]
    return await editor.ask("workspace/executeCommand", command=command, arguments=arguments)


async def save(editor):
    editor.client.text_document_did_save(types.DidSaveTextDocumentParams(editor.document))
    await editor.settle()


def told(editor):
    return [each.message for each in editor.client.messages]


def pitches(project):
    built = json.loads(project.read_bytes().rstrip(b"\0"))
    groups = [built["tracks"][0]["mainGroup"], *built["library"]]
    return [note["pitch"] for group in groups for note in group["notes"]]


async def test_the_buffer_is_built_and_not_the_file(editor):
    await editor.open("lead: D4")
    editor.path.write_text("lead: C4")
    project = editor.path.with_suffix(".svp")
    message = f"Wrote {project.name}: 1 note, 1 track, 1 bar, 0:02, sung by SOLARIA (Lite)."
    answer = await run(editor)
    assert answer | {"path": Path(answer["path"])} == {
        "ok": True,
        "path": project,
        "message": message,
    }
    assert (told(editor), pitches(project)) == ([message], [62])


async def test_errors_stop_a_build(editor):
    await editor.open("\nlead: C4 |")
    message = (
        f"{editor.path.name} has 1 error, so nothing was written. Line 2: Bar 1 is 3 beats short."
    )
    assert await run(editor) == {"ok": False, "path": None, "message": message}
    assert not editor.path.with_suffix(".svp").exists()


async def test_a_document_with_no_path(editor):
    await editor.open("lead: C4", "untitled:Untitled-2")
    assert not (await run(editor))["ok"]
    assert told(editor) == ["Save the song first: its project is written beside the file."]


async def test_other_work_is_replaced_only_on_saying_so(editor):
    await editor.open("lead: C4")
    project = editor.path.with_suffix(".svp")
    project.write_text("tuned by hand")
    assert not (await run(editor))["ok"]
    assert (editor.questions, project.read_text()) == ([[REPLACE]], "tuned by hand")
    editor.answer = REPLACE
    assert (await run(editor))["ok"]
    assert pitches(project) == [60]
    kept = [path for path in editor.folder.rglob("*") if path.is_file()]
    assert any(path.read_bytes() == b"tuned by hand" for path in kept)


async def test_force_does_not_ask(editor):
    await editor.open("lead: C4")
    editor.path.with_suffix(".svp").write_text("other")
    assert (await run(editor, {"force": True}))["ok"]
    assert editor.questions == []


@pytest.mark.skipif(sys.platform == "win32", reason="Windows opens files without a program")
async def test_opening_builds_and_then_hands_the_project_over(editor):
    await editor.open("lead: C4")
    project = editor.path.with_suffix(".svp")
    failed = await run(editor, command="descant.open")
    assert (failed["ok"], failed["path"]) == (False, str(project))
    for name in ("open", "xdg-open"):
        (editor.folder / name).write_text('#!/bin/sh\nprintf %s "$1" > "$1.opened"\n')
        (editor.folder / name).chmod(0o755)
    assert (await run(editor, command="descant.open"))["ok"]
    assert project.with_suffix(".svp.opened").read_text() == str(project)


async def test_saving_builds_only_if_asked_to(editor, bare_editor):
    for each in (editor, bare_editor):
        await each.open("lead: C4")
        await save(each)
        assert each.path.with_suffix(".svp").exists() == (each is bare_editor)
        assert told(each) == []


async def test_saving_never_offers_to_replace_other_work(bare_editor):
    await bare_editor.open("lead: C4")
    project = bare_editor.path.with_suffix(".svp")
    project.write_text("other")
    await save(bare_editor)
    assert (bare_editor.questions, project.read_text()) == ([], "other")
    assert [each.type for each in bare_editor.client.messages] == [types.MessageType.Warning]


async def test_an_edit_that_was_built_and_then_saved_can_be_undone_in_the_file(editor):
    await editor.open("lead: C4=a D4=b F4=c")
    editor.path.write_text("lead: C4=a D4=b E4=c")
    assert descant("build", editor.path).status == 0
    await run(editor)
    editor.path.write_text("lead: C4=a D4=b F4=c")
    await save(editor)
    editor.path.write_text("lead: C4=a D4=b E4=c")
    assert descant("build", editor.path).status == 0
    assert pitches(editor.path.with_suffix(".svp")) == [60, 62, 64]
