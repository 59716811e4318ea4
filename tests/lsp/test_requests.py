"""Each method, over real stdio."""

import wave
from importlib.resources import files

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException
from pygls.uris import from_fs_path

pytestmark = pytest.mark.asyncio(loop_scope="session")

SONG = "[A]\nlead: C4 D4\nlyrics: la li\n[B] like A\n"


def at(line, character):
    return {"line": line, "character": character}


def between(line, start, end):
    return {"start": at(line, start), "end": at(line, end)}


EVERYTHING = {"start": at(0, 0), "end": at(99, 0)}


async def test_diagnostics_have_codes_and_related_places_and_follow_edits(editor):
    await editor.open("meter: 3/4\nlead: C4 D4 |")
    [found] = editor.diagnostics
    assert (found.code, found.severity) == ("short-bar", types.DiagnosticSeverity.Error)
    assert found.message == "Bar 1 is 1 beat short.\nThese notes last 2 beats."
    assert str(found.range) == "1:6-1:13"
    assert [str(each.location.range) for each in found.related_information] == ["0:7-0:10"]
    await editor.change(types.TextDocumentContentChangeWholeDocument("lead: C4 D4"))
    assert editor.diagnostics == []


async def test_closing_clears_diagnostics(editor):
    await editor.open("lead: ??")
    closed = editor.uri
    await editor.open(SONG)
    assert list(editor.client.diagnostics[closed]) == []


async def test_columns_are_in_the_clients_units(editor, bare_editor):
    text = '# \u2028😀\r\nlead: C4="😀あ" ??\r\n'
    await editor.open(text, "untitled:Untitled-1")
    await bare_editor.open(text, "file:///c%3A/My%20Songs/%E6%AD%8C.song")
    assert [str(found.range) for found in editor.diagnostics] == ["1:19-1:21"]
    assert [str(found.range) for found in bare_editor.diagnostics] == ["1:15-1:17"]
    stretch = types.Range(types.Position(1, 15), types.Position(1, 17))
    await bare_editor.change(types.TextDocumentContentChangePartial(stretch, "r"))
    assert bare_editor.diagnostics == []


async def test_another_notation_gets_one_notice_and_no_features(editor):
    await editor.open("{title: A}\n[G]Row your [C]boat\n")
    assert [(each.code, each.severity) for each in editor.diagnostics] == [
        ("not-a-song", types.DiagnosticSeverity.Information)
    ]
    assert not await editor.ask("textDocument/codeLens")


async def test_a_wrong_configuration_file_is_reported_once(editor):
    config = editor.folder / "config.toml"
    config.write_text("ignore = 3")
    await editor.open(SONG)
    assert [each.type for each in editor.client.messages] == [types.MessageType.Warning]
    await editor.open(SONG)
    assert editor.client.messages == []
    config.unlink()


async def test_completion(editor):
    await editor.open("lead: C4=あ D4:")
    found = await editor.ask("textDocument/completion", position=at(0, 16))
    assert found["items"][0]["textEdit"] == {"range": between(0, 16, 16), "newText": "3"}
    assert all(item["filterText"] == item["label"] for item in found["items"])


async def test_completion_knows_the_users_own_styles(editor):
    folder = editor.folder / "styles"
    folder.mkdir()
    pop = files("descant.band").joinpath("data/pop.toml").read_text(encoding="utf-8")
    (folder / "mine.toml").write_text(pop, encoding="utf-8")
    (folder / "torn.toml").write_text("[", encoding="utf-8")

    async def labels(text):
        await editor.open(text)
        found = await editor.ask("textDocument/completion", position=at(1, 99))
        return [item["label"] for item in found["items"]]

    assert "mine" in await labels("\nstyle: ")
    for setting in ("kit", "feel"):
        own = await labels(f"style: mine\n{setting}: ")
        assert own == await labels(f"style: pop\n{setting}: ") != []
    assert await labels("style: torn\nkit: ") == []


async def test_snippets_are_plain_songs_for_a_client_without_them(bare_editor):
    await bare_editor.open("")
    found = await bare_editor.ask("textDocument/completion", position=at(0, 0))
    texts = {item["label"]: item["textEdit"]["newText"] for item in found["items"]}
    for snippet in ("song", "section"):
        await bare_editor.open(texts[snippet])
        assert bare_editor.diagnostics == []


async def test_hover(editor):
    await editor.open("chords: G")
    assert await editor.ask("textDocument/hover", position=at(0, 8)) == {
        "contents": {"kind": "markdown", "value": "**G** · G B D\n\nV in C major: dominant"},
        "range": between(0, 8, 9),
    }


async def test_signature_help(editor):
    await editor.open('audio: "a" {ga')
    found = await editor.ask("textDocument/signatureHelp", position=at(0, 14))
    assert found["signatures"][0]["label"] == "{start=beats gain=dB pan=-1…1 mute}"
    assert found["activeParameter"] == 1


async def test_highlight_definition_and_references(editor):
    await editor.open(SONG)
    lit = await editor.ask("textDocument/documentHighlight", position=at(1, 9))
    assert [each["range"] for each in lit] == [between(1, 9, 11), between(2, 11, 13)]
    defined = await editor.ask("textDocument/definition", position=at(3, 9))
    assert defined == {"uri": editor.uri, "range": between(0, 1, 2)}
    context = {"includeDeclaration": False}
    used = await editor.ask("textDocument/references", position=at(0, 1), context=context)
    assert [each["range"] for each in used] == [between(3, 9, 10)]


async def test_rename(editor):
    await editor.open(SONG)
    assert await editor.ask("textDocument/prepareRename", position=at(3, 9)) == between(3, 9, 10)
    assert await editor.ask("textDocument/prepareRename", position=at(1, 7)) is None
    edit = await editor.ask("textDocument/rename", position=at(3, 9), newName="C")
    assert edit["changes"][editor.uri] == [
        {"range": between(0, 1, 2), "newText": "C"},
        {"range": between(3, 9, 10), "newText": "C"},
    ]
    with pytest.raises(JsonRpcException, match="The song has a section named “B” already"):
        await editor.ask("textDocument/rename", position=at(3, 9), newName="B")


async def test_document_symbols_nest_only_for_a_client_that_can(editor, bare_editor):
    await editor.open(SONG)
    await bare_editor.open(SONG)
    assert [each["name"] for each in await editor.ask("textDocument/documentSymbol")] == ["A", "B"]
    flat = await bare_editor.ask("textDocument/documentSymbol")
    assert [each.get("containerName") for each in flat] == [None, "A", None]


async def test_workspace_symbols_come_from_buffers_and_files(editor):
    (editor.folder / "saved.song").write_text("[Bridge]\n[Outro]\n")
    await editor.open("[Big drop]\nphrase hook: C4")
    editor.path.write_text("[Bird on the disk]")
    found = await editor.ask("workspace/symbol", query="bd")
    assert [(each["name"], each["containerName"]) for each in found] == [
        ("Big drop", editor.path.name),
        ("Bridge", "saved.song"),
    ]


async def test_folding_and_selection(editor):
    await editor.open(SONG)
    [fold] = await editor.ask("textDocument/foldingRange")
    assert fold == {"startLine": 0, "endLine": 2, "kind": "region"}
    [found] = await editor.ask("textDocument/selectionRange", positions=[at(1, 6)])
    assert (found["range"], found["parent"]["range"]) == (between(1, 6, 8), between(1, 6, 11))


async def test_semantic_tokens(editor):
    await editor.open("[歌]\n\n lead: C4\n")
    first, second = [0, 1, 3, 1, 0], [2, 1, 4, 2, 0, 0, 6, 2, 5, 0]
    for _ in range(2):
        assert (
            list((await editor.ask("textDocument/semanticTokens/full"))["data"]) == first + second
        )
    found = await editor.ask("textDocument/semanticTokens/range", range=between(2, 0, 9))
    assert list(found["data"]) == second


async def test_a_link_to_a_recording_that_is_there(editor):
    path = editor.folder / "my take.wav"
    with wave.open(str(path), "wb") as file:
        file.setparams((1, 2, 8000, 0, "NONE", ""))
        file.writeframes(bytes(1600))
    await editor.open('audio: "my take.wav"\naudio: "gone.wav"\nlead: C4')
    [link] = await editor.ask("textDocument/documentLink")
    assert link == {"range": between(0, 7, 20), "target": from_fs_path(str(path))}


async def test_formatting(editor):
    await editor.open("key:G\nlead:C4\n")
    options = {"tabSize": 4, "insertSpaces": True}
    edits = [{"range": between(line, 4 + line, 4 + line), "newText": " "} for line in (0, 1)]
    assert list(await editor.ask("textDocument/formatting", options=options)) == edits
    found = await editor.ask(
        "textDocument/rangeFormatting", options=options, range=between(1, 0, 2)
    )
    assert list(found) == edits[1:]


async def test_code_lenses(editor):
    await editor.open(SONG)
    found = [each["command"] for each in await editor.ask("textDocument/codeLens")]
    assert [each["command"] for each in found] == [
        *("descant.build", "descant.open", "descant.play", "descant.stop", ""),
        *("descant.play", "") * 2,
    ]
    assert list(found[0]["arguments"]) == [editor.uri]


async def test_a_lens_says_which_edition_a_song_needs(editor):
    await editor.open("lead: C4{vibrato=2}")
    last = (await editor.ask("textDocument/codeLens"))[-1]["command"]
    assert last["title"] == "Reported to need Studio Pro or Studio 2, for vibrato="
    assert last["command"] == ""


async def hints_of(editor):
    return [each["label"] for each in await editor.ask("textDocument/inlayHint", range=EVERYTHING)]


async def test_hints_obey_the_initialization_options(bare_editor):
    await bare_editor.open(SONG)
    assert await hints_of(bare_editor) == ["@1", "2 beats left"]


async def test_hints_are_refreshed_when_settings_are_sent_or_fetched(editor):
    await editor.open(SONG)
    off = {"descant": {"inlayHints": {"barNumbers": False, "beatsLeft": False, "syllables": 0}}}
    editor.client.workspace_did_change_configuration(types.DidChangeConfigurationParams(off))
    assert await hints_of(editor) == ["la", "li"]
    on = {"inlayHints": {"barNumbers": True, "beatsLeft": True}}
    editor.client.set_configuration(on, section="descant")
    editor.client.workspace_did_change_configuration(types.DidChangeConfigurationParams(None))
    await editor.settle()
    assert await hints_of(editor) == ["@1", "la", "li", "2 beats left"]
    assert editor.refreshes == 2


async def actions_of(editor, kind, stretch):
    context = {"diagnostics": [], "only": [kind]}
    return await editor.ask("textDocument/codeAction", range=stretch, context=context)


async def test_a_quick_fix(editor):
    await editor.open("bpm: 90\nlead: C4")
    [fix] = await actions_of(editor, "quickfix", between(0, 6, 6))
    assert (fix["isPreferred"], fix["diagnostics"][0]["code"]) == (True, "other-notation")
    assert fix["edit"]["changes"][editor.uri] == [{"range": between(0, 0, 3), "newText": "tempo"}]


async def test_fix_all_is_resolved_later_and_never_for_an_older_text(editor):
    await editor.open("bpm: 90\nlead: C4:3 |")
    [action] = await actions_of(editor, "source.fixAll", between(0, 0, 0))
    assert "edit" not in action
    resolved = await editor.ask("codeAction/resolve", **action)
    assert [each["newText"] for each in resolved["edit"]["changes"][editor.uri]] == ["tempo", "r "]
    await editor.change(types.TextDocumentContentChangeWholeDocument("\nbpm: 90"))
    with pytest.raises(JsonRpcException, match="has changed"):
        await editor.ask("codeAction/resolve", **action)


async def test_refactorings_are_the_same_resolved_or_at_once(editor, bare_editor):
    edits = []
    for each in (editor, bare_editor):
        await each.open("lead: C4 D4\n")
        action, *_ = await actions_of(each, "refactor.rewrite", between(0, 6, 11))
        assert ("edit" in action) == (each is bare_editor)
        edits += (await each.ask("codeAction/resolve", **action))["edit"]["changes"].values()
    assert edits[0] == edits[1] != []


async def test_a_setting_offers_changes_to_the_whole_song_only_when_asked(editor):
    await editor.open("key: C\nlead: C4")

    async def offered(line, trigger):
        context = {"diagnostics": [], "triggerKind": trigger}
        place = between(line, 6, 6)
        return await editor.ask("textDocument/codeAction", range=place, context=context)

    assert not await offered(0, trigger=2)
    assert await offered(0, trigger=1)
    assert await offered(1, trigger=2)


async def test_a_client_that_cannot_resolve_gets_only_quick_fixes_unasked(bare_editor):
    await bare_editor.open("bpm: 90\nlead: C4")
    context = {"diagnostics": [], "triggerKind": 2}
    found = await bare_editor.ask("textDocument/codeAction", range=EVERYTHING, context=context)
    assert [each["kind"] for each in found] == ["quickfix"]


@pytest.mark.parametrize(
    ("text", "line", "title"),
    [
        ("lead: C4:3 r:2 | D4:4 |", 0, "Shorten “r:2” to “r”"),
        ("lead: C4 D4 E4 F4 |\nlyrics: my window", 1, "Fit the words"),
    ],
)
async def test_costly_fixes_are_offered_as_suggestions(editor, text, line, title):
    await editor.open(text)
    place = {"line": line, "character": 9}
    stretch, context = {"start": place, "end": place}, {"diagnostics": [], "only": ["quickfix"]}
    first, *_ = await editor.ask("textDocument/codeAction", range=stretch, context=context)
    assert first["title"].startswith(title)
    assert not first["isPreferred"]
