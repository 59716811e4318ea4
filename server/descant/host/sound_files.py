"""Reads recordings, and encodes sound as WAV, FLAC, Ogg Vorbis or MP3."""

import io
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from descant.audio.signals import RATE, Samples
from descant.audio.wav import wav_of
from descant.source.diagnostics import DescantError

_FORMATS = {
    ".wav": ("WAV", "PCM_16"),
    ".flac": ("FLAC", "PCM_16"),
    ".ogg": ("OGG", "VORBIS"),
    ".mp3": ("MP3", "MPEG_LAYER_III"),
}
# One large write to an Ogg file crashes the library.
_FRAMES_A_WRITE = 16_384


def encoded(blocks: Iterable[Samples], suffix: str) -> bytes:
    """From blocks of two rows."""
    if suffix == ".wav":
        return wav_of(blocks)
    import soundfile

    kind, subtype = _FORMATS[suffix]
    if not soundfile.check_format(kind, subtype):
        raise DescantError(f"this system's libsndfile can't write {suffix}. Render to .wav")
    written = io.BytesIO()
    with soundfile.SoundFile(written, "w", RATE, 2, subtype, format=kind) as file:
        for block in blocks:
            for start in range(0, block.shape[1], _FRAMES_A_WRITE):
                file.write(np.ascontiguousarray(block[:, start : start + _FRAMES_A_WRITE].T))
    return written.getvalue()


class RecordingReader:
    """Gives any stretch of a recording in stereo at RATE, without holding the rest."""

    def __init__(self, path: Path) -> None:
        import soundfile

        self._problem = DescantError(f"{path.name} is not in a format that Descant can play")
        try:
            self._file = soundfile.SoundFile(path)
        except (OSError, RuntimeError, UnicodeError, TypeError):
            raise self._problem from None
        self._ratio: float = self._file.samplerate / RATE
        # Seeking in an MP3 clicks, and the library seeks after each read of a file that can.
        self._file.seekable = lambda: False
        # The end of the last read, which the next one overlaps.
        self._kept = np.zeros((0, self._file.channels), np.float32)

    def close(self) -> None:
        self._file.close()

    def read(self, start: int, end: int) -> Samples:
        """It is silent before its start and after its end."""
        places = np.arange(start, end) * self._ratio
        first, last = max(int(places[0]), 0), min(int(places[-1]) + 2, self._file.frames)
        if first >= last or not len(frames := self._frames(first, last)):
            return np.zeros((2, end - start), np.float32)
        known = first + np.arange(len(frames))
        sides = (frames[:, 0], frames[:, min(1, frames.shape[1] - 1)])
        sound = np.array([np.interp(places, known, side, 0, 0) for side in sides], np.float32)
        return np.clip(np.nan_to_num(sound), -4, 4)

    def _frames(self, first: int, last: int) -> Samples:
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
