"""build_song's `mood`. Most songs here have no band, to keep the tests quick."""

import pytest

from support.assistant import refused, use
from support.drafts import clean_score

pytestmark = pytest.mark.usefixtures("folder")

WORDS = [{"name": "Verse", "lyrics": "The kettle hums a little tune / And no one comes to tea"}]
RIFF = [{"name": "Riff", "chords": "Am |"}]


def recommended(data):
    [value] = [each["value"] for each in data["question"]["options"] if each["recommended"]]
    return value


@pytest.mark.parametrize(
    ("mood", "expected"),
    [
        ("triste", {"key": "Am", "tempo": 65, "style": "ballad", "feel": "flowing"}),
        ("happy", {"key": "C", "tempo": 113, "style": "pop", "feel": "straight"}),
        ("dark and driving", {"key": "Em", "tempo": 172, "style": "metal", "feel": "doubleKick"}),
    ],
)
def test_a_mood_sent_once_steers_the_same_eight_questions(mood, expected):
    _, data = use("build_song", mode="guided", mood=mood)
    asked = [data["question"]["field"]]
    for _ in range(7):
        _, data = use("build_song", mode="guided", song=data["draft"], answer=recommended(data))
        asked.append(data["question"]["field"])
    assert asked == ["name", "key", "tempo", "style", "feel", "kit", "tuning", "sections"]
    assert data["draft"].items() >= (expected | {"mood": mood}).items()


def test_a_stated_style_and_tempo_steer_with_it():
    assert recommended(use("build_song", song={"style": "metal", "mood": "happy"})[1]) == "E"
    song = {"key": "C", "tempo": 70, "mood": "energetic"}
    assert recommended(use("build_song", song=song)[1]) not in ("rock", "edm", "metal")


@pytest.mark.parametrize("first", [{"mood": "sad"}, {"mood": ["sad"]}, {}])
def test_a_text_carries_its_mood_between_questions(first):
    song = "title: Tea\n" + ("" if first else "mood: sad\n") + "[Verse]\nlyrics: No one comes\n"
    _, data = use("build_song", song=song, **first)
    _, data = use("build_song", song=data["draft"], answer="Dm")
    assert recommended(data) == "ballad"
    _, data = use("build_song", song=data["draft"], answer="none")
    assert data["mood"]["chose"] == {"tempo": 65}
    assert "tempo: 65\n" in data["text"]
    assert "build_song" not in data["text"]


def test_the_reply_says_what_the_mood_chose():
    song = {"style": "pop", "sections": [{"name": "A", "bars": 1}]}
    text, data = use("build_song", mode="direct", mood="sad", song=song)
    chose = {"key": "Am", "tempo": 95, "feel": "halfTime", "preset": "WARM"}
    assert data["mood"]["chose"] == chose
    assert all(f"{name}: {value}\n" in data["text"] for name, value in chose.items())
    assert "It chose key Am, tempo 95, feel halfTime and preset WARM." in text
    # One bar is the tonic in any mood.
    assert data["mood"]["shaped"] == []


def test_it_shapes_a_draft_in_a_stated_key_and_tempo():
    song = {"key": "C", "tempo": 100, "sections": WORDS}
    _, plain = use("build_song", mode="direct", song=song, seed=1)
    _, sad = use("build_song", mode="direct", song=song | {"mood": "sad"}, seed=1)
    assert "mood" not in plain
    assert (sad["mood"]["chose"], sad["mood"]["shaped"]) == ({}, ["chords", "melody"])
    assert "key: C\ntempo: 100\n" in sad["text"]
    assert sad["text"] != plain["text"]


@pytest.mark.parametrize(
    "song",
    [
        {"key": "D", "tempo": 200, "style": "pop", "feel": "tresillo", "preset": "DRY"}
        | {"sections": RIFF},
        "[A]\nkey: D\ntempo: 200\nchords: D |\nlead: 1 2 3 4 |\n",
    ],
)
def test_what_was_stated_stays(song):
    _, plain = use("build_song", mode="direct", song=song)
    text, sad = use("build_song", mode="direct", song=song, mood="sad")
    assert sad["text"] == plain["text"]
    assert "It filled in no missing setting, and changed no draft." in text


def test_it_picks_no_key_for_music_that_was_given():
    for song in ({"sections": RIFF}, "lead: 1 2 3 4 |"):
        assert "key: It is missing" in refused("build_song", mode="direct", song=song, mood="sad")


def test_what_replaces_an_unusable_value_is_what_is_written():
    song = {"key": "Am", "style": "rock", "feel": "wobbly", "tempo": "x", "sections": RIFF}
    _, data = use("build_song", song=song, mood="sad")
    used = [warning.rpartition("Used ")[2] for warning in data["warnings"]]
    assert used == ["`115` instead.", "`halfTime` instead."]
    assert clean_score(data["text"]).tempos[0].bpm == 115
    assert "feel: halfTime\n" in data["text"]


def test_a_mood_that_is_not_understood_is_said_so_and_not_used():
    song = {"key": "C", "style": "none", "sections": WORDS}
    _, plain = use("build_song", song=song)
    for mode in ("assisted", "guided"):
        _, data = use("build_song", mode=mode, song=song, mood="purple")
        [warning] = data["warnings"]
        assert all(part in warning for part in ("not understood", "bittersweet", "left out"))
        assert "mood" not in data
        assert data["text"] == plain["text"] if data["done"] else "mood" not in data["draft"]
    assert "bittersweet" in refused("build_song", mode="direct", song=song, mood="purple")
    _, data = use("build_song", mode="direct", song=song, mood="sad and purple")
    assert data["mood"]["read_as"] == ["sad"]
    assert "left out: `purple`" in data["warnings"][0]
