"""Samples as the bytes of a WAV file."""

import io
import wave
from collections.abc import Iterable

import numpy as np

from descant.audio.signals import RATE, Samples


def pcm_of(block: Samples) -> bytes:
    """16-bit stereo in the machine's byte order, from two rows with values from -1 to 1."""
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
