"""Pitched instruments, each a recipe for partials that die away at their own rates."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from descant.audio import signals
from descant.audio.signals import Numbers, Response, Samples, bell, high_pass, low_pass


class Course(NamedTuple):
    """One of the strings or oscillators that sound a note together."""

    cents: float = 0.0
    gain: float = 1.0
    # A factor on how fast it dies.
    haste: float = 1.0


class Timbre(NamedTuple):
    # The nth harmonic has 1/n to this power.
    slope: float = 1.0
    # In Hz: where the spectrum starts to fall when it is played hard.
    corner: float = 4000.0
    # The seconds in which the fundamental of A3 falls to 1/e.
    ring: float = 1.5
    # How much faster a partial dies for each kHz, a second.
    damping: float = 1.0
    # Where along the string it is struck, which silences the harmonics with a node there.
    # A fifth of the way silences the major third that would sour a minor chord.
    struck_at: float = 0.0
    # Stretches the partials of a thick string sharp.
    stiffness: float = 0.0
    courses: tuple[Course, ...] = (Course(),)
    # In place of harmonics: each partial's ratio, gain and added rate of dying.
    partials: tuple[tuple[float, float, float], ...] = ()
    # Resonances of the body: Hz and dB.
    body: tuple[tuple[float, float], ...] = ()
    # The noise of a hammer, pick or finger.
    knock: float = 0.0
    attack: float = 0.002
    release: float = 0.09
    # Two takes, left and right.
    doubled: bool = False
    drive: float = 0.0


# A string gives up part of its energy quickly and keeps the rest.
_PLUCKED = (Course(0, 1, 2.6), Course(0.6, 0.6, 0.7))
_ENSEMBLE = (Course(-7, 0.7), Course(1), Course(8, 0.6))
_HELD = 60.0

TIMBRES = {
    "piano": Timbre(
        slope=0.85, corner=2600, ring=1.7, damping=0.9, struck_at=0.12, stiffness=2.5e-4,
        courses=(Course(0, 1, 3.2), Course(1.1, 0.4, 0.6), Course(-0.8, 0.25, 0.8)),
        knock=0.1, release=0.14,
    ),
    "electricPiano": Timbre(
        corner=3600, ring=1.8, damping=0.4, courses=(Course(0), Course(4, 0.25)), doubled=True,
        partials=((1, 1, 0), (2, 0.5, 0.7), (3, 0.24, 1.4), (4, 0.14, 2), (5, 0.06, 3),
                  (6, 0.04, 4), (8, 0.05, 7), (14, 0.08, 18)),
        knock=0.03,
    ),
    "bells": Timbre(
        corner=9000, ring=1.1, damping=0.3, release=0.4,
        partials=((1, 1, 0), (2, 0.45, 0.6), (4, 0.3, 2), (6.27, 0.1, 9), (9.1, 0.06, 16)),
    ),
    "vibes": Timbre(
        corner=6000, ring=1.8, damping=0.2, courses=(Course(0), Course(14, 0.18)), release=0.3,
        partials=((1, 1, 0), (4, 0.3, 3), (10, 0.08, 14)), knock=0.04,
    ),
    "organ": Timbre(
        corner=5000, ring=_HELD, damping=0, courses=(Course(0), Course(9, 0.3)), doubled=True,
        partials=((1, 1, 0), (2, 0.75, 0), (3, 0.3, 0), (3, 0.3, 6), (4, 0.35, 0), (6, 0.12, 0),
                  (8, 0.14, 0)),
        knock=0.05, attack=0.005, release=0.04,
    ),
    "strings": Timbre(
        slope=1.1, corner=3400, ring=_HELD, damping=0, courses=_ENSEMBLE, doubled=True,
        body=((450, 3), (1400, -3), (2600, 2)), attack=0.16, release=0.35,
    ),
    "pad": Timbre(
        slope=1.3, corner=1500, ring=_HELD, damping=0.05, courses=_ENSEMBLE, doubled=True,
        attack=0.12, release=0.45,
    ),
    "supersaw": Timbre(
        corner=7000, ring=6, damping=0.1, doubled=True, attack=0.006, release=0.12,
        courses=(Course(-15, 0.7), Course(-2), Course(13, 0.8)),
    ),
    "synthPluck": Timbre(
        slope=0.9, corner=7000, ring=0.7, damping=3.5, doubled=True, release=0.12,
        courses=(Course(-4), Course(7, 0.6)),
    ),
    "steelGuitar": Timbre(
        slope=0.8, corner=6000, ring=1.6, damping=0.8, struck_at=0.16, stiffness=3e-5,
        courses=_PLUCKED, body=((105, 3), (210, 4), (700, -3)), knock=0.12,
    ),
    "nylonGuitar": Timbre(
        slope=1.15, corner=3000, ring=1.2, damping=2.2, struck_at=0.21, stiffness=1e-5,
        courses=_PLUCKED, body=((100, 3), (200, 4), (420, 2)), knock=0.06, attack=0.003,
    ),
    "cleanGuitar": Timbre(
        slope=0.75, corner=3400, ring=2.0, damping=1.0, struck_at=0.14, stiffness=3e-5,
        courses=_PLUCKED, body=((2400, 3),), knock=0.08, release=0.05,
    ),
    "crunchGuitar": Timbre(
        slope=0.9, corner=3000, ring=1.8, damping=0.9, struck_at=0.19, stiffness=2e-5,
        knock=0.08, release=0.05, doubled=True, drive=2.8,
    ),
    "heavyGuitar": Timbre(
        slope=0.9, corner=2400, ring=1.8, damping=0.9, struck_at=0.19, stiffness=2e-5,
        knock=0.08, release=0.04, doubled=True, drive=9,
    ),
    "fingerBass": Timbre(
        slope=0.95, corner=900, ring=1.0, damping=4, struck_at=0.19, stiffness=4e-5,
        body=((110, 3),), knock=0.03, attack=0.004, release=0.05,
    ),
    "pickBass": Timbre(
        slope=0.9, corner=1800, ring=1.0, damping=3, struck_at=0.2, stiffness=5e-5,
        body=((90, 2), (350, -3)), knock=0.06, release=0.04,
    ),
    "uprightBass": Timbre(
        slope=1.1, corner=650, ring=0.45, damping=8, struck_at=0.22, courses=_PLUCKED,
        body=((100, 5),), knock=0.06, attack=0.006, release=0.07,
    ),
    "synthBass": Timbre(
        slope=0.95, corner=1800, ring=2, damping=9, struck_at=0.2, attack=0.003, release=0.03,
    ),
    "subBass": Timbre(
        corner=900, ring=1.0, damping=1, attack=0.005, release=0.06,
        partials=((1, 1, 0), (2, 0.45, 0.3), (3, 0.2, 0.6), (4, 0.1, 1.5), (6, 0.04, 3)),
    ),
}  # fmt: skip

_MOST_HARMONICS = 40
_HIGHEST_HERTZ = 15_000
_SOFT_CORNER = 0.68
_KNOCK_SECONDS = 0.05
# The second take of an amplified guitar is never quite with the first.
_SECOND_TAKE_LAG = 0.007


def tone(
    instrument: str, pitches: tuple[int, ...], hard: bool, muted: bool, frames: int, eq: Response
) -> Samples:
    """Synthesise held notes in one channel, or in two if the instrument is doubled.

    `eq` is applied to the partials as they are made, which is far cheaper than filtering after.
    """
    timbre = TIMBRES[instrument]
    if not hard:
        timbre = timbre._replace(corner=timbre.corner * _SOFT_CORNER)
    if muted:
        # An amplifier brings back much of what the palm takes away.
        ring, damping = (0.09, 9) if timbre.drive else (0.04, 25)
        timbre = timbre._replace(corner=timbre.corner * 0.7, ring=ring, damping=damping)
    if not timbre.drive:
        return _takes(timbre, pitches, frames, eq)
    # Octaves and fifths of the lowest note grind together. A third among them would be smeared,
    # so the other strings are distorted apart.
    solid = [pitch for pitch in pitches if (pitch - pitches[0]) % 12 in (0, 7)]
    groups = [solid, *([pitch] for pitch in pitches if pitch not in solid)]
    clipped = [_clipped(_takes(timbre, g, frames, np.ones_like), timbre.drive) for g in groups]
    clipped[0] *= np.float32(len(solid) ** 0.25)
    return _through_speaker(np.sum(clipped, axis=0), eq)


def _takes(timbre: Timbre, pitches: Sequence[int], frames: int, eq: Response) -> Samples:
    takes = np.zeros((2 if timbre.doubled else 1, frames), np.float32)
    for side, take in enumerate(takes):
        for pitch in pitches:
            take += _note(timbre, pitch, side, frames, eq)
    return signals.fade_in(takes, timbre.attack)


def _note(timbre: Timbre, pitch: int, side: int, frames: int, eq: Response) -> Samples:
    """Synthesise one side of a note from its timbre's partials and knock."""
    chance = np.random.default_rng([pitch, side])
    fundamental = signals.hertz_of(pitch)
    ratios, gains, rates = _partials(timbre, fundamental)
    hertz = fundamental * ratios
    gains = gains * low_pass(hertz, max(timbre.corner, 1.5 * fundamental))
    for centre, decibels in timbre.body:
        gains *= bell(hertz, centre, 0.7, decibels)
    # Low strings ring longer.
    rates = rates + (fundamental / 220) ** 0.5 / timbre.ring + timbre.damping * hertz / 1000
    heard = (hertz < _HIGHEST_HERTZ) & (gains > 0.004 * gains.max())
    hertz, gains, rates = hertz[heard], gains[heard], rates[heard]

    # The second take is detuned the other way.
    way, spread = (-1 if side else 1), (2 if timbre.drive else 0)
    cents = [way * (course.cents + spread) for course in timbre.courses]
    # A string's courses start together, where an ensemble's players do not.
    starts = len(cents) if timbre.ring >= _HELD and not timbre.partials else 1
    phases = np.resize(chance.uniform(0, 2 * np.pi, starts * len(hertz)), len(cents) * len(hertz))
    # On a real string the partials beat at unrelated rates. In step, they would sound like a sweep.
    uneven = chance.uniform(0.4, 1.6, len(hertz)) if timbre.stiffness and not timbre.drive else 1
    shaped = gains * eq(hertz)
    sound = signals.modes(
        frames,
        np.concatenate([hertz * 2 ** (uneven * each / 1200) for each in cents]),
        np.concatenate([shaped * course.gain for course in timbre.courses]),
        np.concatenate([rates * course.haste for course in timbre.courses]),
        phases,
    )
    sound /= np.float32(np.linalg.norm(gains) * sum(course.gain for course in timbre.courses))
    if timbre.knock:
        length = min(signals.frames_of(_KNOCK_SECONDS), frames)
        knock = signals.noise(length, 120, timbre.corner, chance) * signals.decay(length, 0.007)
        sound[:length] += np.float32(2 * timbre.knock) * signals.filtered(knock, eq)
    return sound


def _partials(timbre: Timbre, fundamental: float) -> tuple[Numbers, Numbers, Numbers]:
    """Give each partial's ratio to the fundamental, its gain, and its added rate of dying."""
    if timbre.partials:
        ratios, gains, rates = np.array(timbre.partials, float).T
        return ratios, gains, rates
    numbers = np.arange(1.0, _MOST_HARMONICS + 1)
    gains = numbers**-timbre.slope
    if timbre.struck_at:
        gains *= 0.15 + np.abs(np.sin(np.pi * timbre.struck_at * numbers))
    stiffness = timbre.stiffness * max(fundamental / 220, 0.5)
    return numbers * np.sqrt(1 + stiffness * (numbers**2 - 1)), gains, np.zeros_like(numbers)


def _clipped(takes: Samples, drive: float) -> Samples:
    """Distort a sound like an overdriven valve, which clips one side sooner."""
    opening = takes[:, : signals.frames_of(0.03)]
    bias = np.float32(0.2)
    return np.asarray(np.tanh(takes * np.float32(drive / 2 / opening.std()) + bias) - np.tanh(bias))


def _through_speaker(clipped: Samples, eq: Response) -> Samples:
    def speaker(hertz: Numbers) -> Numbers:
        band = eq(hertz) * high_pass(hertz, 95) * low_pass(hertz, 5000, 4)
        return np.asarray(band * bell(hertz, 550, 1.2, -3) * bell(hertz, 2800, 1.6, 8))

    sound = signals.filtered(clipped, speaker)
    signals.fade_in(sound, 0.002)
    lag = signals.frames_of(_SECOND_TAKE_LAG)
    sound[1] = np.concatenate([np.zeros(lag, np.float32), sound[1, :-lag]])
    return sound
