"""Edits of songs in which one voice harmonizes another."""

from pathlib import Path

import pytest

from descant.language.analysis import analyse
from support.assistant import use

pytestmark = pytest.mark.usefixtures("folder")

VERSE = """key: C
[Verse]
chords: C |
lead: C4 D4 E4 F4 |
lyrics: take me home now
alto: harmonize lead below
"""


def edited(song, action, **arguments):
    Path("a.song").write_text(song)
    reply, told = use("edit_song", path="a.song", action=action, **arguments)
    assert told["ok"], reply
    voices = analyse(Path("a.song").read_text()).score.voices
    return {voice.name: voice.notes for voice in voices}, told


def words(notes):
    return " ".join(note.lyric for note in notes)


@pytest.mark.parametrize(
    ("voice", "of_lead"), [("lead", "red green blue sky"), ("alto", "one two three four")]
)
def test_a_voice_gets_new_words_in_a_copy_with_a_shared_line(voice, of_lead):
    song = f"{VERSE}[Verse 2] like Verse\nlyrics: one two three four\n"
    sung, _ = edited(song, "lyrics", section="Verse 2", voice=voice, text="red green blue sky")
    assert words(sung["lead"]) == f"take me home now {of_lead}"
    assert words(sung["alto"]) == "take me home now red green blue sky"


def test_notes_appended_to_a_following_voice_come_after_its_harmony():
    sung, _ = edited(VERSE, "append", text="alto: G3:4=oh |")
    assert words(sung["alto"]) == "take me home now oh"
    assert sung["alto"][-1].onset == 4


def test_a_harmony_in_a_pickup_goes_by_the_chord_before_and_the_reply_says_so():
    song = """key: C
[Verse]
chords: C |
lead: C4:3=la r |
[Chorus]
chords: F |
lead: ... G4=so | A4:4=row |
alto: harmonize lead below
"""
    sung, told = edited(song, "transpose", section="Verse", semitones=3)
    assert told["also_changed"] == [{"section": "Chorus", "changed": ["pickup"]}]
    assert [note.pitch for note in sung["alto"]] == [63, 65]
