"""edit_song's `append`, and the calls that edit_song's refusals name."""

from pathlib import Path

import pytest

from descant.language.analysis import analyse
from support.assistant import refused, use
from support.commands import write

pytestmark = pytest.mark.usefixtures("folder")

VERSE = "[Verse]\nchords: C | G |\nlead: C4:4 | D4:4 | E4:4 | F4:4 |\nlyrics: a b c d"
MORE = "lead: G4:4 | A4:4 |\nlyrics: e f"


def appended(song, text, **arguments):
    Path("a.song").write_bytes(song.encode())
    reply, told = use("edit_song", path="a.song", action="append", text=text, **arguments)
    assert told["ok"], reply
    return Path("a.song").read_bytes().decode(), reply


def words(text):
    return "".join(note.lyric for note in analyse(text).score.voices[0].notes)


@pytest.mark.parametrize("ending", ["", "\n", " # last", "\n\n"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_lines_go_at_the_end_with_the_songs_line_ends(ending, newline):
    text, reply = appended((VERSE + ending).replace("\n", newline), MORE)
    assert words(text) == "abcdef"
    assert text.count("\n") == text.count(newline)
    assert "start in bar 5 of [Verse]" in reply


def test_copies_take_the_new_lines_and_the_reply_says_so():
    text, reply = appended(f"{VERSE}\n[Verse] x2\n", MORE, section="Verse")
    assert words(text) == "abcdef" * 3
    assert "is copied by [Verse]" in reply


@pytest.mark.parametrize(
    ("own", "sung"),
    [
        ("", "abcd"),
        ("lyrics: p q r s", "pqrs"),
        ("lead@2: G4:4=x |", "axcd"),
        ("lead: G4:4=x | G4:4=y |", "xy"),
    ],
)
def test_notes_that_are_added_to_a_copy_replace_none(own, sung):
    text, _ = appended(f"{VERSE}\n[Two] like Verse\n{own}\n", MORE, section="Two")
    assert words(text) == f"abcd{sung}ef"


def test_chords_that_come_with_notes_are_for_those_notes():
    text, _ = appended(VERSE, f"chords: F | Am |\n{MORE}")
    analysis = analyse(text)
    chords = [analysis.text_of(each.span) for each in analysis.score.chords]
    assert chords == ["C", "G", "C", "G", "F", "Am"]


def test_a_new_voice_starts_with_the_section():
    text, _ = appended(VERSE, "alto: A3:4=oh |")
    assert analyse(text).score.voices[1].notes[0].onset == 0


def test_new_sections_follow_and_later_ones_keep_their_key():
    song = f"{VERSE}\n[End]\nlead: 1:4=z |\n"
    text, _ = appended(song, f"[Bridge]\nkey: D\n{MORE}", section="Verse")
    assert words(text) == "abcdefz"
    assert analyse(text).score.voices[0].notes[-1].pitch == 60
    assert words(appended(song, f"[Coda]\n{MORE}")[0]) == "abcdzef"


@pytest.mark.parametrize(
    ("arguments", "call"),
    [
        ({"path": "a.svp", "action": "fix"}, 'a.song") with the same action'),
        ({"path": "b.svp", "action": "fix"}, 'import_song(path="b.svp")'),
        ({"path": "b.song", "action": "undo"}, "list_songs()"),
        ({"action": "rename"}, 'action="save_as", output)'),
        ({"action": "delete_section"}, 'action="remove_section", section'),
        ({"action": "set_tempo"}, 'action="set", setting, value'),
        ({"action": "save_as"}, 'edit_song(path, action="save_as", output)'),
        ({"action": "remove_section", "section": "Vers"}, 'section="Verse")'),
        ({"action": "insert_section", "text": "[B]", "after": "Intro"}, 'after="Verse")'),
        ({"action": "replace", "old": "zebra", "text": "x"}, 'read_file(path="a.song")'),
    ],
)
def test_a_refusal_names_the_call_that_works(arguments, call):
    write("a.song", VERSE)
    assert call in refused("edit_song", **{"path": "a.song", **arguments})


def test_a_voice_that_comes_with_more_bars_sings_in_those():
    text, _ = appended(VERSE, "lead: G4:4 | A4:4 |\nalto: E4:4 | F4:4 |\nlyrics: e f")
    assert [note.onset for note in analyse(text).score.voices[1].notes] == [16, 20]


def test_a_copy_that_grows_brings_no_false_notice_of_the_sections_after_it():
    end = "[End]\ntempo: 80\ndynamics: ff\nlead: C4:4=z |"
    _, reply = appended(f"{VERSE}\n[Verse]\n{end}", MORE, section="Verse")
    assert "not what it was" not in reply


def test_an_appended_setting_is_said_to_reach_the_bars_that_were_there():
    text, reply = appended(VERSE, f"tempo: 80\n{MORE}")
    assert analyse(text).score.stated_tempos[0].bpm == 80
    assert "holds from the start of [Verse]" in reply
    assert "holds from the start" not in appended(VERSE, f"[Coda]\ntempo: 80\n{MORE}")[1]


def test_a_voice_whose_name_is_like_a_setting_keeps_its_copied_notes():
    song = "voice Mother: english\n[Verse]\nMother: C4:4=a |\n[Verse 2] like Verse\n"
    text, _ = appended(song, "Mother: D4:4=b |", section="Verse 2")
    assert words(text) == "aab"
