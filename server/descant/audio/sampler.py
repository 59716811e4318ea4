"""Plays a SoundFont's samples, with their loops, envelopes, pans and filters."""

from functools import partial

import numpy as np

from descant.audio import signals, soundfont
from descant.audio.signals import RATE, Numbers, Response, Samples
from descant.audio.soundfont import SampleLayer, SoundFont
from descant.score.arrangement import DRUM_KITS, GUITARS, PROGRAMS

_MUTED_GUITAR = 28
_VELOCITIES = {False: 64, True: 105}
_LONGEST_DRUM_SECONDS = 3.0


def sampled(
    font: SoundFont,
    instrument: str,
    pitches: tuple[int, ...],
    hard: bool,
    muted: bool,
    frames: int,
    eq: Response,
) -> Samples | None:
    """Play notes in two channels with the key held, or give None if the font lacks them."""
    is_drums = instrument in DRUM_KITS
    program = PROGRAMS[instrument]
    has_palm = muted and instrument in GUITARS and font.has(0, _MUTED_GUITAR)
    preset = font.nearest(_MUTED_GUITAR if has_palm else program, is_drums)
    if preset is None:
        return None
    layers = [
        (key, each) for key in pitches for each in font.layers(preset, key, _VELOCITIES[hard])
    ]
    if not layers:
        return None
    if is_drums:
        frames = max(_lasting(layer) for _, layer in layers)
    # Layers with one cutoff share a pass through the filter, which is the slow step.
    by_cutoff: dict[float, Samples] = {}
    for key, layer in layers:
        angle = (np.clip(layer.settings[soundfont.PAN], -500, 500) + 500) / 1000 * np.pi / 2
        sides = np.array([[np.cos(angle)], [np.sin(angle)]], np.float32)
        mixed = by_cutoff.setdefault(_cutoff(layer), np.zeros((2, frames), np.float32))
        mixed += sides * _played(layer, key, frames)
    sound = np.zeros((2, frames), np.float32)
    for corner, mixed in by_cutoff.items():
        sound += signals.filtered(mixed, partial(_response, eq, corner))
    if muted and not has_palm:
        sound *= signals.decay(frames, 0.08)
    return signals.fade_out(sound, frames / RATE / 8) if is_drums else sound


def _response(eq: Response, corner: float, hertz: Numbers) -> Numbers:
    return np.asarray(eq(hertz) * signals.low_pass(hertz, corner))


def _speed(layer: SampleLayer) -> float:
    return float(layer.rate / RATE * 2 ** (np.clip(layer.cents, -12_000, 12_000) / 1200))


def _lasting(layer: SampleLayer) -> int:
    """Count the frames for which a drum's sample sounds."""
    longest = signals.frames_of(_LONGEST_DRUM_SECONDS)
    return longest if layer.loop else min(round(len(layer.points) / _speed(layer)) + 64, longest)


def _played(layer: SampleLayer, key: int, frames: int) -> Samples:
    """Resample a layer to its pitch, round its loop and under its envelope."""
    places = np.arange(frames) * _speed(layer)
    index = places.astype(np.int64)
    between = (places - index).astype(np.float32)
    if layer.loop:
        start, end = layer.loop
        points = np.append(layer.points[:end], layer.points[start]).astype(np.float32)
        looping = index[np.searchsorted(index, end) :]
        looping[:] = start + (looping - start) % (end - start)
    else:
        points = layer.points[: index[-1] + 512].astype(np.float32)
        # A sample need not end at zero.
        signals.fade_out(points, 0.002)
    before, after = points.take(index, mode="clip"), points.take(index + 1, mode="clip")
    return np.asarray((before + (after - before) * between) * _envelope(layer, key, frames))


def _cutoff(layer: SampleLayer) -> float:
    """Give a layer's cutoff in Hz. One that an envelope sweeps is held part of the way open."""
    cents = layer.settings[soundfont.CUTOFF] + 0.7 * max(layer.settings[soundfont.CUTOFF_SWEEP], 0)
    return float(8.176 * 2 ** (min(max(cents, 1_500), 14_500) / 1200))


def _envelope(layer: SampleLayer, key: int, frames: int) -> Numbers:
    settings = layer.settings

    def seconds(timecents: int) -> float:
        return float(2 ** (min(max(timecents, -12_000), 8_000) / 1200))

    attack = seconds(settings[soundfont.ATTACK])
    hold = seconds(settings[soundfont.HOLD] + (60 - key) * settings[soundfont.HOLD_BY_KEY])
    decay = seconds(settings[soundfont.DECAY] + (60 - key) * settings[soundfont.DECAY_BY_KEY])
    time = signals.times(frames)
    # In dB. The decay time is that of a fall by 100 dB, and the sustain level stops it.
    fallen = np.clip(
        100 * (time - attack - hold) / decay, 0, max(settings[soundfont.SUSTAIN], 0) / 10
    )
    # Fonts are made for players that apply 0.4 of the stated attenuation.
    fallen += 0.04 * max(settings[soundfont.ATTENUATION], 0)
    return np.asarray(
        np.minimum(time / attack, 1) * np.exp(np.minimum(fallen, 200) / -8.686) / 32_768
    )
