"""edit_song's `undo` and `redo` of a project."""

from pathlib import Path

import pytest

from support.assistant import refused, use
from support.curves import draw, stored
from support.studio import heard

pytestmark = pytest.mark.usefixtures("folder")

SONG = "[Verse]\nlead: C4 D4 E4 G4 | F4 D4 E4 r |\nlyrics: Down the riv-er, on to sea\n"
NOTE = {"path": "a.svp", "onset_beats": 12, "duration_beats": 1, "pitch": 60}


def project():
    return Path("a.svp").read_bytes()


def undo(path="a.svp", **arguments):
    return use("edit_song", path=path, action="undo", **arguments)


def status():
    [row] = use("list_songs")[1]["songs"]
    return row["status"]


def tuned():
    use("compile_song", text=SONG, output="a.svp")
    draw("loudness", [(1, 0), (2, 4), (3, 0)])
    return project()


def forced(tool="compile_song"):
    use("edit_song", path="a.song", action="expression", text="loudness=-3")
    return use(tool, path="a.song", output="a.svp", force=True)[0]


def test_each_change_by_a_tool_is_a_step_there_and_back():
    use("create_svp_project", path="a.svp")
    versions = [project()]
    for tool, arguments in (
        ("add_note_to_svp", NOTE),
        ("edit_svp_notes", {"edits": [{"op": "change", "index": 0, "pitch": 62}]}),
        ("edit_svp_notes", {"edits": [{"op": "set_tempo", "bpm": 90}]}),
        ("set_svp_render_filename", {"filename": "take"}),
        ("create_svp_project", {"overwrite": True, "bpm": 70}),
    ):
        use(tool, **{"path": "a.svp", **arguments})
        versions.append(project())
    undone = []
    for version in reversed(versions[:-1]):
        undone += undo()[1]["undone"]
        assert project() == version
    assert undone[2:] == [
        "edit_svp_notes (set_tempo)",
        "edit_svp_notes (change)",
        "the note added at beat 12",
    ]
    assert "nothing to undo" in refused("edit_song", path="a.svp", action="undo")
    use("edit_song", path="a.svp", action="redo", steps=5)
    assert project() == versions[-1]


@pytest.mark.parametrize("tool", ["compile_song", "export_song"])
def test_a_forced_build_names_the_call_that_brings_the_drawing_back(tool):
    before = tuned()
    reply, call = forced(tool), f'edit_song(path="{Path.cwd() / "a.svp"}", action="undo")'
    assert f"To get back the project as it was before: {call}" in reply.replace("\\\\", "\\")
    assert "descant restore" not in reply
    assert f"takes back {tool}'s forced build" in undo("a.song")[0]
    undo()
    assert project() == before
    assert status() == "only tuned"
    use("compile_song", path="a.song")
    assert project() == before


def test_with_only_the_project_undone_the_conflict_is_back():
    tuned()
    forced()
    undo()
    assert status() == "both ahead"
    assert "would replace what is drawn" in refused("compile_song", path="a.song")


@pytest.mark.parametrize("is_tuned", [False, True])
def test_an_undone_build_is_built_again_and_is_not_taken_for_a_save_over_it(is_tuned):
    tuned() if is_tuned else use("compile_song", text=SONG, output="a.svp")
    drawing = stored("loudness")
    use("edit_song", path="a.song", action="replace", old="G4", text="A4")
    use("compile_song", path="a.song")
    undo()
    assert (heard("a.svp")[3].pitch, status()) == (67, "song ahead")
    assert "saved over" not in use("compile_song", path="a.song")[0]
    assert (heard("a.svp")[3].pitch, stored("loudness")) == (69, drawing)


def test_a_redone_build_is_in_step():
    tuned()
    use("edit_song", path="a.song", action="replace", old="G4", text="A4")
    use("compile_song", path="a.song")
    undo()
    use("edit_song", path="a.svp", action="redo")
    assert status() == "only tuned"
    undo("a.song")
    use("compile_song", path="a.song")
    assert heard("a.svp")[3].pitch == 67


def test_undone_notes_leave_the_song_in_step():
    use("compile_song", text=SONG, output="a.svp")
    use("add_note_to_svp", **NOTE)
    assert status() == "project ahead"
    error = refused("edit_song", path="a.song", action="undo")
    assert 'a.svp", action="undo") takes back the note added at beat 12' in error
    undo()
    assert status() == "in step"


def test_what_was_saved_since_goes_only_by_force_and_into_a_backup():
    before = tuned()
    use("add_note_to_svp", **NOTE)
    draw("tension", [(1, 0), (2, 0.5), (3, 0)])
    theirs = project()
    error = refused("edit_song", path="a.svp", action="undo")
    assert 'edit_song(path="a.svp", action="undo", force=true)' in error
    [backup] = undo(force=True)[1]["backups"]
    assert (project(), Path(backup).read_bytes()) == (before, theirs)


def test_a_new_project_has_no_steps_of_one_that_had_its_name():
    use("create_svp_project", path="a.svp")
    use("add_note_to_svp", **NOTE)
    Path("a.svp").unlink()
    assert "list_songs()" in refused("edit_song", path="a.svp", action="undo")
    use("create_svp_project", path="a.svp")
    assert "nothing to undo" in refused("edit_song", path="a.svp", action="undo", force=True)
