"""Drums, cymbals and a metronome, from falling sine waves, clashing partials and noise."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from descant.audio import signals
from descant.audio.signals import RATE, Samples, decay, frames_of
from descant.score.arrangement import DRUMS
from descant.score.time import Bars, Clock, Fraction

_CLICK_SECONDS = 0.04
# A click's Hz and level.
_FIRST_BEAT, _OTHER_BEAT = (1760, 0.35), (1320, 0.22)
# Clicks closer than this would be a buzz.
_CLOSEST_SECONDS = 0.05


class Shells(NamedTuple):
    """How a kit is built and tuned. Times are the seconds in which a sound falls to 1/e."""

    kick_hertz: float
    kick_ring: float
    beater: float
    snare_hertz: float
    snare_ring: float
    # The wires against the drum's own tone.
    wires: float
    snare_attack: float
    # The top of the cymbals and wires, in Hz.
    sheen: float
    cymbal_ring: float
    # A factor on the toms' pitch.
    toms: float
    saturation: float


KITS = {
    "studioDrums":  Shells(54, 0.075, 0.30, 195, 0.060, 0.60, 0.0005, 13_000, 1.0, 1.0, 1.2),
    "rockDrums":    Shells(50, 0.095, 0.45, 175, 0.090, 0.65, 0.0005, 13_000, 1.3, 0.85, 1.8),
    "metalDrums":   Shells(58, 0.045, 0.90, 225, 0.070, 0.75, 0.0005, 15_000, 1.0, 0.8, 2.2),
    "vintageDrums": Shells(60, 0.060, 0.15, 170, 0.045, 0.45, 0.0005, 8_500, 0.8, 1.0, 2.0),
    "jazzDrums":    Shells(70, 0.100, 0.08, 250, 0.060, 0.50, 0.0005, 11_000, 1.5, 1.3, 1.2),
    "brushDrums":   Shells(62, 0.085, 0.04, 210, 0.090, 1.80, 0.0120, 9_000, 1.3, 1.15, 0.5),
    "handDrums":    Shells(74, 0.055, 0.12, 290, 0.028, 0.40, 0.0010, 9_500, 0.7, 1.8, 0.8),
    "danceDrums":   Shells(49, 0.110, 0.40, 210, 0.070, 0.90, 0.0005, 17_000, 0.8, 1.0, 2.4),
    "boomDrums":    Shells(46, 0.170, 0.12, 240, 0.050, 0.80, 0.0005, 16_000, 0.6, 1.0, 1.5),
}  # fmt: skip

_TOM_HERTZ = {"lowTom": 88, "midTom": 124, "highTom": 165}
# A sound is over after this many of its own decay times.
_LIFE = 6


def hit(kit: str, drum: str, hard: bool, take: int) -> Samples:
    """Synthesise one stroke of a drum in one channel, to its end. No two takes are quite alike."""
    shells = KITS[kit]
    if not hard:
        shells = shells._replace(sheen=shells.sheen * 0.8, beater=shells.beater / 2)
    chance = np.random.default_rng([DRUMS[drum], take])
    if drum == "kick":
        sound = _drum(shells.kick_hertz, 2.2, shells.kick_ring, shells, chance)
    elif drum in _TOM_HERTZ:
        sound = _drum(_TOM_HERTZ[drum] * shells.toms, 0.5, 0.13 / shells.toms, shells, chance)
    elif drum == "snare":
        sound = _snare(shells, chance)
    elif drum == "rim":
        sound = _rim(shells, chance)
    elif drum == "clap":
        sound = _bursts((0, 0.009, 0.019), 0.05, (900, 3800), chance)
    elif drum == "shaker":
        sound = signals.fade_in(_bursts((0,), 0.026, (4500, shells.sheen), chance), 0.012)
    else:
        sound = _metal(drum, shells, chance)
    return signals.fade_out(sound, len(sound) / RATE / 4).reshape(1, -1)


def _skin(hertz: float, bend: float, ring: float, frames: int) -> Samples:
    """Make a drumhead's tone. A head is tighter, and so higher, just after it is struck."""
    frequency = hertz * (1 + bend * decay(frames, 0.014) + 0.12 * decay(frames, 0.08))
    phase = 2 * np.pi / RATE * np.cumsum(frequency, dtype=np.float64)
    return (np.sin(phase) * decay(frames, ring)).astype(np.float32)


def _saturated(sound: Samples, amount: float) -> Samples:
    return np.asarray(np.tanh(sound * np.float32(amount)))


def _drum(hertz: float, bend: float, ring: float, shells: Shells, chance: Generator) -> Samples:
    frames = frames_of(_LIFE * ring)
    sound = _skin(hertz, bend, ring, frames)
    sound += np.float32(0.25) * _skin(1.6 * hertz, bend, ring / 3, frames)
    beater = signals.noise(frames, 1200, shells.sheen / 2.5, chance) * decay(frames, 0.005)
    return _saturated(sound, shells.saturation) + np.float32(0.6 * shells.beater) * beater


def _snare(shells: Shells, chance: Generator) -> Samples:
    frames = frames_of(_LIFE * max(shells.snare_ring, 0.05))
    sound = _skin(shells.snare_hertz, 0.3, 0.04, frames)
    sound += np.float32(0.5) * _skin(1.72 * shells.snare_hertz, 0.2, 0.025, frames)
    wires = signals.noise(frames, 1500, shells.sheen * 0.6, chance)
    wires += np.float32(0.7) * signals.noise(frames, 400, 2200, chance)
    sound += np.float32(0.6 * shells.wires) * wires * decay(frames, shells.snare_ring)
    return signals.fade_in(_saturated(sound, 0.8 * shells.saturation), shells.snare_attack)


def _rim(shells: Shells, chance: Generator) -> Samples:
    frames = frames_of(0.12)
    hertz = np.array([2.3, 4.1, 8.6, 12.9]) * shells.snare_hertz
    gains, rates = np.array([0.8, 0.7, 1, 0.5]), np.array([60, 80, 90, 140])
    wood = signals.modes(frames, hertz, gains, rates, np.zeros(4))
    stick = signals.noise(frames, 1000, 6000, chance) * decay(frames, 0.006)
    return _saturated(wood + np.float32(0.6) * stick, 1)


def _bursts(
    starts: tuple[float, ...], ring: float, band: tuple[float, float], chance: Generator
) -> Samples:
    """Make a burst of noise at each start, since hands that clap together never quite do."""
    frames = frames_of(starts[-1] + _LIFE * ring)
    envelope = np.zeros(frames, np.float32)
    for start in starts:
        first = frames_of(start)
        envelope[first:] += decay(frames - first, ring if start == starts[-1] else 0.005)
    return _saturated(signals.noise(frames, *band, chance) * envelope, 0.7)


def _metal(drum: str, shells: Shells, chance: Generator) -> Samples:
    """Make a cymbal or a tambourine, from clashing partials and noise."""
    # The lowest Hz, the decay, the share of noise, and the stick's share.
    low, ring, wash, stick = {
        "hat": (4500, 0.024, 1.0, 0.4),
        "pedal": (3500, 0.016, 1.0, 0.0),
        "openHat": (4000, 0.2 * shells.cymbal_ring, 1.0, 0.4),
        "ride": (3000, 0.4 * shells.cymbal_ring, 0.45, 1.6),
        "crash": (2200, 0.55 * shells.cymbal_ring, 1.5, 0.6),
        "tambourine": (5800, 0.05, 0.5, 0.5),
    }[drum]
    frames = frames_of(min(_LIFE * ring, 3))
    count = 48
    # The same plate in every take, struck in another place.
    hertz = np.random.default_rng(DRUMS[drum]).uniform(0.7 * low, shells.sheen, count)
    gains = chance.uniform(0.3, 1, count) * signals.low_pass(hertz, 0.7 * shells.sheen)
    rates = (0.5 + hertz / 9000) / ring
    sound = signals.modes(frames, hertz, gains, rates, chance.uniform(0, 2 * np.pi, count))
    sound /= np.float32(np.linalg.norm(gains) / 1.4)
    envelope = np.float32(wash) * decay(frames, ring) + np.float32(stick) * decay(frames, 0.012)
    sound += signals.noise(frames, low, shells.sheen, chance) * envelope
    if drum in ("crash", "ride"):
        # A large plate has a lower voice too.
        body = signals.noise(frames, 400, 3000, chance) * decay(frames, ring / 1.5)
        sound += np.float32(0.5 * wash) * body
    return sound


def clicks(
    bars: Bars, clock: Clock, start: Fraction, end: Fraction
) -> Iterator[tuple[float, Samples]]:
    """Yield each click with its second in the song. 6/8 is counted in dotted quarters."""
    first, other = _click(*_FIRST_BEAT), _click(*_OTHER_BEAT)
    last = -1.0
    for bar in range(bars.at(start), bars.needed(end)):
        count, unit = bars.meter(bar)
        step = 3 if unit >= 8 and count > 3 and count % 3 == 0 else 1
        for number in range(0, count, step):
            beat = bars.start(bar) + Fraction(4 * number, unit)
            if start <= beat < end and clock.seconds(beat) - last >= _CLOSEST_SECONDS:
                last = clock.seconds(beat)
                yield last, other if number else first


def _click(hertz: float, level: float) -> Samples:
    frames = frames_of(_CLICK_SECONDS)
    tone = level * np.sin(2 * np.pi * hertz * signals.times(frames)) * decay(frames, 0.007)
    return np.array([tone, tone], np.float32)
