"""Plays sound on the system's audio device."""

import os
import queue
import threading
import time
from collections.abc import Callable, Generator, Iterable, Iterator
from contextlib import AbstractContextManager, contextmanager

from descant.source.diagnostics import DescantError

_BYTES_A_FRAME = 4
_BUFFER_SECONDS = 0.1
_BLOCKS_AHEAD = 8
# A device that asks for nothing for so long has gone.
_PATIENCE_SECONDS = 5.0


class NoAudioDevice(DescantError):
    """This machine can't play, though a caller may have a player of its own."""


@contextmanager
def _hushed() -> Iterator[None]:
    """Silence standard error, where ALSA prints dozens of lines for each missing device."""
    kept, nowhere = os.dup(2), os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, 2)
    try:
        yield
    finally:
        os.dup2(kept, 2)
        os.close(kept)
        os.close(nowhere)


class Loudspeaker(AbstractContextManager["Loudspeaker"]):
    """The system's audio device. Open it before making the sound, so its lack is told at once."""

    def __init__(self, rate: int, *, silent: bool = False) -> None:
        """Open it at `rate` frames a second. A silent one plays nothing, but keeps time."""
        import miniaudio

        self._bytes_a_second = _BYTES_A_FRAME * rate
        # Left to itself, the library falls back to the silent device and says nothing.
        backends = [each for each in miniaudio.Backend if (each.name == "NULL") == silent]
        try:
            with _hushed():
                self._device = miniaudio.PlaybackDevice(
                    sample_rate=rate, buffersize_msec=int(1000 * _BUFFER_SECONDS), backends=backends
                )
        except miniaudio.MiniaudioError:
            raise NoAudioDevice(
                "there is no audio device to play on. `descant render` writes the sound to a file"
            ) from None
        self._blocks: queue.Queue[bytes] = queue.Queue(_BLOCKS_AHEAD)
        self._all_given, self._all_played = threading.Event(), threading.Event()
        self._played = 0
        self._last_asked = 0.0

    def __exit__(self, *_: object) -> None:
        self._device.close()

    def play(self, blocks: Iterable[bytes], on_time: Callable[[float], None]) -> None:
        """Play 16-bit stereo to its end.

        `on_time` is given the seconds played so far, and may raise to stop.
        """
        for number, block in enumerate(blocks):
            while self._blocks.full():
                self._wait(on_time)
            self._blocks.put(block)
            if number == 0:
                feed = self._feed()
                next(feed)
                self._last_asked = time.monotonic()
                self._device.start(feed)
            on_time(self._played / self._bytes_a_second)
        self._all_given.set()
        while self._last_asked and not self._all_played.is_set():
            self._wait(on_time)
        on_time(self._played / self._bytes_a_second)
        time.sleep(2 * _BUFFER_SECONDS)

    def _wait(self, on_time: Callable[[float], None]) -> None:
        self._all_played.wait(_BUFFER_SECONDS)
        if time.monotonic() - self._last_asked > _PATIENCE_SECONDS:
            # The process may have been suspended, and the device with it.
            time.sleep(5 * _BUFFER_SECONDS)
            if time.monotonic() - self._last_asked > _PATIENCE_SECONDS:
                raise DescantError("the audio device stopped playing")
        on_time(self._played / self._bytes_a_second)

    def _feed(self) -> Generator[bytes, int, None]:
        """Give the device the frames that it asks for, and silence for any that are not ready.

        This runs on the device's thread, so it never waits.
        """
        waiting = bytearray()
        frames = yield b""
        while True:
            self._last_asked = time.monotonic()
            size, is_last = frames * _BYTES_A_FRAME, self._all_given.is_set()
            while len(waiting) < size and not self._blocks.empty():
                waiting += self._blocks.get()
            given = bytes(waiting[:size])
            del waiting[:size]
            self._played += len(given)
            if is_last and not given:
                self._all_played.set()
            frames = yield given.ljust(size, b"\0")
