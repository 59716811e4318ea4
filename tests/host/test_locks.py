import subprocess
import sys
import threading

import pytest

from descant.host import locks
from descant.host.locks import locked

_TRY_TO_LOCK = """
import sys
from pathlib import Path
from descant.host import locks
locks._PATIENCE_SECONDS = 0
with locks.locked(Path(sys.argv[1])):
    pass
"""


def is_free_for_another_process(path):
    done = subprocess.run([sys.executable, "-c", _TRY_TO_LOCK, path], capture_output=True)
    assert not done.returncode or b"keeps" in done.stderr
    return not done.returncode


def test_a_lock_writes_nothing_in_the_folder(folder, tmp_path):
    for name in ("a.svp", "b.song"):
        with locked(folder / name):
            assert not list(folder.iterdir())
    assert len(list((tmp_path / "cache" / "locks").iterdir())) == 1


def test_a_lock_excludes_other_processes_until_its_outermost_holder_ends(folder):
    with locked(folder / "a.song"):
        with locked(folder / "a.svp"):
            pass
        assert not is_free_for_another_process(folder / "b.song")
        assert is_free_for_another_process(folder / "other" / "b.song")
    assert is_free_for_another_process(folder / "b.song")


def test_a_folder_that_is_still_to_be_made_is_held_too(folder):
    with locked(folder / "new" / "a.song"):
        assert not is_free_for_another_process(folder / "new" / "a.svp")
    assert not list(folder.iterdir())


def test_a_lock_excludes_other_threads(folder):
    def add_one():
        with locked(path):
            before = int(path.read_text())
            path.write_text(str(before + 1))

    path = folder / "count"
    path.write_text("0")
    threads = [threading.Thread(target=lambda: [add_one() for _ in range(25)]) for _ in range(8)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert path.read_text() == "200"


@pytest.mark.parametrize("names", [("Songs", "songs"), ("\u00e9", "e\u0301")])
def test_two_spellings_that_a_disk_may_take_for_one_folder_share_a_lock(folder, names):
    assert len({locks._lock_name(folder / name) for name in names}) == 1


def test_work_goes_on_where_the_cache_cannot_be_written(folder, tmp_path):
    (tmp_path / "cache").write_text("a file where the folder should be")
    with locked(folder / "a.song"):
        (folder / "a.song").write_text("")
    assert (folder / "a.song").exists()
