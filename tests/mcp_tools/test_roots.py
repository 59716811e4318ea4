import tempfile
from pathlib import Path

import pytest

from descant.host.roots import Roots
from support.assistant import refused, use
from support.commands import SCALE, write
from support.projects import write_silence
from support.systems import needs_posix

pytestmark = pytest.mark.usefixtures("folder")


@pytest.fixture
def outside(folder):
    """Its name starts with the root's."""
    write("../work2/private.song")
    return folder.with_name("work2")


@needs_posix
def test_no_path_leaves_the_roots(outside):
    Path("door").symlink_to(outside)
    Path("link.song").symlink_to(outside / "private.song")
    for path in (
        "../work2/private.song",
        f"{outside}/private.song",
        "door/private.song",
        "link.song",
    ):
        assert "outside" in refused("read_file", path=path)
        assert "outside" in refused("check_song", path=path)
        assert "outside" in refused("edit_song", path=path, action="transpose", semitones=1)
    assert "outside" in refused("create_svp_project", path="door/new.svp")


@pytest.mark.parametrize("link", ["a.song", "a.svp", ".descant", ".descant/a.svp.builds"])
@needs_posix
def test_nor_does_a_file_that_is_written_beside_another(link, outside):
    Path(link).parent.mkdir(exist_ok=True)
    Path(link).symlink_to(outside if link == ".descant" else outside / Path(link).name)
    assert "outside" in refused("compile_song", text=SCALE, output="a.svp")


def test_audio_outside_the_roots_is_not_looked_at(outside):
    write_silence(outside / "a.wav", 1)
    write_silence("a.wav", 1)
    song = 'audio: "{}"\nlead: C4'
    assert "missing-audio" in use("check_song", text=song.format(outside / "a.wav"))[0]
    assert "no problems" in use("check_song", text=song.format("a.wav"))[0]


@needs_posix
def test_only_songs_and_projects_are_touched():
    write(".env", "secret")
    Path("env.song").symlink_to(".env")
    for path in (".env", "env.song"):
        assert "ends in" in refused("read_file", path=path)
    assert "ends in .svp" in refused("create_svp_project", path="run.sh")
    assert "NUL" in refused("read_file", path="a\0.song")
    assert "too long" in refused("create_svp_project", path="a" * 5000 + ".svp")


@needs_posix
def test_the_usual_roots_leave_out_the_home_folder_and_what_is_above_it(folder, monkeypatch):
    monkeypatch.setenv("HOME", str(folder / "home"))
    monkeypatch.setenv("XDG_CONFIG_HOME", str(folder / "home"))
    monkeypatch.delenv("XDG_MUSIC_DIR", raising=False)
    (folder / "home/songs").mkdir(parents=True)
    for start, first in (("home/songs", "home/songs"), ("home", "home/Music"), ("/", "home/Music")):
        monkeypatch.chdir(folder / start)
        assert Roots.usual().folders[0] == folder / first
    assert Path(tempfile.gettempdir()).resolve() in Roots.usual().folders
