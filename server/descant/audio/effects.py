"""The room and the limiter. Both work a block at a time, so memory does not grow with a song."""

from collections.abc import Iterable, Iterator
from itertools import chain

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from descant.audio import signals
from descant.audio.signals import Samples
from descant.score.arrangement import Acoustics

# About 1.5 dB below full scale, for the peaks between samples.
CEILING = 0.84
# Every block but the last is a whole number of these.
HOP = 64
_REACH_HOPS = 6
_MARGIN = (2 * _REACH_HOPS + 2) * HOP
_TRANSFORM = 2**17
_SIDE_DELAY = 509
_PRE_DELAY_SECONDS = 0.018
_LONGEST_ECHO_SECONDS = 3.0
# Each band of the room's echo: its edges in Hz, its gain, and a factor on how long it lasts.
_BANDS = ((180, 900, 1.0, 1.0), (900, 3500, 1.1, 0.8), (3000, 6000, 0.7, 0.45))


class Reverb:
    """The room, as a convolution with decaying noise.

    An echo has little treble, so the work is done at half the sample rate.
    """

    def __init__(self, room: Acoustics) -> None:
        echo = _halved(_echo(room))
        self.block_frames = 2 * ((_TRANSFORM - len(echo)) // HOP * HOP)
        self._spectrum = np.fft.rfft(echo, _TRANSFORM)
        self._tail = np.zeros(_TRANSFORM - self.block_frames // 2, np.float32)
        self._width = np.float32(min(room.width, 1))
        self._before = np.zeros(_SIDE_DELAY, np.float32)

    def add(self, mix: Samples, send: Samples) -> None:
        """Add the echo of one block's `send`, and of those before it, to both sides of `mix`."""
        spectrum = signals.spectrum_of(_halved(send), _TRANSFORM) * self._spectrum
        wet = signals.sound_of(spectrum, _TRANSFORM)
        wet[: len(self._tail)] += self._tail
        half = self.block_frames // 2
        self._tail = wet[half:]
        wet = np.concatenate([self._before, wet[:half]])
        self._before = wet[half:]
        doubled = np.empty(2 * len(wet) - 2, np.float32)
        doubled[0::2], doubled[1::2] = (wet[:-1] + wet[1:]) / 2, wet[1:]
        # An echo is unlike itself a moment before, which serves as the difference between sides.
        middle = doubled[2 * _SIDE_DELAY - 2 :][: len(send)]
        side = self._width * doubled[: len(send)]
        mix[0] += middle + side
        mix[1] += middle - side


def _halved(sound: Samples) -> Samples:
    """Halve the sample rate."""
    even = len(sound) // 2 * 2
    return (sound[0:even:2] + sound[1:even:2]) / np.float32(2)


def _echo(room: Acoustics) -> Samples:
    """Make the room's answer to a single click."""
    chance = np.random.default_rng(1)
    frames = signals.frames_of(min(room.seconds, _LONGEST_ECHO_SECONDS))
    echo = np.zeros(frames, np.float32)
    for low, high, gain, lasting in _BANDS:
        # 60 dB is 6.9 times 1/e.
        envelope = signals.decay(frames, room.seconds * lasting / 6.9)
        echo += np.float32(gain) * signals.noise(frames, low, high, chance) * envelope
    signals.fade_out(signals.fade_in(echo, 0.012), 0.05)
    # This makes its gain near 1 in the middle of the spectrum.
    echo /= np.float32(np.sqrt(4 * np.square(echo).sum()))
    return np.pad(echo, (signals.frames_of(_PRE_DELAY_SECONDS), 0))


def limited(blocks: Iterable[Samples]) -> Iterator[Samples]:
    """Turn a sound down smoothly ahead of any peak that would pass the ceiling."""
    silence = np.zeros((2, _MARGIN), np.float32)
    before, current = silence, None
    for following in chain(blocks, [silence]):
        if current is not None:
            yield _limit(before, current, following[:, :_MARGIN])
            before = current[:, -_MARGIN:]
        current = following


def _limit(before: Samples, block: Samples, after: Samples) -> Samples:
    if all(max(each.max(), -each.min()) <= CEILING for each in (before, block, after)):
        return block
    size = np.abs(np.concatenate([before, block, after], axis=1)).max(axis=0)
    peaks = np.maximum.reduceat(size, np.arange(0, len(size), HOP))
    needed = np.pad(CEILING / np.maximum(peaks, CEILING), 2 * _REACH_HOPS + 1, constant_values=1)
    # The least gain nearby, averaged over a shorter reach, is never more than a hop needs.
    least = sliding_window_view(needed, 2 * _REACH_HOPS + 3).min(axis=1)
    gains = sliding_window_view(least, 2 * _REACH_HOPS + 1).mean(axis=1)
    places = (before.shape[1] + np.arange(block.shape[1])) / HOP - 0.5
    return np.asarray(block * np.interp(places, np.arange(len(gains)), gains), np.float32)
