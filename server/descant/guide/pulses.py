"""Where speech is voiced, how loud it is, and the moment of each pulse of the throat."""

from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from descant.audio import signals
from descant.audio.signals import Numbers, Samples
from descant.guide.contour import smoothed
from descant.guide.speech import SPEECH_RATE

_HOP = 110
_WINDOW = 768
# A window at half the rate, with room for the longest period.
_CORRELATED = 640
_LOWEST_HERTZ, _HIGHEST_HERTZ = 75, 520
# How like itself a sound must be, one period later, to count as voiced.
_PERIODIC = 0.55
_VOWEL_BAND = (350, 3200)


class Pulses(NamedTuple):
    samples: Samples
    # The moments, in seconds, at which the next four were measured.
    times: Numbers
    # From 0 to 1.
    voicing: Numbers
    level: Numbers
    # The level in the band where vowels are strong, and hums and hisses weak.
    openness: Numbers
    period: Numbers
    # In seconds. They go on evenly through unvoiced sounds.
    marks: Numbers


def pulses_of(pcm: bytes) -> Pulses:
    samples = np.frombuffer(pcm, "<i2").astype(np.float32) / np.float32(32_768)
    samples = np.pad(samples, (0, _WINDOW + -(len(samples) + _WINDOW) % _HOP))
    size = signals.fast_length(len(samples) + _WINDOW)
    spectrum, hertz = signals.spectrum_of(samples, size), np.fft.rfftfreq(size, 1 / SPEECH_RATE)

    def band(low: float, high: float) -> Numbers:
        response = signals.high_pass(hertz, low, 3) * signals.low_pass(hertz, high, 3)
        return signals.sound_of(spectrum * response.astype(np.float32), size)[: len(samples)]

    low = band(60, 1100)
    level, low_level = _level(samples), _level(low)
    lags, likeness = _lags(low)
    is_voiced = (likeness > _PERIODIC) & (low_level > 0.3 * level) & (level > 0.02 * level.max())
    hops = np.arange(len(level))
    if is_voiced.any():
        steady = np.median(sliding_window_view(np.pad(lags[is_voiced], 3, "edge"), 7), axis=1)
        lags = smoothed(np.interp(hops, hops[is_voiced], steady), 2)
    return Pulses(
        samples,
        (hops + 0.5) * _HOP / SPEECH_RATE,
        smoothed(is_voiced.astype(float), 1),
        level,
        _level(band(*_VOWEL_BAND)),
        lags / SPEECH_RATE,
        _marks(samples, lags, is_voiced) / SPEECH_RATE,
    )


def _level(samples: Numbers) -> Numbers:
    return np.asarray(np.sqrt(smoothed(np.square(samples).reshape(-1, _HOP).mean(axis=1), 2)))


def _lags(low: Numbers) -> tuple[Numbers, Numbers]:
    """The period at each hop in samples, and the autocorrelation there."""
    # Half the rate is plenty for this band.
    window = np.hanning(_WINDOW // 2).astype(np.float32)
    padded = np.pad(low[::2], ((_WINDOW - _HOP) // 4, _WINDOW))
    frames = sliding_window_view(padded, len(window))[:: _HOP // 2][: len(low) // _HOP] * window
    lags = np.arange(SPEECH_RATE // 2 // _HIGHEST_HERTZ, SPEECH_RATE // 2 // _LOWEST_HERTZ)

    def correlation(sound: Numbers) -> Numbers:
        spectrum = signals.spectrum_of(sound, _CORRELATED)
        whole = signals.sound_of(spectrum * spectrum.conj(), _CORRELATED) * _CORRELATED**0.5
        return np.asarray(whole[..., lags] / (whole[..., :1] + 1e-9))

    likeness = correlation(frames) / correlation(window)
    best = (likeness - 0.06 * np.log2(lags)).argmax(axis=1)
    # A speaker keeps near one pitch, so a period an octave from the usual one is a mistake.
    energy = np.square(frames).sum(axis=1)
    usual = np.median(lags[best[energy >= 0.2 * energy.max()]])
    best = (likeness - 0.5 * np.log2(lags / usual) ** 2).argmax(axis=1)
    return 2.0 * lags[best], likeness[np.arange(len(best)), best]


def _marks(samples: Samples, lags: Numbers, is_voiced: Numbers) -> Numbers:
    """The sample of each pulse.

    There is one a period, each at the same phase of the fundamental, so that their grains add up.
    """
    places = np.arange(len(samples))
    centres = (np.arange(len(lags)) + 0.5) * _HOP
    turns = np.cumsum(1 / np.interp(places, centres, lags))
    shifted = (samples * _phasors(turns).conj()).reshape(-1, _HOP).mean(axis=1)
    turns += np.interp(places, centres, np.unwrap(np.angle(smoothed(shifted, 3)))) / (2 * np.pi)
    # The phase to choose is the one at which the energy comes.
    energy = np.square(np.diff(samples, prepend=0)) * np.repeat(is_voiced, _HOP)
    turns -= np.angle((energy * _phasors(turns)).sum()) / (2 * np.pi)
    turns = np.maximum.accumulate(turns)
    return np.asarray(np.interp(np.arange(np.ceil(turns[0]), turns[-1]), turns, places))


def _phasors(turns: Numbers) -> Numbers:
    """The points of the unit circle at these turns.

    They are in single precision, where sines are many times quicker.
    """
    angles = (2 * np.pi * (turns - np.rint(turns))).astype(np.float32)
    return np.asarray(np.cos(angles) + 1j * np.sin(angles))
