"""edit_song's `set` and `transpose`: what they change, and what they say of the rest."""

import json
import re
from pathlib import Path

import pytest

from descant.language.analysis import analyse
from support.assistant import refused, use
from support.commands import write
from support.projects import loaded, notes_of

pytestmark = pytest.mark.usefixtures("folder")
SONG = """\
key: C
tempo: 92
voice lead: "SOLARIA" english
voice harmony: "SOLARIA" english {gain=-6 mode.Airy=40}
[Verse]
chords: C | F | G |
lead: E4=one F4=two A4:2=three | A4:2=four E4:2=five | D4:4=six |
harmony: follow lead 3rd below
[End] like Verse
tempo: 92:4 92>60:8
"""


def edit(action="set", **arguments):
    return use("edit_song", path="a.song", action=action, **arguments)[1]


def text():
    return Path("a.song").read_text(encoding="utf-8")


def follow(advice):
    """Make each call of edit_song that a reply names."""
    calls = re.findall(r"edit_song\((.*?)\)", advice)
    assert calls
    for call in calls:
        use("edit_song", **json.loads("{" + re.sub(r"(\w+)=", r'"\1": ', call) + "}"))


def music():
    song = analyse(text())
    assert song.ok
    notes = [[at[:4] for at in voice.notes] for voice in song.score.voices]
    return notes, [(at.onset, at.chord) for at in song.score.chords if at.chord]


@pytest.mark.parametrize(
    ("value", "line"),
    [
        ('"Kevin"', '"Kevin" english {gain=-6 mode.Airy=40}'),
        ("Kevin", '"Kevin" english {gain=-6 mode.Airy=40}'),
        ('"Kevin', '"Kevin" english {gain=-6 mode.Airy=40}'),
        ("'Kevin'", '"Kevin" english {gain=-6 mode.Airy=40}'),
        ("Kasane Teto (Lite) japanese", '"Kasane Teto (Lite)" japanese {gain=-6 mode.Airy=40}'),
        ("Choir Voices #1 {}", '"Choir Voices #1" english'),
        ("spanish", '"SOLARIA" spanish {gain=-6 mode.Airy=40}'),
        ("{pan=.5}", '"SOLARIA" english {pan=.5}'),
        ("", "english {gain=-6 mode.Airy=40}"),
    ],
)
def test_a_singer_changes_only_the_parts_of_a_voices_line_that_it_names(value, line):
    write("a.song", SONG)
    assert edit(setting="singer", voice="harmony", value=value)["ok"]
    assert text().split("\n")[3] == f"voice harmony: {line}".strip()


def test_a_voices_line_is_replaced_whole_and_the_reply_names_what_is_lost():
    write("a.song", SONG)
    [lost] = edit(setting="voice harmony", value='"Kevin" english')["notices"]
    assert text().split("\n")[3] == 'voice harmony: "Kevin" english'
    assert "no longer has `{gain=-6 mode.Airy=40}`" in lost
    assert 'setting="singer" with voice="harmony"' in lost


def test_the_reply_says_what_a_voice_keeps_and_loses():
    write("a.song", SONG)
    kept, modes = edit(setting="singer harmony", value="Kevin")["notices"]
    assert "keeps `english {gain=-6 mode.Airy=40}`" in kept
    assert "Kevin is not known to have: `Airy`" in modes
    notices = edit(setting="singer harmony", value="{gain=-3}")["notices"]
    assert notices[1] == "`voice harmony` no longer has `mode.Airy=40`."


@pytest.mark.parametrize(
    ("sent", "singers"),
    [
        ({"setting": "singer"}, ["Kevin", "SOLARIA"]),
        ({"setting": "singer", "voice": "harmony"}, ["SOLARIA", "Kevin"]),
        ({"setting": "Singer harmony"}, ["SOLARIA", "Kevin"]),
    ],
)
def test_singer_is_a_setting(sent, singers):
    write("a.song", SONG)
    edit(**sent, value="Kevin")
    assert [voice.singer for voice in analyse(text()).score.voices] == singers


def test_a_new_key_says_first_what_did_not_move_and_names_the_calls_that_move_it():
    write("a.song", SONG)
    edit("transpose", semitones=2)
    wanted = text()
    write("a.song", SONG)
    reply = edit(setting="key", value="D")
    assert reply["summary"].startswith(
        "The key is now D major, but this is no transposition: 12 notes of `lead`, "
    )
    assert "6 chords did not move, and 8 notes of `harmony` did" in reply["summary"]
    follow(reply["next"])
    assert text() == wanted


def test_a_first_key_names_no_transposition_that_would_be_refused():
    write("a.song", "lead: D4 F#4")
    assert "transpose" not in edit(setting="key", value="D")["next"]


def test_a_new_key_for_degrees_needs_no_warning():
    write("a.song", "key: C\nchords: I | V |\nlead: 1 2 3 4")
    assert edit(setting="key", value="D")["summary"].startswith("Saved")


@pytest.mark.parametrize(
    ("song", "key", "semitones"),
    [
        ("key: C", "G", -5),
        ("key: C", "f major", 5),
        ("key: C", "Gb", -6),
        ("key: Am", "C minor", 3),
        ("key: C\ntranspose: 2", "E", 2),
        ("", "D", 2),
        ("key: C", "C", 0),
    ],
)
def test_transpose_goes_to_a_key_by_the_shorter_way(song, key, semitones):
    write("a.song", f"{song}\nlead: C4")
    before = music()[0][0][0][2]
    edit("transpose", value=key)
    assert music()[0][0][0][2] == before + semitones


def test_transpose_refuses_a_key_that_it_cannot_reach():
    write("a.song", "lead: F#4")
    assert "states no key" in refused("edit_song", path="a.song", action="transpose", value="D")
    write("a.song", SONG)
    assert "`semitones`" in refused("edit_song", path="a.song", action="transpose", value="+2")
    refusal = refused("edit_song", path="a.song", action="transpose", value="Dm")
    assert "transposing keeps the mode" in refusal
    follow(refusal)
    assert text().startswith("key: D\n")


def test_a_new_tempo_names_the_later_ones_and_the_calls_that_scale_them():
    write("a.song", SONG + "[End]\ntempo: 46")
    reply = edit(setting="tempo", value="110")
    assert "left as it is: `tempo: 92:4 92>60:8` in [End]" in reply["summary"]
    follow(reply["next"])
    assert re.findall("tempo: (.*)", text()) == ["110", "110:4 110>72:8", "55"]


@pytest.mark.parametrize("meter", ["3/4", "6/8", "2/4"])
@pytest.mark.parametrize(
    "song",
    [
        SONG,
        "chords: C G | Am\nlead: C4 D4 E4 F4|G4:3 r |\nlyrics: one two three four | five",
        "phrase a: C4:4 | D4:2\n[A] x2\nbars: 3\nchords: I\nlead: $a E4:2 | -:2 r:2 |\n"
        "lead.tension: 0:4 | .5\nalto@2: G3:4 |\nexcept lead@2.3: E4 -> F4\n"
        "[B] like A\nchords@2: F |\n[C]\nchords@2: G:3 C:1 |\nlead: ... G3 | C4:4 | D4:4 |",
    ],
)
def test_a_new_meter_moves_the_bar_lines_and_no_note_or_chord(song, meter):
    write("a.song", song)
    before = music()
    assert "The bar lines were moved" in edit(setting="meter", value=meter)["notices"][0]
    assert music() == before
    assert [str(each) for _, each in analyse(text()).score.meters] == [meter]


def test_a_copy_with_a_meter_of_its_own_keeps_its_chords():
    write("a.song", "[A]\nchords: C | G |\nlead: C4:4 | D4:4 |\n[B] like A\nmeter: 4/4")
    before = music()
    edit(setting="meter", value="2/4")
    assert music() == before


def test_notes_are_tied_and_chords_held_over_the_new_bar_lines():
    write("a.song", "chords: C | G |\nlead: C4:2=one D4:2=two | E4:4=three |  # tune\n")
    edit(setting="meter", value="3/4")
    assert text() == (
        "meter: 3/4\nchords: C | -:1 G:2 | - |\n"
        "lead: C4:2=one D4=two | - E4:2=three | -:2  # tune\n"
    )


def test_a_meter_that_the_music_was_written_for_is_only_stated():
    write("a.song", song := "chords: C | G |\nlead: C4 D4 E4 | G4:3 |")
    edit(setting="meter", value="3/4")
    assert text() == f"meter: 3/4\n{song}"


UNEVEN = "[A]\nlead: C4:4 |\n[B]\nlead: D4:4 |"


def test_a_meter_that_the_sections_do_not_fill_says_so_and_advises_no_mending():
    write("a.song", UNEVEN)
    reply = edit(setting="meter", value="3/4")
    assert "a section must fill whole bars, and [A] has 4 beats" in reply["summary"]
    assert "fix" not in reply["next"]
    follow(reply["next"])
    assert text() == UNEVEN


def with_meter_in_the_project(song):
    write("a.song", song)
    use("compile_song", path="a.song")
    use("edit_svp_notes", path="a.svp", edits=[{"op": "set_meter", "meter": "3/4"}])
    return use("list_songs")[1]["songs"][0]["next"]


def test_list_songs_names_the_call_that_states_a_projects_meter():
    advice = with_meter_in_the_project(SONG)
    notes = notes_of(loaded("a.svp"))
    follow(advice)
    use("compile_song", path="a.song")
    assert notes_of(loaded("a.svp")) == notes
    assert use("list_songs")[1]["songs"][0]["status"] == "in step"


def test_list_songs_names_no_call_for_a_meter_that_the_text_cannot_take():
    assert "edit_song" not in with_meter_in_the_project(UNEVEN)


@pytest.mark.parametrize(
    ("wanted", "found", "absent"),
    [
        ("male", "Kevin", "SOLARIA"),
        ("female english voice", "SOLARIA", "Kevin"),
        ("Tenor", "Kevin", "ASTERIAN"),
        ("bass", "ASTERIAN", "Kevin"),
    ],
)
def test_singers_are_found_by_range(wanted, found, absent):
    _, data = use("list_singers", filter=wanted)
    names = [row.split(":")[0].removesuffix(" *") for row in data["catalogue"]]
    assert (found in names, absent in names) == (True, False)
    assert data["by_range"].startswith("This went by range")


def test_a_singers_two_ranges_are_told_apart():
    assert "E3-G5 (~E3-C6)" in use("list_singers", filter="SOLARIA")[1]["catalogue"][0]
    write("a.song", 'voice lead: "SOLARIA"\nlead: D6')
    assert "estimated outer range of SOLARIA (E3-C6)" in use("check_song", path="a.song")[0]
