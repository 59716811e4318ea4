"""The bundle's entry point, and what it makes of its setting. `.ci/bundle` tries a whole bundle."""

import runpy

import platformdirs
import pytest

from support.files import ROOT


@pytest.fixture
def songs_folder(tmp_path, monkeypatch):
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(tmp_path))
    monkeypatch.setattr(platformdirs, "user_music_path", lambda: tmp_path / "Music")
    monkeypatch.chdir(tmp_path)
    return runpy.run_path(str(ROOT / "bundle" / "start.py"))["songs_folder"]


@pytest.mark.parametrize("setting", ["", " ", "${user_config.songs_folder}"])
def test_an_unset_folder_is_made_in_the_music_folder(songs_folder, tmp_path, setting):
    assert songs_folder(setting) == tmp_path / "Music" / "Descant"
    assert (tmp_path / "Music" / "Descant").is_dir()


@pytest.mark.parametrize("name", ["My songs", "歌", "$HOME", "--http"])
def test_a_new_folder_is_made_and_an_old_one_kept(songs_folder, tmp_path, name):
    (songs_folder(str(tmp_path / name)) / "a.song").write_text("lead: C4")
    assert songs_folder(f"~/{name}") == tmp_path / name
    assert (tmp_path / name / "a.song").read_text() == "lead: C4"


@pytest.mark.parametrize(
    ("setting", "why"),
    [
        ("songs", "not a full path"),
        ("${HOME}/songs", "not a full path"),
        ("~/unplugged/songs", "can't be made"),
        ("~/a file", "can't be made"),
    ],
)
def test_a_folder_that_cannot_serve_is_refused(songs_folder, tmp_path, setting, why):
    (tmp_path / "a file").touch()
    before = set(tmp_path.iterdir())
    with pytest.raises(SystemExit, match=f"{why}.*Descant's settings"):
        songs_folder(setting)
    assert set(tmp_path.iterdir()) == before
