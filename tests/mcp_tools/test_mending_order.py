"""What is worth checking stands out in a reply, and its advice can be followed."""

import re

import pytest

from support.assistant import use
from support.commands import write

pytestmark = pytest.mark.usefixtures("folder")


def checked(text):
    return use("check_song", text=text, fix=True)[1]


def test_range_warnings_of_one_cause_are_one():
    text = "voice lead: {range=C4-F4}\n[A]\nlead: G4=a F4=b A4=c C4=d |\n[B] like A\ntranspose: 2\n"
    text += "[C]\nlead: B3=a C4=b G4:2=c |\n"
    above, below = checked(text)["diagnostics"]
    assert "This stands for 2 more warnings like it, on lines 3 and 7." in above["help"]
    assert "below" in below["message"]


def test_phonemes_from_the_spelling_come_last():
    text = "language: spanish\nlead: C4=ba- D4=jo~el E4:2=sol |\nlead: C4=oh D4:2=no{vib} r |\n"
    assert [at["code"] for at in checked(text)["changes"]] == ["bad-option", "word-fragments"]


def test_a_clash_that_is_left_is_told():
    text = "key: Am\nchords: E7 |\nlead: C5:4=oh |\nalto: follow lead 4th below\n"
    [remark] = checked(text)["harmony"]
    assert remark.startswith("Line 4: alto sings G against the G# of E7 (bar 1).")


@pytest.mark.parametrize("voice", ['"Kevin" italian', '"Natalie" french', '"Teto Lite" spanish'])
def test_the_call_that_names_another_singer_works(voice):
    song = write("a.song", f"voice lead: {voice}\nlead: C4:4=la |\n")
    [found] = use("check_song", path="a.song")[1]["diagnostics"]
    [call] = (line for line in found["help"] if "edit_song" in line)
    use("edit_song", path="a.song", **dict(re.findall(r'(\w+)="([^"]*)"', call)))
    assert use("check_song", path="a.song")[1]["diagnostics"] == []
    assert voice.split()[-1] in song.read_text()
