"""Encodes sound as the bytes of a WAV, FLAC, Ogg Vorbis or MP3 file."""

import io
from collections.abc import Iterable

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
SOUND_SUFFIXES = tuple(_FORMATS)
# One large write to an Ogg file crashes the library.
_FRAMES_A_WRITE = 16_384


def encoded(blocks: Iterable[Samples], suffix: str) -> bytes:
    """Blocks of two rows as a file in the format that the suffix names."""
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
