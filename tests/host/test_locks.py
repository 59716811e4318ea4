import os
import subprocess
import sys
import threading
from pathlib import Path

import pytest

from descant.host import locks
from descant.host.locks import locked
from support.commands import descant, write

_TRY_TO_LOCK = """
import sys
from pathlib import Path
from descant.host import locks
locks._PATIENCE_SECONDS = 0
with locks.locked(Path(sys.argv[1])):
    pass
"""


_COUNT = """
import sys
from pathlib import Path
from descant.host.locks import locked
path = Path(sys.argv[1])
print(flush=True)
sys.stdin.read()
for _ in range(100):
    with locked(path):
        path.write_text(str(int(path.read_text()) + 1))
"""
# Each leaves the folder empty, so it is removed and made again under the others' hands.
_BE_ALONE = """
import sys, time
from pathlib import Path
from descant.host.locks import locked
path = Path(sys.argv[1])
print(flush=True)
sys.stdin.read()
for _ in range(100):
    with locked(path):
        path.touch(exist_ok=False)
        time.sleep(0.001)
        path.unlink()
    time.sleep(0.002)
"""
needs_folder_locks = pytest.mark.skipif(os.name == "nt", reason="Windows locks a file instead")


def environment_of(user):
    """That of someone with a home and a cache of their own, as an MCP client may give a server."""
    home = str(Path.cwd().parent / user)
    names = ("HOME", "XDG_CACHE_HOME", "DESCANT_CACHE", "LOCALAPPDATA", "TMPDIR")
    return os.environ | dict.fromkeys(names, home)


def run_together(script, path):
    command, pipe = [sys.executable, "-c", script, path], subprocess.PIPE
    others = [
        subprocess.Popen(command, stdin=pipe, stdout=pipe, env=environment_of(user))
        for user in ("ann", "bo", "cy")
    ]
    for other in others:
        other.stdout.readline()
    for other in others:
        other.stdin.close()
    for other in others:
        with other:
            assert other.wait() == 0


def is_free_for_another_process(path):
    command = [sys.executable, "-c", _TRY_TO_LOCK, path]
    done = subprocess.run(command, capture_output=True, env=environment_of("another"))
    assert not done.returncode or b"keeps" in done.stderr
    return not done.returncode


@needs_folder_locks
def test_a_lock_writes_nothing_in_the_folder(folder, tmp_path):
    for name in ("a.svp", "b.song"):
        with locked(folder / name):
            assert not list(folder.iterdir())
    assert not (tmp_path / "cache").exists()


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


def test_processes_with_other_homes_and_caches_take_turns(folder):
    run_together(_COUNT, write(folder / "count", "0"))
    assert (folder / "count").read_text() == "300"


def test_processes_take_turns_at_a_folder_that_comes_and_goes(folder):
    run_together(_BE_ALONE, folder / "new" / "mine")


def test_two_folders_whose_names_differ_in_case_are_both_held(folder):
    with locked(folder / "Songs" / "a.song", folder / "songs" / "a.svp"):
        assert not is_free_for_another_process(folder / "Songs" / "b.song")
        assert not is_free_for_another_process(folder / "songs" / "b.song")


@pytest.mark.parametrize(
    "command",
    ["check --fix bad.song", "fmt bad.song", "fmt no/such/a.song", "build bad.song -o new/a.svp"],
)
def test_a_command_that_saves_nothing_leaves_nothing(folder, command):
    write("bad.song", "lead: C4 [[")
    assert descant(*command.split()).status == 1
    assert [path.name for path in folder.iterdir()] == ["bad.song"]
