"""Answers that leave the choice, and what survives an export."""

import json
import re

import pytest

from support.assistant import refused, use
from support.commands import write
from support.sequences import Result, ust

pytestmark = pytest.mark.usefixtures("folder")


@pytest.mark.parametrize("mode", ["assisted", "guided"])
@pytest.mark.parametrize("answer", ["you choose", "Any", "recommended", "It's up to you!"])
def test_an_answer_that_leaves_the_choice_takes_the_recommended_option(mode, answer):
    _, asked = use("build_song", mode=mode, song={"name": "A"}, mood="sad")
    for _ in range(1 if mode == "assisted" else 6):
        field, options = asked["question"]["field"], asked["question"]["options"]
        _, asked = use("build_song", mode=mode, song=asked["draft"], answer=answer)
        assert [asked["draft"][field]] == [at["value"] for at in options if at["recommended"]]


def test_no_song_is_named_you_choose():
    _, asked = use("build_song", mode="guided", answer="you choose")
    assert (asked["question"]["field"], asked["draft"]) == ("name", {})
    assert "make one up" in asked["question"]["reason"]
    _, asked = use("build_song", mode="guided", answer="Any Day Now")
    assert asked["draft"] == {"name": "Any Day Now"}


@pytest.mark.parametrize("sent", [{"mood": "sad"}, {"song": {"name": "B"}, "path": "b.song"}])
def test_a_direct_call_that_lacks_fields_is_given_the_whole_call(sent):
    call = re.search(r"Call build_song\((.*)\)\.", refused("build_song", mode="direct", **sent))[1]
    arguments = json.loads("{" + re.sub(r"(\w+)=", r'"\1": ', call) + "}")
    assert arguments.keys() == {"mode", "song", *sent}
    assert use("build_song", **arguments)[1]["done"]


@pytest.mark.parametrize(
    ("lyrics", "sung"),
    [
        ("ぼ く の 吐 い た 白 い 息", "ぼ く の 吐 い た 白 い 息"),
        ("空 に 休 む 雲 の 中 へ", "空 に 休 む 雲 の 中 へ"),
        ("あ 息 い 息 う 息 え 咳", "あ br い br う br え 咳"),
        ("あ 息 い 吐", "あ br い br"),
    ],
)
def test_a_breaths_kanji_is_a_word_among_other_kanji(lyrics, sung):
    assert Result(ust(*lyrics.split()), "a.ust").lyrics == sung.split()


def test_an_export_of_a_project_says_nothing_of_a_songs_lines():
    voices = "".join(f"{name}: C4{{detune=5}}\n" for name in ("lead", "alto", "tenor", "bass"))
    write("a.song", voices)
    use("compile_song", path="a.song")
    assert "`ignore:` line" in use("import_song", path="a.svp", output="b.song")[0]
    text, _ = use("export_song", path="a.svp", output="a.ustx")
    assert "ignore" not in text
    assert "The text" not in text
