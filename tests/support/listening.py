"""Renders small songs, and measures the sound."""

import os
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pytest

from descant.actions.check import Source, check
from descant.actions.config import Config
from descant.actions.preview.excerpt import preview_of, select
from descant.actions.preview.sound import Mix
from descant.actions.requests import MixOptions
from descant.audio.signals import RATE
from descant.host import piper_voice

# Found before any test moves the cache folder. Tests never download it.
PIPER_VOICE = piper_voice.find()

needs_espeak = pytest.mark.skipif(not find_spec("espeakng_loader"), reason="needs the sing extra")
needs_openjtalk = pytest.mark.skipif(
    not find_spec("pyopenjtalk"), reason="needs the japanese extra"
)
needs_piper = pytest.mark.skipif(
    not (PIPER_VOICE and find_spec("onnxruntime")),
    reason="needs the sing extra, and the voice that `descant render --download` fetches",
)


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("DESCANT_CACHE", os.fspath(tmp_path / "cache"))
    monkeypatch.delenv("DESCANT_PIPER_VOICE", raising=False)
    return tmp_path / "cache"


def preview_from(text, path="untitled.song"):
    return preview_of(check(Source.of_text(text, Path(path)), Config()))


def mix_from(text, singer="vowel", *, band=True, click=False, **choice):
    preview = preview_from(text)
    voice = PIPER_VOICE if singer == "piper" else None
    return Mix(preview, select(preview.score, **choice), MixOptions(singer, band, click, voice))


def sound_of(text, singer="vowel", **options):
    """The left side, with no singer standing in for another."""
    mix = mix_from(text, singer, **options)
    sound = mix.samples()[0]
    assert mix.notices == []
    return sound


def between(sound, start, end):
    return sound[round(start * RATE) : round(end * RATE)]


def level(sound, start, end):
    return float(np.sqrt(np.mean(np.square(between(sound, start, end)))))


def pitch_at(sound, start, seconds=0.06):
    """As a MIDI number, from the shortest lag at which the sound repeats."""
    frame = between(sound, start, start + seconds).astype(float)
    windows = np.lib.stride_tricks.sliding_window_view(frame, len(frame) - RATE // 70)
    unlike = np.square(windows - windows[0]).sum(axis=1) / np.square(windows[0]).sum()
    lags = np.arange(RATE // 1400, RATE // 70)
    dips = lags[(unlike[lags] <= unlike[lags - 1]) & (unlike[lags] < unlike[lags + 1])]
    lag = dips[unlike[dips] < unlike[dips].min() + 0.1][0]
    before, at, after = unlike[lag - 1 : lag + 2]
    period = lag + (before - after) / (2 * (before - 2 * at + after))
    return float(69 + 12 * np.log2(RATE / period / 440))


def share_between(sound, start, end, low, high):
    """Of the energy in a stretch, the share between two frequencies."""
    part = between(sound, start, end)
    power = np.abs(np.fft.rfft(part * np.hanning(len(part)))) ** 2
    hertz = np.fft.rfftfreq(len(part), 1 / RATE)
    return float(power[(low <= hertz) & (hertz < high)].sum() / power.sum())
