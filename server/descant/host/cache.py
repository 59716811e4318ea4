"""The user's cache folder. Whatever is in it can be made again, so its failures are passed over."""

import hashlib
import os
from contextlib import suppress
from pathlib import Path


def cache_folder() -> Path:
    if stated := os.environ.get("DESCANT_CACHE"):
        return Path(stated).absolute()
    from platformdirs import user_cache_path

    return user_cache_path("descant", appauthor=False)


def entry_name(key: bytes) -> str:
    return hashlib.sha256(key).hexdigest()[:32]


class Cache:
    """Keeps bytes by a key. Past its size, it drops those that were unused for longest."""

    def __init__(self, name: str, max_bytes: int) -> None:
        self._folder = cache_folder() / name
        self._max_bytes = max_bytes
        self._size: int | None = None

    def has(self, key: bytes) -> bool:
        return os.path.exists(self._path(key))

    def get(self, key: bytes) -> bytes | None:
        path = self._path(key)
        with suppress(OSError):
            os.utime(path)
        try:
            return path.read_bytes()
        except OSError:
            return None

    def put(self, key: bytes, data: bytes) -> None:
        unfinished = self._folder / f"{os.urandom(8).hex()}.entry"
        with suppress(OSError):
            # It holds words that may not be published yet.
            self._folder.mkdir(0o700, parents=True, exist_ok=True)
            unfinished.write_bytes(data)
            unfinished.replace(self._path(key))
            if self._size is None or self._size + len(data) > self._max_bytes:
                self._size = self._trimmed_size()
            else:
                self._size += len(data)

    def _path(self, key: bytes) -> Path:
        return self._folder / f"{entry_name(key)}.entry"

    def _trimmed_size(self) -> int:
        found = [(path.stat(), path) for path in self._folder.glob("*.entry")]
        size = sum(status.st_size for status, _ in found)
        for status, path in sorted(found, key=lambda each: each[0].st_mtime_ns):
            if size <= self._max_bytes:
                break
            path.unlink(missing_ok=True)
            size -= status.st_size
        return size
