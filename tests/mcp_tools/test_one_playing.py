"""Edits of a section that has copies, and of words that several voices sing."""

import ast
import re
from pathlib import Path

import pytest

from descant.language.analysis import analyse
from descant.score.model import notes_of_section
from support.assistant import refused, use

DUET = """\
voice second: english
[Verse 1]
chords: C | G |
lead: ... G3:.5=I C4:.5=was | E4=walk- E4=ing D4=home C4=a- | E4:3=lone r |
[Chorus]
chords: F | G | C |
lead: A4=Car- A4=ry C5:2=me | B4=home A4=the G4=way r | G4:2=home r:2 |
second: F4=Car- F4=ry A4:2=me | r:4 | E4:2=home r:2 |
[Verse 2] like Verse 1
lyrics: And the morn-ing came a-gain
[Chorus]
[Bridge]
meter: 3/4
second: A3=If C4=you E4=fall |
[Last Chorus] like Chorus
meter: 4/4
transpose: 2
"""
CHOIR = """\
key: G
[Verse]
chords: G | D |
soprano: G4 A4 (B4 ~C5) D5 | B4:3 r |
alto: D4 D4 G4 G4 | G4:2 ~D4 r |
lyrics: Light the lamp at dusk
tenor: follow soprano octave below
[Verse] x2
[Ending] like Verse
soprano@2: G4:4=last |
chords@2: G |
"""


@pytest.fixture(autouse=True)
def _in_a_folder(tmp_path, monkeypatch):
    (tmp_path / "songs").mkdir()
    monkeypatch.chdir(tmp_path / "songs")


def saved(text):
    Path("a.song").write_bytes(text.encode())
    return sung()


def edit(action, **arguments):
    return use("edit_song", path="a.song", action=action, **arguments)


def refusal(action, **arguments):
    return refused("edit_song", path="a.song", action=action, **arguments)


def sung():
    """For each playing and voice, its pitches and its words."""
    analysis = analyse(Path("a.song").read_bytes().decode())
    assert not analysis.errors
    return [
        {
            voice.name: ([at.pitch for at in notes], " ".join(at.lyric for at in notes))
            for voice in analysis.score.voices
            if (notes := notes_of_section(voice.notes, playing))
        }
        for playing in analysis.score.sections
    ]


def differing(before):
    pairs = enumerate(zip(before, sung(), strict=True))
    return {(at, voice) for at, (a, b) in pairs for voice in a | b if a.get(voice) != b.get(voice)}


def calls_in(text):
    calls = (ast.parse(at).body[0].value for at in re.findall(r"edit_song\(path=.*\)", text))
    return [{at.arg: ast.literal_eval(at.value) for at in call.keywords} for call in calls]


CHANGES = [
    ("transpose", {"semitones": 1}, "notes"),
    ("replace", {"old": "the way", "text": "my way"}, "words"),
    ("replace", {"old": "B4=home", "text": "D5=home"}, "notes"),
    ("lyrics", {"voice": "lead", "text": "a b c d e f g"}, "words"),
    ("replace_section", {"text": "lead: C4:3=oh r |"}, "notes"),
    ("append", {"text": "lead: C4:3=oh r |"}, "notes"),
]


@pytest.mark.parametrize(("action", "arguments", "part"), CHANGES)
def test_the_copies_that_change_are_named_with_the_way_to_spare_them(action, arguments, part):
    saved(DUET)
    text, data = edit(action, section="Chorus", occurrence=1, **arguments)
    assert [at["section"] for at in data["also_changed"]] == ["Chorus#2", "Last Chorus"]
    assert all(part in at["changed"] for at in data["also_changed"])
    assert "[Chorus#2]" in text
    assert 'section="Chorus#1"' in text
    assert 'section="Chorus#1"' in data["notices"][0]


@pytest.mark.parametrize(
    ("name", "place", "line_end"), [("Chorus#1", 1, "\r\n"), ("Chorus#2", 3, "\n")]
)
@pytest.mark.parametrize(("action", "arguments", "part"), CHANGES)
def test_a_numbered_playing_changes_alone(action, arguments, part, name, place, line_end):
    before = saved(DUET.replace("\n", line_end))
    _, data = edit(action, section=name, **arguments)
    assert {at for at, _ in differing(before)} == {place}
    assert "also_changed" not in data


@pytest.mark.parametrize("time", [1, 2, 3])
@pytest.mark.parametrize(
    ("action", "arguments"),
    [
        ("transpose", {"semitones": -2}),
        ("replace", {"old": "lamp", "text": "fire"}),
        ("lyrics", {"text": "Shut the door at night"}),
    ],
)
def test_one_playing_of_a_repeat_changes_alone_in_every_voice(action, arguments, time):
    before = saved(CHOIR)
    edit(action, section=f"Verse#{time}", **arguments)
    assert differing(before) == {(time - 1, voice) for voice in ("soprano", "alto", "tenor")}


def test_a_numbered_playing_is_removed_or_gets_a_neighbour():
    before = saved(CHOIR)
    edit("insert_section", after="Verse#2", text="[Rest]\nbars: 1")
    assert sung() == [*before[:2], {}, *before[2:]]
    edit("remove_section", section="Verse#1")
    assert sung() == [before[1], {}, *before[2:]]
    assert 'section="Verse#2"' in refusal("transpose", section="Verse#7", semitones=1)


def test_a_setting_that_would_move_the_copies_of_one_playing_is_refused():
    saved(DUET)
    text = refusal("set", section="Chorus#1", setting="transpose", value="1")
    assert "would also change [Chorus#2]" in text
    assert 'section="Chorus", occurrence=1' in text


def test_a_copy_gets_its_own_words_and_keeps_them_changeable():
    before = saved(DUET)
    edit("replace", old="the way", text="my way", section="Chorus", occurrence=2)
    assert "[Chorus]\nlead lyrics: Car-ry me home my way home\n" in Path("a.song").read_text()
    edit("replace", old="Carry me", text="Follow me", section="Chorus", occurrence=2)
    assert differing(before) == {(3, "lead"), (3, "second")}
    assert [words for _, words in sung()[3].values()] == [
        "Follow + me home my way home",
        "Follow + me home",
    ]


def test_a_word_is_not_found_inside_a_keyword():
    before = saved(DUET)
    edit("replace", old="me", text="us", section="Last Chorus")
    assert differing(before) == {(5, "lead"), (5, "second")}
    assert sung()[5]["second"][1] == "Carry + us home"


@pytest.mark.parametrize(
    ("aim", "playings", "voices"),
    [
        ({"section": "Chorus"}, (1, 3, 5), ("lead", "second")),
        ({}, (1, 3, 5), ("lead", "second")),
        ({"section": "Chorus", "voice": "second"}, (1, 3, 5), ("second",)),
        ({"section": "Chorus", "bars": "1"}, (1, 3, 5), ("lead", "second")),
        ({"bars": "4"}, (1,), ("lead", "second")),
    ],
)
def test_voices_that_sing_words_together_change_together(aim, playings, voices):
    before = saved(DUET)
    edit("replace", old="Carry me", text="Take me there", **aim)
    assert differing(before) == {(at, voice) for at in playings for voice in voices}
    assert sung()[1]["second"][1] == "Take me there home"


def test_a_voice_is_picked_from_those_that_share_a_line():
    before = saved(CHOIR)
    edit("replace", old="lamp", text="fire", section="Verse#1", voice="soprano")
    assert differing(before) == {(0, "soprano"), (0, "tenor")}


@pytest.mark.parametrize(
    ("parts", "old", "new", "words"),
    [
        (("朋友 曾", "朋友 经"), "朋友", "同学", ["同 学 曾", "同 学 经"]),
        (("空(そら)に", "空(そら)で"), "空", "海(うみ)", ["う み に", "う み で"]),
    ],
)
def test_characters_that_two_voices_sing(parts, old, new, words):
    saved("[A]\nlead: C4 D4 E4 r\nlyrics: {}\nalto: A3 B3 C4 r\nlyrics: {}\n[A]\n".format(*parts))
    edit("replace", old=old, text=new, section="A#2")
    edit("replace", old=old, text=new, section="A", occurrence=1)
    assert [[at for _, at in playing.values()] for playing in sung()] == [words, words]
    assert old not in Path("a.song").read_text()


@pytest.mark.parametrize(
    ("song", "aim", "changes"),
    [
        (DUET, {"section": "Chorus"}, [3, 6]),
        (DUET, {}, [1, 3, 6]),
        ("[A]\nlead: ... C4=home | D4=home E4=home r:2 |\n", {"section": "A"}, [1, 1, 1]),
        ("lead: C4=home D4=home r:2 |\n", {}, [1, 1]),
    ],
)
def test_each_call_in_a_list_of_places_changes_its_own(song, aim, changes):
    results = []
    saved(song)
    for call in calls_in(refusal("replace", old="home", text="now", **aim)):
        saved(song)
        use("edit_song", **call)
        results.append(str(sung()))
    assert [each.count("now") for each in results] == changes
    assert len(set(results)) == len(results)


def test_a_voice_and_bars_pick_among_notes_too():
    before = saved(DUET)
    edit("replace", old="G4", text="A4", section="Chorus", voice="lead", bars="3")
    assert sung()[1]["lead"][0] == [*before[1]["lead"][0][:-1], 69]


@pytest.mark.parametrize(
    ("song", "name", "place"),
    [
        (DUET, "Verse 1", 0),
        (DUET, "Chorus#1", 1),
        (DUET + "[Verse 3] like Verse 1 x2\n", "Verse 1", 0),
        (DUET + "[Tag] like Verse 2@2\n", "Verse 2", 2),
        (CHOIR, "Verse#1", 0),
        (CHOIR.replace("lamp at", "lamp &up at"), "Verse#1", 0),
        ("[A]\nkey: D\nlead: 1 2 3 r\n[B]\nkey: F\nlead: 1:4\n[C] like A\n[D]\nlead: 1", "A", 0),
    ],
)
def test_the_copies_of_a_removed_section_keep_their_music(song, name, place):
    before = saved(song)
    text, _ = edit("remove_section", section=name)
    assert sung() == before[:place] + before[place + 1 :]
    assert "now written out" in text


@pytest.mark.parametrize(
    ("word", "aim", "left"),
    [
        ("none", {}, [0, 0, 0]),
        ("off", {"section": "Chorus#1"}, [0, 7, 7]),
        ("Remove", {"section": "Chorus#2"}, [7, 0, 7]),
        ("no harmony", {"section": "Chorus", "bars": "2"}, [4, 4, 4]),
        ("none", {"section": "Chorus#1", "words": "the way"}, [5, 7, 7]),
    ],
)
def test_a_harmony_is_taken_out_of_its_aim(word, aim, left):
    before = saved(DUET.replace("[Verse 2]", "alto: harmonize lead below\n[Verse 2]"))
    edit("harmony", text=word, **aim)
    assert [len(sung()[at].get("alto", [[]])[0]) for at in (1, 3, 5)] == left
    assert {voice for _, voice in differing(before)} == {"alto"}


@pytest.mark.parametrize(
    ("mark", "aim", "section", "value"),
    [
        ("rit.", {}, "Last Chorus", "120:4 120>90:8"),
        ("slow down", {"section": "Last Chorus", "bars": "3"}, "Last Chorus", "120:8 120>90:4"),
        ("accel. to 140", {"section": "Bridge"}, "Bridge", "120>140:3"),
        ("tempo=80", {"section": "Verse 2"}, "Verse 2", "80"),
        ("faster", {}, None, "132"),
    ],
)
def test_a_tempo_among_marks_gets_the_call_that_sets_it(mark, aim, section, value):
    saved(DUET)
    text = refusal("expression", text=mark, **aim)
    [call] = calls_in(text)
    assert (call.get("section"), call["setting"], call["value"]) == (section, "tempo", value)
    assert "breathier" not in text
    assert not use("edit_song", **call)[1]["diagnostics"]


def test_an_occurrence_serves_the_sections_of_marks():
    saved(DUET)
    marks = [{"mark": "f", "section": "Chorus"}, {"mark": "p", "section": "Bridge"}]
    text, _ = edit("expression", marks=marks, occurrence=2)
    assert "[Chorus#2]" in text
    assert "[Chorus#1]" not in text
    assert "[Bridge]" in text


@pytest.mark.parametrize("name", ["A#1", "A#2"])
@pytest.mark.parametrize(
    ("language", "words", "old", "new"),
    [
        ("mandarin", "我在烟雨", "雨", "ぬ"),
        ("english", "da me la no", "no", "ぬ"),
        ("japanese", "さくらの", "の", "night"),
    ],
)
def test_words_that_are_only_written_out_keep_their_language(name, language, words, old, new):
    saved(f"voice lead: {language}\n[A]\nlead: C4 D4 E4 F4 |\nlyrics: {words}\n[A]\n")
    edit("replace", old=old, text=new, section=name)
    assert str(sung()).count(new) == 1
    [voice] = analyse(Path("a.song").read_text()).score.voices
    kept = [note for note in voice.notes if note.lyric != new]
    assert {note.options.language or voice.language for note in kept} == {language}


def test_a_word_is_not_replaced_with_another_that_shares_its_note():
    saved("[A]\nlead: C4 D4 E4 r |\nlyrics: oh you~are here\n[A]\n")
    [call] = calls_in(refusal("replace", old="you", text="we", section="A#2"))
    assert call["old"] == "you are"


def test_a_word_joins_an_exception_that_its_note_has():
    before = saved(DUET)
    edit("expression", text="slide", words="way", section="Chorus#1")
    edit("replace", old="the way", text="my road", section="Chorus#1")
    edit("replace", old="my road", text="our street", section="Chorus#1")
    assert "=way -> =street{slide}" in Path("a.song").read_text()
    assert differing(before) == {(1, "lead")}


def test_a_harmony_loses_its_pickup_and_then_its_track():
    saved(DUET)
    edit("harmony", section="Verse 1")
    edit("harmony", text="off", section="Verse 1", words="I was walking")
    assert sung()[0]["harmony"][1] == "home alone +"
    edit("harmony", text="off")
    assert Path("a.song").read_text() == f"voice lead:\n{DUET}"


def test_a_breath_with_more_room_is_no_change_of_its_section():
    Path("b.song").write_text(
        "[Verse]\nlead: C4:2.5=la{breath} r:1.5 |\n"
        "[Chorus]\nlead: ... E4=so | F4:4=high |\n[Outro]\nlead: r:2 C4:2=end |\n"
    )
    _, told = use("edit_song", path="b.song", action="remove_section", section="Chorus")
    assert told["ok"]
    assert "also_changed" not in told
