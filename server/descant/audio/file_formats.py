"""Encodes sound as the bytes of a WAV, FLAC, Ogg Vorbis or MP3 file, and decodes those."""

import io
import wave
from collections.abc import Iterable, Iterator

import numpy as np

from descant.audio.signals import RATE, Samples
from descant.source.diagnostics import DescantError

_FORMATS = {
    ".wav": ("WAV", "PCM_16"),
    ".flac": ("FLAC", "PCM_16"),
    ".ogg": ("OGG", "VORBIS"),
    ".mp3": ("MP3", "MPEG_LAYER_III"),
}
SOUND_SUFFIXES = tuple(_FORMATS)
# One large write to an Ogg file crashes the library.
_FRAMES_A_WRITE = 16_384


def pcm_of(block: Samples) -> bytes:
    """Convert two rows with values from -1 to 1 to 16-bit stereo, in the machine's byte order."""
    frames = np.empty((block.shape[1], 2), np.int16)
    for side, samples in enumerate(block):
        frames[:, side] = np.rint(np.clip(samples, -1, 1) * np.float32(32_767))
    return frames.tobytes()


def wav_of(blocks: Iterable[Samples]) -> bytes:
    written = io.BytesIO()
    with wave.open(written, "wb") as file:
        file.setnchannels(2)
        file.setsampwidth(2)
        file.setframerate(RATE)
        for block in blocks:
            file.writeframesraw(pcm_of(block))
    return written.getvalue()


def encoded(blocks: Iterable[Samples], suffix: str) -> bytes:
    """Encode blocks of two rows as a file in the format that the suffix names."""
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


def decoded(data: bytes) -> Iterator[Samples]:
    """The blocks of a file that `encoded` made."""
    import soundfile

    for frames in soundfile.blocks(io.BytesIO(data), _FRAMES_A_WRITE, dtype="float32"):
        yield frames.T
