"""Replies where a project has what its text lacks, or one of the two was renamed."""

import re
import shutil
from pathlib import Path

import pytest

from support.assistant import use
from support.commands import write
from support.projects import loaded
from support.studio import save
from support.tuned import SONG, build, change, succeeds, tuned, tuning, words

pytestmark = pytest.mark.usefixtures("folder")
REWORDED = SONG.replace("blue", "plum")
OTHER = "lead: G4:2=far B3=a D4=boat | F#4:3=from A3=here | G3:2=we Bb4=sail F4=on |\n"
SLOWER = {"op": "set_tempo", "bpm": 60, "bar": 3}


def remarks(tool, **arguments):
    text, data = use(tool, **arguments)
    assert all(remark in text for remark in data["remarks"])
    return " ".join(data["remarks"])


def follow(advice, tool):
    """Make the call of a tool that some advice names."""
    [arguments] = re.findall(rf"{tool}\((.*?)\)", advice)
    return use(tool, **dict(re.findall(r'(\w+)="(.*?)"', arguments)))


def rows():
    return use("list_songs")[1]["songs"]


@pytest.mark.parametrize("tool", ["compile_song", "export_song"])
@pytest.mark.parametrize("text", [SONG, REWORDED])
def test_a_new_project_says_that_it_lacks_the_tuning_and_what_keeps_it(tool, text):
    tags = tuned()
    write("a.song", text)
    said = remarks(tool, path="a.song", output="out/copy.svp")
    assert "copy.svp is made from the text alone" in said
    assert "tuning" in said
    follow(said, "edit_song")
    assert tuning("out/copy 2.svp") == tags


def test_the_tuning_is_found_under_the_name_that_was_imported():
    tags = tuned()
    use("import_song", path="a.svp", output="b.song")
    Path("a.song").unlink()
    said = remarks("compile_song", path="b.song")
    assert "b.svp is made from the text alone, so it lacks the tuning of a.svp." in said
    assert "save_as" not in said
    write("b.song", Path("b.song").read_text(encoding="utf-8").replace("blue", "plum"))
    follow(said, "compile_song")
    assert ("plum" in words(), tuning()) == (True, tags)


def test_the_command_line_names_a_way_that_keeps_the_tuning():
    tags = tuned()
    assert "copy that project to a new name first" in build(REWORDED, "-o", "copy.svp")
    shutil.copy("a.svp", "kept.svp")
    assert "text alone" not in succeeds("build", "a.song", "-o", "kept.svp")
    assert (tuning("kept.svp"), "plum" in words(path="kept.svp")) == (tags, True)


@pytest.mark.parametrize("studio", [None, 1, 2])
@pytest.mark.parametrize("output", ["copy.svp", "a.mid"])
def test_an_untuned_project_has_nothing_to_lack(studio, output):
    build(SONG)
    if studio:
        save(loaded("a.svp"), "a.svp", studio)
    write("a.song", REWORDED)
    assert "text alone" not in remarks("export_song", path="a.song", output=output)


@pytest.mark.parametrize("output", ["a.lrc", "a.mid", "a.svg"])
@pytest.mark.parametrize(
    ("edit", "what"),
    [
        (SLOWER, "the tempo"),
        ({"op": "set_meter", "meter": "3/4", "bar": 9}, "the meter"),
        ({"op": "change", "index": 0, "lyrics": "won"}, "1 note in bar 1"),
    ],
)
def test_an_export_says_what_only_the_project_has(edit, what, output):
    build(SONG)
    use("edit_svp_notes", path="a.svp", edits=[edit])
    said = remarks("export_song", path="a.song", output=output)
    assert f"lacks what was changed in a.svp: {what}." in said
    assert f'export_song(path="a.svp", output="{output}")' in said
    assert "text alone" not in follow(said, "export_song")[0]


def test_the_named_calls_export_the_changes_of_both_sides():
    build(SONG)
    use("edit_svp_notes", path="a.svp", edits=[SLOWER])
    write("a.song", REWORDED)
    assert "descant build a.svp -o a.lrc" in succeeds("build", "a.song", "-o", "a.lrc")
    said = remarks("export_song", path="a.song", output="a.lrc")
    follow(said, "compile_song")
    follow(said, "export_song")
    lyrics = Path("a.lrc").read_text(encoding="utf-8")
    # Two bars at 120 and two at 60 come before the chorus.
    assert re.search(r"\[00:12\.00\].*red.*plum", lyrics)


def test_summaries_give_the_projects_own_length_and_do_not_call_the_text_up_to_date():
    build(SONG)
    use("edit_svp_notes", path="a.svp", edits=[SLOWER])
    assert "left as it is, though the project differs" in use("import_song", path="a.svp")[0]
    assert "up to date" not in succeeds("pull", "a.song")
    text, data = use("compile_song", path="a.song")
    assert (data["seconds"], data["text_seconds"]) == (36, 20)
    assert "The project has 10 bars, and lasts 0:36." in text
    assert "0:36" in succeeds("build", "a.song")


@pytest.mark.parametrize("is_edited", [False, True])
@pytest.mark.parametrize(
    ("song", "project"), [("b.song", "a.svp"), ("a.song", "b.svp"), ("b.song", "c.svp")]
)
def test_renamed_files_are_one_row_whose_call_keeps_the_tuning(song, project, is_edited):
    tuned()
    use("import_song", path="a.svp")
    tags = tuning()
    if is_edited:
        write("a.song", Path("a.song").read_text(encoding="utf-8").replace("blue", "plum"))
    Path("a.song").rename(song)
    Path("a.svp").rename(project)
    [row] = rows()
    status = "song ahead" if is_edited else "only tuned"
    assert (row["song"], row["project"], row["status"]) == (song, project, status)
    follow(row["next"], "compile_song")
    assert (tuning(project), "plum" in words(path=project)) == (tags, is_edited)
    assert rows() == [{"song": song, "project": project, "status": "only tuned"}]


def test_a_project_that_was_renamed_and_changed_is_ahead_of_its_song():
    build(SONG)
    change("blue", lyrics="plum")
    Path("a.svp").rename("b.svp")
    [row] = rows()
    assert (row["status"], row["next"]) == (
        "project ahead",
        'import_song(path="b.svp", output="a.song")',
    )


@pytest.mark.parametrize("gone", ["song", "svp"])
def test_strangers_are_not_paired(gone):
    build(SONG)
    build(OTHER, song="elsewhere/b.song")
    Path(f"elsewhere/b.{gone}").replace(f"b.{gone}")
    shutil.rmtree("elsewhere")
    Path(f"a.{gone}").unlink()
    assert sorted(row["status"] for row in rows()) == ["no song", "not built"]
