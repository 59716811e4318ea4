"""Songs as a band plays them, and measurements of the sound."""

import numpy as np

from descant.actions.check import Source, check
from descant.actions.config import Config
from descant.audio.mixer import blocks
from descant.audio.signals import RATE
from descant.band.arranger import arrange
from descant.band.styles import Catalogue
from descant.score.arrangement import DRUMS

STYLES = Catalogue().styles()


def performance_of(text):
    checked = check(Source.of_text(text), Config())
    assert checked.analysis.ok, checked.analysis.diagnostics
    return arrange(checked.analysis.score, checked.band.lineup)


def events_of(text, part, start=0, end=1e9):
    """Those that were written from beat `start` up to `end`."""
    found = [each.events for each in performance_of(text).parts if each.name == part]
    return [e for events in found for e in events if start - 0.06 <= e.onset < end - 0.06]


def beats_of(events):
    """Without the player's own timing: to the nearest twelfth of a beat."""
    return sorted({round(round(event.onset * 12) / 12, 2) for event in events})


def hits_of(text, drum, start=0, end=4):
    return beats_of(e for e in events_of(text, "Drums", start, end) if e.pitch == DRUMS[drum])


def only(performance, *names):
    return performance._replace(parts=[p for p in performance.parts if p.name in names])


def between(sound, start, end):
    return sound[..., round(start * RATE) : round(end * RATE)]


def decibels(sound):
    return 10 * np.log10(np.mean(np.square(sound, dtype=float)) + 1e-20)


def spectrum(sound):
    """Frequencies, and the power at each."""
    mono = sound.mean(axis=0)
    return np.fft.rfftfreq(len(mono), 1 / RATE), abs(np.fft.rfft(mono * np.hanning(len(mono)))) ** 2


def chroma(sound):
    """The power of each pitch class from 100 Hz to 2 kHz."""
    hertz, power = spectrum(sound)
    kept = (hertz > 100) & (hertz < 2000)
    classes = np.rint(69 + 12 * np.log2(hertz[kept] / 440)).astype(int) % 12
    return np.bincount(classes, power[kept], 12)


def onsets(sound):
    """The seconds at which the treble leaps."""
    hop = 64
    treble = np.square(np.diff(sound.mean(axis=0), 2, prepend=np.zeros(2 + 8 * hop)))
    power = np.add.reduceat(treble, np.arange(0, len(treble), hop))
    before = np.convolve(power, np.ones(8) / 8)[7 : len(power) - 1]
    leaps = np.flatnonzero(power[8:] > 4 * before + 1e-3 * power.max()) * hop / RATE
    return leaps[np.diff(leaps, prepend=-1) > 0.04]


def render(performance, font=None):
    return np.concatenate(list(blocks(performance, font)), axis=1)
