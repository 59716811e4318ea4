"""What undo does where a save fails, or its store leads elsewhere."""

from pathlib import Path

import pytest

from descant.host import records
from descant.host.roots import Roots
from descant.mcp import calls
from support.assistant import refused, use
from support.faults import songs_not_saved

pytestmark = pytest.mark.usefixtures("folder")

SONG = "tempo: 100\nlead: C4:4=la\n"


def with_tempos(*tempos):
    Path("a.song").write_text(SONG)
    for tempo in tempos:
        use("edit_song", path="a.song", action="set", setting="tempo", value=tempo)


def failed_undo(**arguments):
    sent = {"path": "a.song", "action": "undo", **arguments}
    result = calls.call(calls.all_tools(tutorial=False), Roots([Path()]), "edit_song", sent)
    assert result.is_error
    return result.content[0].text


def test_an_undo_that_is_not_saved_leaves_nothing_to_redo():
    with_tempos("90", "80")
    with songs_not_saved():
        assert "disk is full" in failed_undo(steps=2)
    assert "nothing to redo" in refused("edit_song", path="a.song", action="redo")
    _, told = use("edit_song", path="a.song", action="undo", steps=2)
    assert (Path("a.song").read_text(), told["redo_steps"]) == (SONG, 2)


def test_an_undo_says_that_it_is_saved_though_its_step_stays(monkeypatch):
    with_tempos("90")

    def read_only(*_):
        raise PermissionError(13, "Permission denied")

    monkeypatch.setattr(records.Shelf, "remove", read_only)
    assert failed_undo().startswith("The undo is saved in")
    assert Path("a.song").read_text() == SONG


def test_a_step_that_links_out_of_the_roots_is_not_read(tmp_path_factory):
    with_tempos("90")
    [step] = Path(".descant/a.song.undo").glob("*.json")
    step.symlink_to(step.rename(tmp_path_factory.mktemp("outside") / step.name))
    assert "nothing to undo" in refused("edit_song", path="a.song", action="undo")
