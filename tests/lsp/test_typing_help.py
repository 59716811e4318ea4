import pytest
from lsprotocol import converters, types

from descant.ide.completion import completions, signature
from descant.lsp.positions import Positions
from descant.lsp.typing_help import completion_list, signature_help
from support.ide import at_cursor


def on_the_wire(answer):
    return converters.get_converter().unstructure(answer)


def listed(marked, **abilities):
    song, offset = at_cursor(marked)
    can = types.ClientCompletionItemOptions(**abilities)
    return completion_list(Positions(song.index, "utf-16"), completions(song, offset), can)


def inserted(marked, label, **abilities):
    return next(x.text_edit.new_text for x in listed(marked, **abilities).items if x.label == label)


def marked_option(marked, **abilities):
    """The option that a client marks, if it reads the answer as the specification says."""
    can = types.ClientSignatureInformationOptions(**abilities)
    sent = on_the_wire(signature_help(signature(*at_cursor(marked)), can))
    [only] = sent["signatures"]
    active = only["activeParameter"]
    assert active == sent["activeParameter"]
    if active is None:
        assert can.no_active_parameter_support
        return None
    return only["parameters"][active]["label"] if only["parameters"] else None


@pytest.mark.parametrize("takes_null", [True, None])
def test_signature_help_marks_the_typed_option_or_none(takes_null):
    can = {"no_active_parameter_support": takes_null}
    assert marked_option('audio: "a" {ga‸', **can) == "gain=dB"
    assert marked_option('audio: "a" {‸', **can) is None
    assert marked_option('audio: "a" {zz‸', **can) is None


def test_only_a_list_that_tab_may_accept_is_whole():
    words, chords = (listed(each, preselect_support=True) for each in ("tem‸", "chords: D‸"))
    assert [each.label for each in words.items if each.preselect] == ["tempo"]
    assert not words.is_incomplete
    assert chords.is_incomplete
    assert not any(each.preselect for each in (*chords.items, *listed("tem‸").items))


def test_names_stay_text_in_and_out_of_snippets():
    song = "[A $1}]\nlead: C4\n"
    assert inserted(song + "[‸", "A $1}", snippet_support=True) == r"A \$1\}]"
    assert inserted(song + "[‸", "A $1}") == "A $1}]"
    assert inserted(song + "‸", "tag") == "[Tag] like A $1}@1-2"


@pytest.mark.asyncio(loop_scope="session")
@pytest.mark.parametrize("text", ["", "# Soon\n", "title: Soon\nkey: G\n[Verse]\n"])
async def test_a_song_with_no_music_yet_is_no_error_but_is_not_built(editor, text):
    await editor.open(text)
    [found] = [each for each in editor.diagnostics if each.code == "empty-song"]
    assert found.severity == types.DiagnosticSeverity.Hint
    assert found.message.startswith("There is nothing to sing yet.\nStart with")
    command = types.ExecuteCommandParams("descant.build", [editor.uri])
    assert not (await editor.client.workspace_execute_command_async(command))["ok"]
