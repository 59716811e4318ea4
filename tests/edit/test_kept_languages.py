"""Words in another language change nothing else of their voice."""

from pathlib import Path

import pytest

from descant.actions.check import Source, check
from descant.actions.config import Config
from support.assistant import use
from support.commands import write

pytestmark = pytest.mark.usefixtures("folder")

TUNE = "lead: C4 D4 E4 F4 |"
ENGLISH = f"[A]\n{TUNE}\nlyrics: No me-mo-ry\nalto: follow lead 3rd below\n"
JAPANESE = f"[A]\n{TUNE}\nlyrics: さくら no\nalto: follow lead 3rd below\n"


def section(words, name="B"):
    return f"[{name}]\n{TUNE}\nlyrics: {words}\n"


def sung(name):
    """By voice, in a section: its language and singer, and each lyric with its language."""
    checked = check(Source.of_file(Path("a.song")), Config())
    analysis = checked.analysis
    assert analysis.ok
    return {
        voice.name: (voice.language, singer.name, notes)
        for voice, singer in zip(analysis.score.voices, checked.singers, strict=True)
        if (
            notes := [
                (note.lyric, note.options.language or voice.language)
                for note in voice.notes
                if analysis.section_of(note).written.name == name
            ]
        )
    }


def languages(name):
    return {language for *_, notes in sung(name).values() for _, language in notes}


def edit(action, **arguments):
    return use("edit_song", path="a.song", action=action, **arguments)[0]


@pytest.mark.parametrize(
    ("song", "old", "new", "language"),
    [
        (ENGLISH, "one two three four", "ありがと", "japanese"),
        (ENGLISH, "one two three four", "사랑해요", "korean"),
        (ENGLISH, "one two three four", "春天来了", "mandarin"),
        (JAPANESE, "ありがと", "take me home now", "english"),
        (JAPANESE, "ありがと", "I see you go", "english"),
        (JAPANESE, "ありがと", "ki mi no te", "japanese"),
        ("language: spanish\n" + ENGLISH, "u-no dos tres", "you are my light", "english"),
    ],
)
@pytest.mark.parametrize("action", ["lyrics", "replace", "replace_section", "insert", "append"])
def test_new_words_have_their_language_and_the_rest_stays(song, old, new, language, action):
    write("a.song", song + section(old))
    before = sung("A")
    if action == "lyrics":
        edit(action, section="B", text=new)
    elif action == "replace":
        edit(action, old=old, text=new)
    elif action == "replace_section":
        edit(action, section="B", text=section(new))
    else:
        edit("insert_section" if action == "insert" else action, text=section(new, "C"))
    assert sung("A") == before
    assert languages("C" if action in ("insert", "append") else "B") == {language}


def test_the_reply_lists_the_added_lines_and_warns_of_the_singer():
    write("a.song", ENGLISH + section("one two three four"))
    reply = edit("lyrics", section="B", text="ありがと")
    assert "`voice lead: english` (line 1)" in reply
    assert "Warning: SOLARIA (Lite) can't sing Japanese" in reply


@pytest.mark.parametrize("words", ["ありがと", "사랑해요"])
def test_removing_the_words_that_decided_changes_no_voice(words):
    write("a.song", section("sa ku ra no", "A") + section(words))
    before = sung("A")
    edit("remove_section", section="B")
    assert sung("A") == before


def test_a_copy_with_its_own_words_keeps_their_language():
    write(
        "a.song", JAPANESE + section("ありがと") + "[C] like B\nlyrics: ki mi no te\n[D] like B\n"
    )
    before = sung("C")
    edit("lyrics", section="B", text="take me home now")
    assert (sung("C"), languages("D")) == (before, {"english"})


@pytest.mark.parametrize(
    "line", ["lead: G4:2=take G4:2=home |", "lead: G4:2 G4:2\nlyrics: take home"]
)
def test_english_among_japanese_is_marked(line):
    write("a.song", JAPANESE)
    [*before] = sung("A")["lead"][2]
    edit("append", text=line)
    assert sung("A")["lead"][2] == [*before, ("take", "english"), ("home", "english")]


def test_a_voice_whose_words_are_all_new_takes_their_language():
    write("a.song", ENGLISH)
    assert "now in Japanese" in edit("lyrics", section="A", text="ありがと")
    assert "voice" not in Path("a.song").read_text()


def test_a_language_that_the_edit_states_is_left():
    write("a.song", JAPANESE + "[B]\nlanguage: english\nlead: C4:4=home |\n")
    edit("replace", old="english", text="japanese")
    assert languages("B") == {"japanese"}
    edit("append", text="[C]\nlanguage: japanese\nlead: C4:4=take |")
    assert languages("C") == {"japanese"}


def test_an_edit_with_errors_keeps_the_voice_for_the_one_that_mends_them():
    write("a.song", ENGLISH + section("one two three four"))
    before = sung("A")
    edit("lyrics", section="B", text="ありがとう")
    edit("replace", old="とう", text="と")
    assert (sung("A"), languages("B")) == (before, {"japanese"})


def test_naming_the_singer_that_a_warning_asks_for_keeps_the_language():
    write("a.song", ENGLISH + section("one two three four"))
    edit("lyrics", section="B", text="ありがと")
    edit("set", setting="voice lead", value='"Kasane Teto"')
    assert (sung("A")["lead"][:2], languages("A")) == (("english", "Kasane Teto"), {"english"})
    edit("set", setting="voice lead", value='"SOLARIA"')
    assert sung("A")["lead"][:2] == ("english", "SOLARIA")


def test_stating_one_sections_language_changes_no_other():
    write("a.song", section("sa ku ra no", "A") + section("ありがと"))
    before = sung("A")
    edit("set", section="B", setting="language", value="japanese")
    assert sung("A") == before


def test_romaji_beside_an_english_word_stays_japanese():
    write("a.song", JAPANESE + section("ありがと"))
    edit("lyrics", section="B", text="ki mi no love")
    assert [language for _, language in sung("B")["lead"][2]] == [*["japanese"] * 3, "english"]


def test_the_new_words_are_found_among_many_lines_that_are_alike():
    write("a.song", "".join(section("one two three four", f"S{at}") for at in range(220)))
    assert "its new words are in Japanese." in edit("lyrics", section="S7", text="ありがと")
