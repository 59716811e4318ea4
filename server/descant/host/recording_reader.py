"""Reads a recording's sound a stretch at a time."""

from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from descant.source.diagnostics import DescantError


class RecordingReader:
    """Gives any stretch of a recording in stereo at a chosen rate, without holding the rest."""

    def __init__(self, path: Path, rate: int) -> None:
        import soundfile

        self._problem = DescantError(f"{path.name} is not in a format that Descant can play")
        try:
            self._file = soundfile.SoundFile(path)
        except (OSError, RuntimeError, UnicodeError, TypeError):
            raise self._problem from None
        self._ratio: float = self._file.samplerate / rate
        # Seeking in an MP3 clicks, and the library seeks after each read of a file that can.
        self._file.seekable = lambda: False
        # The end of the last read, which the next one overlaps.
        self._kept = np.zeros((0, self._file.channels), np.float32)

    def close(self) -> None:
        self._file.close()

    def read(self, start: int, end: int) -> NDArray[np.float32]:
        """The frames from `start` to `end`, as two rows. Outside the recording they are silent."""
        places = np.arange(start, end) * self._ratio
        first, last = max(int(places[0]), 0), min(int(places[-1]) + 2, self._file.frames)
        if first >= last or not len(frames := self._frames(first, last)):
            return np.zeros((2, end - start), np.float32)
        known = first + np.arange(len(frames))
        sides = (frames[:, 0], frames[:, min(1, frames.shape[1] - 1)])
        sound = np.array([np.interp(places, known, side, 0, 0) for side in sides], np.float32)
        return np.clip(np.nan_to_num(sound), -4, 4)

    def _frames(self, first: int, last: int) -> NDArray[np.float32]:
        try:
            overlap = self._file.tell() - first
            if not 0 <= overlap <= len(self._kept):
                self._file.seek(first)
                overlap = 0
            fresh = self._file.read(max(last - first - overlap, 0), "float32", always_2d=True)
        except RuntimeError:
            raise self._problem from None
        frames = np.concatenate([self._kept[len(self._kept) - overlap :], fresh])
        self._kept = frames[-4:].copy()
        return frames
