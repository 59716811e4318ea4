"""Named changes to a song lose nothing that they were not asked to change."""

import pytest

from descant.actions.config import Config
from descant.actions.edit_song import SongEdit, edit_song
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
