"""An editor is told which fixes are guesses."""

import pytest

pytest.importorskip("fugashi")
pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_a_reading_is_offered_and_applied_as_a_guess(editor):
    await editor.open("lead: C4 D4 E4\nlyrics: 側に")
    place = {"line": 1, "character": 8}

    async def offered(kind):
        context = {"diagnostics": [], "only": [kind]}
        stretch = {"start": place, "end": place}
        return await editor.ask("textDocument/codeAction", range=stretch, context=context)

    first, second, *_ = await offered("quickfix")
    assert first["title"] == "Read it as “側(そば)” (a guess)"
    assert second["title"] == "Read it as “側(がわ)”"
    [fix_all] = await offered("source.fixAll")
    assert fix_all["title"].endswith("and guess where there is none")
    await editor.ask("codeAction/resolve", **fix_all)
    assert "Line 2: guessed [kanji-reading]" in editor.client.messages[-1].message


@pytest.mark.parametrize(
    ("words", "title", "inserted"),
    [
        (
            "海と空\nlyrics: の花",
            "Guess all 3 readings in the song",
            ["(うみ)", "(そら)", "(はな)"],
        ),
        ("私(わたし)は駅(えき)へ", "Give both particles their sound", ["は(わ)", "へ(え)"]),
    ],
)
async def test_one_quick_fix_mends_the_whole_song(editor, words, title, inserted):
    await editor.open(f"language: japanese\nlead: {'C4 ' * (5 + len(inserted))}\nlyrics: {words}")
    place = {"line": 2, "character": 8}
    context = {"diagnostics": [], "only": ["quickfix"]}
    stretch = {"start": place, "end": place}
    offered = await editor.ask("textDocument/codeAction", range=stretch, context=context)
    [whole] = [action for action in offered if action["title"] == title]
    [edits] = whole["edit"]["changes"].values()
    assert [edit["newText"] for edit in edits] == inserted
