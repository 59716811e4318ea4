"""build_song's replies tell all as data, keep to the cap, and name calls that work."""

import json
import re
from pathlib import Path

import pytest

from descant.mcp.tool import MAX_REPLY, size_in_reply
from support.assistant import _call, refused, use
from support.drafts import clean_score

pytestmark = pytest.mark.usefixtures("folder")

RIFF = [{"name": "Riff", "chords": "Am | F |"}]
LONG = [{"name": f"Part {number} {'x' * 60}", "chords": "C | G | " * 20} for number in range(90)]


def whole(**arguments):
    _, text, data = _call("build_song", arguments)
    assert size_in_reply(data) <= MAX_REPLY
    assert "cut" not in data
    assert "The rest is cut" not in text
    assert text.endswith(data["next"])
    return data


def calls_in(step):
    """The calls that a next step spells out, as each tool's name and arguments."""
    return [
        (name, {key: json.loads(value) for key, value in re.findall(r'(\w+)=(".*?[^\\]")', inside)})
        for name, inside in re.findall(r"(edit_song|compile_song)\((.*?)\)", step)
    ]


def test_a_question_says_what_to_send_next():
    data = whole(mode="guided", path="new/mine.song")
    call = (
        'build_song(mode="guided", song=<the draft>, answer=<their answer>, path="new/mine.song")'
    )
    assert call in data["next"]
    assert "seed=7" in whole(song="[A]\nlyrics: hello", seed=7)["next"]


@pytest.mark.parametrize(
    "song",
    [
        {"key": "G", "sections": "verse-chorus"},
        {"key": "G", "sections": "build-drop"},
        {"key": "G", "sections": ["Intro", "Chorus", "Chorus"]},
        {"key": "G", "sections": RIFF},
        {"key": "G", "sections": ["Intro", {"name": "A", "melody": "G4 A4 B4 r |"}]},
        "key: G\nchords: G | D |\n",
        "key: G\nvoice alto: {gain=-3}\n[A]\nalto: G4 A4 B4 r |\n",
    ],
)
def test_a_song_with_no_words_names_calls_that_add_them_and_a_singer(song):
    data = whole(mode="direct", song=song)
    assert "list_singers()" in data["next"]
    lyrics, singer, build = calls_in(data["next"])
    for name, arguments in ((lyrics[0], lyrics[1] | {"text": "take me home"}), singer, build):
        use(name, **arguments)
    [voice] = clean_score(Path(data["song"]).read_text(encoding="utf-8")).voices
    assert [note.lyric for note in voice.notes[:3]] == ["take", "me", "home"]
    assert voice.singer == "Kasane Teto"


def test_the_call_that_sets_a_singer_keeps_the_language():
    data = whole(mode="direct", song={"key": "C", "language": "spanish", "sections": RIFF})
    name, arguments = calls_in(data["next"])[1]
    use(name, **arguments)
    assert 'voice lead: "Kasane Teto" spanish' in Path(data["song"]).read_text(encoding="utf-8")


def test_a_finished_song_has_its_facts_as_data():
    sections = [{"name": "A", "melody": "C4 D4 r:2 |", "lyrics": "go home"}]
    data = whole(mode="direct", song={"key": "C", "tempo": 60, "sections": sections})
    assert (data["bars"], data["seconds"], data["voices"][0]["note_count"]) == (1, 4, 2)
    assert "no words" not in data["next"]


@pytest.mark.parametrize("field", ["sections", "text"])
def test_a_long_song_goes_through_the_questions_and_loses_nothing(field):
    text = "".join(f"[{each['name']}]\nchords: {each['chords']}\n" for each in LONG)
    sent = {"sections": LONG, "text": text}[field]
    data = whole(song=text if field == "text" else {"sections": LONG}, mood="sad", seed=3)
    assert f"put back `{field}`" in data["next"]
    assert "what you sent before" in refused("build_song", song=data["draft"], answer="G")
    data = whole(song=data["draft"] | {field: sent}, answer="G")
    data = whole(song=data["draft"] | {field: sent}, answer="none")
    assert (data["seed"], data["mood"]["words"]) == (3, "sad")
    assert "text" not in data
    assert "read_file" in data["text_left_out"]
    score = clean_score(Path(data["song"]).read_text(encoding="utf-8"))
    assert (len(score.sections), score.bar_count()) == (90, 3600)
    assert score.sections[0].key.symbol == "G"


def test_a_text_keeps_the_answer_that_it_has_no_band():
    data = whole(mode="guided", song="title: A\nkey: C\ntempo: 90\n", answer="none")
    assert whole(mode="guided", song=data["draft"], answer="short")["done"]


def test_sections_are_an_answer_in_every_type_that_the_listing_names():
    song = {"name": "A", "key": "C", "tempo": 90, "style": "none"}
    data = whole(mode="guided", song=song, answer=["Intro", 2, {"name": "End", "bars": 1}])
    assert [each.name for each in clean_score(data["text"]).sections] == ["Intro", "2", "End"]
    for other in (None, True, 1.5, ["Verse"]):
        assert (
            "needs a name" in whole(mode="guided", song=song, answer=[other])["question"]["reason"]
        )


def test_many_problems_are_counted_where_they_do_not_fit():
    sections = [{"name": f"{n} {'x' * 70}", "bars": 1, "y" * 40: "z" * 300} for n in range(100)]
    song = {"key": "C", "style": "none", "sections": sections}
    data = whole(mode="direct", song=song)
    assert len(data["errors"]) + data["left_out"] == 100
    data = whole(song=song)
    assert len(data["warnings"]) + int(data["warnings_left_out"].split()[0]) == 100
    assert len(data["drafted"]) + int(data["drafted_left_out"].split()[0]) == 100


@pytest.mark.parametrize(
    ("arguments", "call"),
    [
        ({"song": {"key": "H"}}, 'with these mended. mode="assisted"'),
        ({"song": RIFF}, 'build_song(song={"sections": '),
        ({"answer": "C"}, "again without `answer`"),
        ({"path": "taken.svp"}, "again with another `path`"),
        ({"path": "../out.song"}, "Call build_song again without `path`"),
        ({"path": "a.mid"}, "export_song(path, output)"),
        ({"key": "C", "lyrics": "la"}, 'build_song(song={"key": "…", "sections": [{"name": '),
    ],
)
def test_a_refusal_names_the_call_that_would_work(arguments, call):
    Path("taken.svp").write_text("theirs")
    given = {"mode": "direct", "song": {"key": "C", "sections": RIFF}} | arguments
    assert call in refused("build_song", **given)
