"""Mixes an arrangement's parts into stereo sound."""

from collections.abc import Iterator

import numpy as np

from descant.audio import signals
from descant.audio.channel import Channel
from descant.audio.effects import Reverb, limited
from descant.audio.file_formats import wav_of
from descant.audio.signals import Samples
from descant.audio.soundfont import SoundFont
from descant.score.arrangement import Arrangement
from descant.score.time import Clock

_FADE_SECONDS = 1.9
# In dB. It leaves room for the voice, and the limiter little to do.
_MASTER_LEVEL = -2.0


def render_wav(arrangement: Arrangement, font: SoundFont | None = None) -> bytes:
    return wav_of(blocks(arrangement, font))


def blocks(arrangement: Arrangement, font: SoundFont | None = None) -> Iterator[Samples]:
    """Yield the mix from beat 0 as blocks of two rows, left and right, within `effects.CEILING`."""
    return limited(_mixed(arrangement, font))


def _mixed(arrangement: Arrangement, font: SoundFont | None) -> Iterator[Samples]:
    clock = Clock(arrangement.tempos)
    channels = [Channel(part, clock, arrangement.room, font) for part in arrangement.parts]
    reverb = Reverb(arrangement.room)
    frames = signals.frames_of(arrangement.seconds)
    for start in range(0, frames, reverb.block_frames):
        end = min(start + reverb.block_frames, frames)
        mix = np.zeros((2, end - start), np.float32)
        send = np.zeros(end - start, np.float32)
        for channel in channels:
            block = channel.block(start, end)
            if block is not None:
                mix += block
                if channel.part.reverb:
                    send += np.float32(channel.part.reverb / 2) * (block[0] + block[1])
        reverb.add(mix, send)
        mix *= np.float32(signals.gain_of(_MASTER_LEVEL))
        yield signals.fade_to_end(mix, _FADE_SECONDS, frames - end)
