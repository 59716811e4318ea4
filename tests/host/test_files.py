import os
import stat
from pathlib import Path

import pytest

from descant.host import files, paths
from descant.source.diagnostics import DescantError
from support.commands import write
from support.systems import needs_posix


@needs_posix
def test_saving_keeps_the_mode_and_goes_through_a_link(folder):
    real = write("real/a.song", "old")
    real.chmod(0o640)
    link = folder / "link.song"
    link.symlink_to(real)
    files.save(link, b"new")
    assert (link.is_symlink(), real.read_bytes()) == (True, b"new")
    assert stat.S_IMODE(real.stat().st_mode) == 0o640


def test_a_read_only_file_is_not_replaced(folder):
    path = write("a.song", "old")
    path.chmod(0o444)
    with pytest.raises(DescantError, match="read-only"):
        files.save(path, b"new")
    assert path.read_bytes() == b"old"


def test_windows_waits_a_little_for_a_file_that_is_open(folder, monkeypatch):
    path, replace, refusals = write("a.song", "old"), Path.replace, [PermissionError()] * 5

    def busy(draft, target):
        if refusals:
            raise refusals.pop()
        return replace(draft, target)

    monkeypatch.setattr(files, "_PAUSES_SECONDS", (0, 0))
    monkeypatch.setattr(Path, "replace", busy)
    with pytest.raises(DescantError, match="can't write"):
        files.save(path, b"new")
    assert [each.read_bytes() for each in folder.iterdir()] == [b"old"]
    files.save(path, b"new")
    assert path.read_bytes() == b"new"


@needs_posix
def test_only_a_regular_file_is_replaced(folder):
    os.mkfifo("pipe.svp")
    with pytest.raises(DescantError, match="not a regular file"):
        files.save(folder / "pipe.svp", b"new")


def test_a_folder_gives_its_songs_but_no_hidden_ones(folder):
    for name in ("b.song", "sub/A.SONG", "._b.song", ".descant/c.song", "notes.txt"):
        write(name)
    assert paths.songs_under(folder) == [folder / "b.song", folder / "sub/A.SONG"]
