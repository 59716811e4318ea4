"""edit_song's `undo` and `redo`."""

import shutil
import subprocess
from pathlib import Path

import pytest

from descant.host import undo_steps
from descant.host.backups import back_up, backups_of
from descant.host.records import Bound
from support import tuned
from support.assistant import refused, use
from support.commands import write
from support.tuned import CHORUS, END, HEAD, SONG, VERSE

pytestmark = pytest.mark.usefixtures("folder")

A = Path("a.song")


def edit(action, **arguments):
    return use("edit_song", path="a.song", action=action, **arguments)


def set_tempo(bpm):
    edit("set", setting="tempo", value=bpm)
    return A.read_bytes()


def refusal(action="undo", **arguments):
    return refused("edit_song", path="a.song", action=action, **arguments)


@pytest.mark.parametrize(
    "data",
    [
        b"\xef\xbb\xbf" + "lead: C4 D4 E4 r |\r\nlyrics: さくら".encode(),
        "title: さくらのうた\r\nlead: C4 D4 E4 r |\r\nlyrics: さくら\r\n".encode("cp932"),
        "lead: C4 D4 E4 r |\nlyrics: さくら\n".encode("utf-16"),
    ],
)
def test_the_exact_bytes_come_back(data):
    A.write_bytes(data)
    edit("transpose", semitones=2)
    assert A.read_bytes() != data
    text, told = edit("undo")
    assert A.read_bytes() == data
    assert told["undone"] == ["edit_song's `transpose` by 2"]
    assert "0 steps left to undo" in told["summary"]
    assert told["notices"][-1] in text
    assert "not rebuilt until compile_song" in text


def test_undos_walk_back_around_a_new_edit_and_one_that_changed_nothing():
    write(A, SONG)
    first, at_80, _ = A.read_bytes(), set_tempo(80), set_tempo(90)
    edit("undo")
    set_tempo(100)
    set_tempo(100)
    assert "nothing to redo" in refusal("redo")
    assert edit("undo")[1]["undo_steps"] == 1
    assert A.read_bytes() == at_80
    edit("undo")
    assert A.read_bytes() == first
    assert "nothing to undo" in refusal()


def test_several_steps_are_taken_all_or_none_and_can_be_redone():
    write(A, SONG)
    versions = [A.read_bytes(), *map(set_tempo, (80, 90, 100))]
    assert 'edit_song(path="a.song", action="undo", steps=3)' in refusal(steps=4)
    edit("undo", steps=3)
    assert A.read_bytes() == versions[0]
    _, told = edit("redo", steps=2)
    assert (A.read_bytes(), told["undo_steps"], told["redo_steps"]) == (versions[2], 2, 1)
    edit("undo")
    assert A.read_bytes() == versions[1]


def test_a_change_by_hand_is_only_undone_with_force_and_is_backed_up():
    write(A, SONG)
    first = A.read_bytes()
    by_hand = set_tempo(80) + b"# mine\n"
    A.write_bytes(by_hand)
    assert 'edit_song(path="a.song", action="undo", force=true)' in refusal()
    set_tempo(90)
    assert 'action="undo", steps=1) stops before' in refusal(steps=2)
    _, told = edit("undo", steps=2, force=True)
    assert A.read_bytes() == first
    assert [Path(each).read_bytes() for each in told["backups"]] == [by_hand]


def test_a_step_that_the_user_took_by_hand_undoes_no_other():
    write(A, SONG)
    at_80, _ = set_tempo(80), set_tempo(90)
    A.write_bytes(at_80)
    assert "already" in edit("undo")[0]
    assert A.read_bytes() == at_80


def test_the_oldest_steps_go_and_no_backup_does(monkeypatch):
    monkeypatch.setattr(undo_steps, "STEPS_KEPT", Bound(3, 1))
    write(A, SONG)
    kept = back_up(A, b"mine")
    versions = [set_tempo(bpm) for bpm in range(80, 86)]
    assert "only 3 steps" in refusal(steps=4)
    edit("undo", steps=3)
    assert A.read_bytes() == versions[2]
    assert [each.path for each in backups_of(A)] == [kept]


@pytest.mark.skipif(not shutil.which("git"), reason="needs git")
def test_git_sees_no_steps():
    write(A, SONG)
    set_tempo(80)
    set_tempo(90)
    edit("undo")
    subprocess.run(["git", "init", "-q"], check=True)
    seen = subprocess.check_output(["git", "ls-files", "-o", "--exclude-standard"], text=True)
    assert seen.split() == ["a.song"]


def test_a_damaged_step_is_refused():
    write(A, SONG)
    set_tempo(80)
    [step] = Path(".descant/a.song.undo").glob("*.json")
    step.write_text("{")
    assert "damaged" in refusal()


def test_an_edit_that_can_keep_no_step_is_saved_and_says_so():
    write(A, SONG)
    write(".descant", "a file")
    text, _ = edit("set", setting="tempo", value=80)
    assert "can't be undone" in text
    assert "tempo: 80" in A.read_text()


@pytest.mark.parametrize("fix", [False, True])
def test_a_text_that_compile_song_replaced_comes_back(fix):
    use("compile_song", text=SONG, output="a.svp")
    assert "nothing to undo" in refusal()
    use("compile_song", text=HEAD + VERSE, output="a.svp", fix=fix)
    use("compile_song", path="a.song")
    assert edit("undo")[1]["undone"] == ["compile_song's change of the text"]
    assert A.read_text() == SONG


def test_the_undo_of_a_mending_says_first_that_the_errors_are_back():
    write(A, "bpm: 90\n" + SONG)
    use("compile_song", path="a.song", fix=True)
    text, _ = edit("undo")
    assert A.read_text() == "bpm: 90\n" + SONG
    assert text.startswith("The song has 1 error")


def test_a_new_song_has_none_of_the_steps_of_a_deleted_one():
    write(A, SONG)
    set_tempo(80)
    A.unlink()
    use("compile_song", text=HEAD + END, output="a.svp")
    assert "nothing to undo" in refusal()


def test_a_pull_and_added_tracks_are_undone():
    tuned.tuned()
    tuned.change("three", pitch=65)
    use("import_song", path="a.svp")
    pulled = A.read_text()
    use("compile_song", text="tenor: C3:4 | G3:4 |\nlyrics: oh ah", output="b.svp")
    use("import_song", path="b.svp", into="a.song")
    assert SONG != pulled != A.read_text()
    edit("undo")
    assert A.read_text() == pulled
    edit("undo")
    assert A.read_text() == SONG


def test_a_section_that_is_removed_built_and_undone_gets_its_tuning_back():
    before = tuned.tuned()
    edit("remove_section", section="Chorus")
    use("compile_song", path="a.song")
    assert CHORUS not in A.read_text()
    assert "red" not in tuned.words()
    edit("undo")
    use("compile_song", path="a.song")
    assert tuned.tuning() == before


def test_an_edit_that_leaves_errors_says_so_first_with_the_undo():
    write(A, SONG)
    text, told = edit("replace", old="E4:2 D4:2", text="E4:2 D4:3")
    first = text.partition("\n")[0]
    assert first.startswith("The song has 1 error")
    assert 'action="undo")' in first
    assert next(iter(told.items())) == ("summary", first)
    assert text.index("error[") < text.index("@@")
    assert "This edit brought none of them" in edit("set", setting="title", value="B")[0]
