"""Named changes to a song lose nothing that they were not asked to change."""

import pytest

from descant.actions.config import Config
from descant.actions.edit_song import SongEdit, edit_song
from descant.language.analysis import analyse
from descant.source.diagnostics import DescantError

A, B = "[A]\nlead: C4 D4\n", "[B]\nkid: $p\n"
DECLARED = 'phrase p: E4 F4\nvoice kid: "SOLARIA"\n'


@pytest.fixture
def edited(tmp_path):
    def edit(song, action, **fields):
        path = tmp_path / "a.song"
        path.write_bytes(song.encode())
        edit_song(path, SongEdit(action, **fields), Config())
        return path.read_bytes().decode()

    return edit


def test_removing_a_setting_among_mixed_line_ends(edited):
    after = edited("title: x\r\nkey: G\ntempo: 90\r\nlead: C4", "set", setting="key")
    assert after == "title: x\r\ntempo: 90\r\nlead: C4"


def test_a_removed_section_leaves_the_declarations_that_others_need(edited):
    assert edited(A + DECLARED + B, "remove_section", section="A") == DECLARED + B
    assert edited(A + "[B]\nvoice kid:\nkid: C4", "remove_section", section="B") == A.strip()


def test_a_replaced_section_keeps_its_declarations_unless_they_are_sent_again(edited):
    song = A + DECLARED + B
    after = edited(song, "replace_section", section="A", text="lead: G4")
    assert after == f"[A]\n{DECLARED}lead: G4\n{B}"
    after = edited(song, "replace_section", section="A", text="phrase p: G4\nlead: $p")
    assert after == f'[A]\nvoice kid: "SOLARIA"\nphrase p: G4\nlead: $p\n{B}'


def test_a_comment_stays_though_a_new_one_starts_alike(edited):
    after = edited("[A]\nlead: C4 # hi", "replace_section", section="A", text="lead: C5 # high")
    assert after == "[A]\n# hi\nlead: C5 # high"


def test_new_words_take_the_place_of_words_that_have_no_tune(edited):
    after = edited("[A]\nlyrics: old\nlyrics: older\n", "lyrics", section="A", text="new day")
    assert "old" not in after
    assert "lyrics: new day" in after


@pytest.mark.parametrize(
    ("song", "action", "fields", "says"),
    [
        (A, "lyrics", {"text": "a b"}, "send the `section`"),
        (A, "remove_section", {}, "send the `section`"),
        (A, "replace_section", {"text": "lead: C4"}, "send the `section`"),
        ("phrase p: C4=a\n[A]\nlead: $p", "lyrics", {"section": "A", "text": "b"}, "in a phrase"),
    ],
)
def test_refusals(edited, song, action, fields, says):
    with pytest.raises(DescantError, match=says):
        edited(song, action, **fields)


@pytest.mark.parametrize("line", ["title: Rosalie", "say Rosalie: r ow z ax l iy", "# Rosalie"])
def test_what_is_written_here_and_sung_there_is_refused(edited, line):
    song = f"{line}\n[A]\nlead: C4 D4 E4 F4 |\nlyrics: oh Ro-sa-lie\n"
    with pytest.raises(DescantError, match=r"on line 1 .* sung as `Ro-sa-lie` on line 4"):
        edited(song, "replace", old="Rosalie", text="Em-i-ly")
    sung = song.replace("Ro-sa-lie", "Em-i-ly")
    assert edited(song, "replace", old="Rosalie", text="Em-i-ly", section="A") == sung
    assert edited(song, "replace", old="Ro-sa-lie", text="Em-i-ly") == sung
    written = song.replace("Rosalie", "Emily")
    assert edited(song, "replace", old=line, text=line.replace("Rosalie", "Emily")) == written
    assert edited(song, "replace", old="Rosalie", text="Emily", occurrence=1) == written


def test_a_word_that_is_sung_whole_and_split_is_refused(edited):
    song = "lead: C4 D4 E4\nlyrics: river riv-er"
    with pytest.raises(DescantError, match="is sung in 2 places"):
        edited(song, "replace", old="river", text="sea")


@pytest.mark.parametrize(
    ("words", "first", "second"),
    [
        ("We will go &on, I, too, stay!", "We will go &on,", "I, too, stay!"),
        ("Oh, riv-er. ¿Qué pa-sa?", "Oh, riv-er.", "¿Qué pa-sa?"),
        ("one,\ntwo; read[r eh d], four\nfive six.", "one, two; read[r eh d],", "four five six."),
        ("さくら、海(うみ)へ。", "さくら、", "海(うみ)へ。"),
        ("あ、の海(うみ)へ、と", "あ、 の う", "み へ、 と"),
    ],
)
def test_words_that_are_shared_among_lines_keep_their_punctuation(edited, words, first, second):
    song = "[A]\nlead: C4 D4 E4 r | F4 G4 A4 r |\nlyrics: {}\nlyrics: {}\n"
    after = edited(song.format("a b c", "d e f"), "lyrics", section="A", text=words)
    assert after == song.format(first, second)


def test_new_words_for_a_repeat_leave_a_harmony_its_own(edited):
    shared = "[A]\nlead: C4 D4 E4 r |\nlyrics: take me home\nalto: follow lead 3rd below\n"
    song = f"{shared}alto lyrics: Ooh _ _\n[A]\n"
    fields = {"section": "A", "occurrence": 2, "text": "let me go"}

    def last_words(text):
        return [[note.lyric for note in at.notes[3:]] for at in analyse(text).score.voices]

    for asked in (song, f"{song}alto lyrics: Ah _ _\n"):
        with pytest.raises(DescantError, match="Send `voice`"):
            edited(asked, "lyrics", **fields)
    new = ["let", "me", "go"]
    assert last_words(edited(song, "lyrics", voice="lead", **fields)) == [new, ["Ooh", "-", "-"]]
    assert last_words(edited(f"{shared}[A]\n", "lyrics", **fields)) == [new, new]
