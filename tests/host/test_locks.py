import runpy
import sys
import tempfile
from types import SimpleNamespace

from descant.host import locks


def test_a_lock_on_windows_writes_nothing_in_the_folder(folder, tmp_path, monkeypatch):
    taken = []
    msvcrt = SimpleNamespace(LK_NBLCK=2, locking=lambda *call: taken.append(call))
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    with monkeypatch.context() as windows:
        windows.setattr(sys, "platform", "win32")
        windows.setitem(sys.modules, "msvcrt", msvcrt)
        locked = runpy.run_path(locks.__file__)["locked"]
    for name in ("a.svp", "b.song"):
        with locked(folder / name):
            assert not list(folder.iterdir())
    assert (len(taken), len(list(tmp_path.glob("*.lock")))) == (2, 1)
