"""One song that is built into several projects. Each goes on from its own history."""

import shutil
from pathlib import Path

import pytest

from support.commands import descant, write
from support.projects import loaded
from support.sessions.session import Session
from support.tuned import (
    CHORUS,
    END,
    HEAD,
    SONG,
    VERSE,
    WITH_INTRO,
    build,
    change,
    store,
    succeeds,
    tuned,
    tuning,
    words,
)

pytestmark = pytest.mark.usefixtures("folder")
REWORDED = SONG.replace("blue", "plum")
EDITS = {
    "word": lambda text: text.replace("blue", "plum"),
    "ornament": lambda text: text.replace("C5:2", "C5:2{scoop}", 1),
    "level": lambda text: text.replace("C5:2", "C5:2{loudness=-3}", 1),
    "curve": lambda text: text.replace("[Chorus]\n", "[Chorus]\nlead.loudness: -3:4 | -6:4 |\n"),
    "key": lambda text: f"transpose: 2\n{text}",
}


def saved_again(path="a.svp"):
    store({**loaded(path), "savedAgain": True}, path)


def imported():
    tuned()
    shutil.rmtree(".descant")
    Path("a.song").unlink()
    succeeds("import", "a.svp")


@pytest.mark.parametrize("edit", EDITS)
@pytest.mark.parametrize("then", ["nothing", "saved", "deleted", "renamed", "copied"])
@pytest.mark.parametrize("begin", [tuned, imported])
def test_a_build_into_a_second_project_changes_nothing_for_the_first(begin, then, edit):
    begin()
    before = Path("a.song").read_text(encoding="utf-8")
    text = EDITS[edit](before if edit in ("word", "key") else SONG)
    assert text != before
    write("a.song", text)
    if then != "nothing":
        saved_again()
    shutil.copytree(".", "../alone")
    succeeds("build", "../alone/a.song")

    succeeds("build", "a.song", "-o", "second.svp")
    project = "new.svp" if then in ("renamed", "copied") else "a.svp"
    if then == "deleted":
        Path("second.svp").unlink()
    elif project != "a.svp":
        (shutil.move if then == "renamed" else shutil.copy)("a.svp", project)
    out = succeeds("build", "a.song", "-o", project)
    assert "Updated" in out
    assert "behind" not in out
    assert loaded(project) == loaded("../alone/a.svp")


def test_a_pull_does_not_erase_what_went_to_a_second_project():
    imported()
    write("a.song", Path("a.song").read_text(encoding="utf-8").replace("blue", "plum"))
    succeeds("build", "a.song", "-o", "second.svp")
    assert "The text has edits that a.svp lacks" in succeeds("pull", "a.song")
    assert "plum" in Path("a.song").read_text(encoding="utf-8")


@pytest.mark.parametrize("begin", [tuned, imported])
@pytest.mark.parametrize("move", [shutil.move, shutil.copy])
def test_a_renamed_or_copied_song_that_got_a_twin_still_reaches_its_project(begin, move):
    begin()
    tags = tuning()
    move("a.song", "b.song")
    build(Path("b.song").read_text(encoding="utf-8").replace("blue", "plum"), song="b.song")
    assert "behind" not in succeeds("build", "b.song", "-o", "a.svp")
    assert ("plum" in words(), tuning()) == (True, tags)


@pytest.mark.parametrize("is_saved_again", [False, True])
@pytest.mark.parametrize("move", [shutil.move, shutil.copy])
def test_a_second_project_that_takes_the_firsts_place_brings_its_history(move, is_saved_again):
    tuned()
    build(REWORDED, "-o", "second.svp")
    if is_saved_again:
        saved_again("second.svp")
    move("second.svp", "a.svp")
    assert "behind" not in build(SONG)
    assert "blue" in words()


def test_some_of_a_siblings_edits_made_by_hand_do_not_hide_the_rest():
    tuned()
    build(REWORDED.replace("gold", "lime").replace("grey", "rust"), "-o", "second.svp")
    for track in ("lead", "alto"):
        change("blue", track, lyrics="plum")
        change("gold", track, lyrics="lime")
    assert "behind" not in succeeds("build", "a.song")
    assert "rust" in words()


def test_an_import_of_a_copy_is_not_the_history_of_the_song_that_it_was_built_from():
    tuned()
    shutil.copy("a.svp", "b.svp")
    change("blue", path="b.svp", lyrics="plum")
    succeeds("import", "b.svp")
    assert "The text is behind: 1 note" in succeeds("build", "a.song", "-o", "b.svp")
    assert "plum" in words(path="b.svp")


@pytest.mark.parametrize("seed", range(12))
def test_weeks_of_work_with_second_projects_lose_nothing_silently(seed):
    assert Session(seed, has_marks=seed % 2 == 1, has_siblings=True).play()["builds"] > 0


@pytest.mark.parametrize(
    ("text", "moves"),
    [(HEAD + VERSE + CHORUS, False), (HEAD + VERSE + END, True), (WITH_INTRO, True)],
    ids=["last cut", "middle cut", "intro"],
)
def test_recordings_are_left_behind_only_by_bars_that_move(text, moves):
    recording = 'audio: "take.wav"\n'
    build(recording + SONG)
    saved_again()
    ran = descant("build", write("a.song", recording + text))
    assert "Updated" in ran.out
    assert ("Bars moved" in ran.out) == moves
