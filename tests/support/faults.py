"""Makes a save fail."""

import errno
import os
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import pytest

from descant.host import files
from descant.source.diagnostics import DescantError

_STEPS = ((Path, "open"), (Path, "mkdir"), (Path, "chmod"), (Path, "replace"), (os, "fsync"))


@contextmanager
def failing_at(step):
    """The Nth call to the disk fails. Yields a list that says whether it came to that."""
    calls, failed = count(), []

    def flaky(real):
        def call(*arguments, **options):
            if next(calls) == step:
                failed.append(real.__name__)
                raise OSError(errno.ENOSPC, "No space left on device")
            return real(*arguments, **options)

        return call

    with pytest.MonkeyPatch.context() as patch:
        for owner, name in _STEPS:
            patch.setattr(owner, name, flaky(getattr(owner, name)))
        yield failed


@contextmanager
def songs_not_saved():
    """Saving a `.song` fails with "the disk is full", and other files are saved."""
    save = files.save

    def save_all_but_songs(path, data):
        if path.suffix == ".song":
            raise DescantError("the disk is full")
        save(path, data)

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(files, "save", save_all_but_songs)
        yield
