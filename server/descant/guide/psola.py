"""Speech into song by overlapping and adding its pulses at the notes' pitch (TD-PSOLA)."""

from functools import lru_cache

import numpy as np

from descant.audio import signals
from descant.audio.signals import RATE, Numbers, Samples
from descant.guide import contour
from descant.guide.pulses import Pulses
from descant.guide.speech import SPEECH_RATE
from descant.guide.timing import Timing

# A pulse is placed to this fraction of a frame. Whole frames would make high notes rough.
_FINE = 4
_NOISE_HOP = 256
_MOST_GAIN, _MOST_RESTORING = 5.0, 40.0
_NASAL_LEVEL, _MOST_NASAL_GAIN = 0.6 * contour.VOWEL_LEVEL, 3.0
_LOUDEST_HISS = 0.6 * contour.VOWEL_LEVEL
# A voice far below the speaker's gets a longer throat: by the ratio of the pitches, so much.
_SIZE_BY_RATIO = ((0.45, 0.9), (0.86, 1.0))


def sing_speech(pulses: Pulses, timing: Timing, hertz: Numbers, times: Numbers) -> Samples:
    """The sound of speech that follows a timing, with the pitch `hertz` at `times`."""
    song, spoken = np.array(timing.knots).T
    moments = np.interp(times, np.maximum.accumulate(song), spoken)
    fine = _upsampled(pulses.samples)
    gate = contour.gate_over(timing.sounding, times)
    for start, end in timing.swells:
        within = slice(*np.searchsorted(times, (start, end)))
        gate[within] *= (times[within] - start) / (end - start)

    voicing = np.interp(moments, pulses.times, pulses.voicing)
    # A vowel or a nasal has a pitch even where the speaker whispered or creaked.
    pitched = contour.joined(sorted([*timing.vowels, *timing.nasals]))
    voicing = np.maximum(voicing, contour.gate_over(pitched, times))
    voiced = _voiced(fine, pulses, moments, hertz, voicing * gate > 0)
    # Lopsided grains leave an offset, which would count towards the level.
    lowest = float(hertz.min())
    voiced = signals.filtered(voiced, lambda each: signals.high_pass(each, 0.6 * lowest, 3))
    # How well the pulses add up depends on the note, so the speech's own level is put back.
    wanted = contour.smoothed(np.interp(moments, pulses.times, pulses.level), 8)
    reach = max(round(2 * RATE / contour.STEP / lowest), 12)
    restoring = np.minimum(wanted / (contour.level_of(voiced, reach) + 1e-6), _MOST_RESTORING)

    gain = gate * _evening(timing, times)
    # Speech lets a final "m" or "n" fade, where a singer hums it.
    lacking = np.clip(_NASAL_LEVEL / (gain * wanted + 1e-6), 1, _MOST_NASAL_GAIN)
    humming = contour.smoothed(1 + (lacking - 1) * contour.gate_over(timing.nasals, times), 6)
    sound = voiced * contour.for_each_frame(gain * humming * voicing * restoring)
    hiss = np.minimum(gain, gate * _LOUDEST_HISS / (wanted + 1e-6)) * (1 - voicing)
    return sound + _unvoiced(fine[::_FINE], moments) * contour.for_each_frame(hiss)


def _upsampled(samples: Samples) -> Samples:
    factor, size = _FINE * RATE // SPEECH_RATE, signals.fast_length(len(samples))
    spectrum = signals.spectrum_of(samples, size) * np.float32(factor**0.5)
    return signals.sound_of(spectrum, size * factor)


def _evening(timing: Timing, times: Numbers) -> Numbers:
    """The gain that makes all vowels equally loud.

    Speech swallows its weak syllables, and a singer does not.
    """
    levels = timing.levels + 1e-5
    usual = contour.VOWEL_LEVEL / np.median(levels)
    gains = np.minimum(contour.VOWEL_LEVEL / levels, _MOST_GAIN * usual)
    edges = np.maximum.accumulate(np.ravel(timing.vowels))
    even = np.interp(times, edges, np.repeat(gains, 2))
    # A consonant is no weaker for being next to a weak vowel, so it is not raised with it.
    in_vowel = contour.gate_over(timing.vowels, times)
    return contour.smoothed(in_vowel * even + (1 - in_vowel) * np.minimum(even, 1.3 * usual), 6)


def _voiced(
    fine: Samples, pulses: Pulses, moments: Numbers, hertz: Numbers, is_heard: Numbers
) -> Samples:
    """The pitched part of the sound: a grain of the speech for each period of the note."""
    steps = np.arange(len(hertz))
    turns = np.cumsum(hertz) * (contour.STEP / RATE)
    beats = np.interp(np.arange(np.ceil(turns[0]), turns[-1]), turns, steps)
    beats = beats[is_heard[beats.astype(int)]]
    marks = pulses.marks
    between = np.interp(np.interp(beats, steps, moments), marks, np.arange(len(marks)))
    which = np.minimum(between.astype(int), len(marks) - 2)
    periods = np.interp(marks, pulses.times, pulses.period)
    size = float(np.interp(np.median(hertz) * np.median(periods), *_SIZE_BY_RATIO))
    # A grain longer than two of the new periods would cancel the harmonics between the old ones.
    longest = 1.4 / np.interp(beats, steps, hertz)
    reaches = (np.minimum(periods[which], longest) * RATE / 8).astype(int) * 8 + 8

    margin = int(reaches.max(initial=0)) + 1
    sound = np.zeros((len(steps) - 1) * contour.STEP + 2 * margin + 1, np.float32)
    places = np.rint(beats * contour.STEP * _FINE).astype(int)
    made_for, grain, change = (-1, 0), fine[:0], fine[:0]
    for place, mark, share, reach in zip(
        places.tolist(), which.tolist(), (between - which).tolist(), reaches.tolist(), strict=True
    ):
        if made_for != (mark, reach):
            made_for = mark, reach
            grain, following = _grains(fine, marks[mark : mark + 2], reach, size)
            change = following - grain
        frame, late = -(-place // _FINE), -place % _FINE
        # Fading from each pulse to the next keeps a stretched vowel from moving in steps.
        pulse = grain[late] + share * change[late]
        sound[margin + frame - reach : margin + frame + reach] += pulse
    return sound[margin : -margin - 1]


def _grains(fine: Samples, marks: Numbers, reach: int, size: float) -> Samples:
    """The grain of speech at each mark, with a row for each fraction of a frame of lateness."""
    offsets, window = _grain_shape(reach, size)
    places = (marks[:, None, None] * (RATE * _FINE) + offsets).astype(int)
    return np.asarray(fine.take(places, mode="clip") * window)


@lru_cache(maxsize=64)
def _grain_shape(reach: int, size: float) -> tuple[Numbers, Samples]:
    rise = signals.rise(reach * _FINE)
    offsets, window = np.arange(-len(rise), len(rise)) * size, np.concatenate([rise, 1 - rise])
    return offsets.reshape(-1, _FINE).T.copy(), window.reshape(-1, _FINE).T.copy()


def _unvoiced(speech: Samples, moments: Numbers) -> Samples:
    """The speech at its own pitch, in short overlapping pieces that follow the timing."""
    frames = (len(moments) - 1) * contour.STEP
    centres = np.arange(frames // _NOISE_HOP + 2) * _NOISE_HOP
    sources = np.interp(centres / contour.STEP, np.arange(len(moments)), moments) * RATE
    places: Numbers = np.rint(sources).astype(int)[:, None] + np.arange(_NOISE_HOP)
    rise = signals.rise(_NOISE_HOP)
    leaving = speech.take(places[:-1], mode="clip") * (1 - rise)
    coming = speech.take(places[1:] - _NOISE_HOP, mode="clip") * rise
    return np.asarray((leaving + coming).ravel()[:frames], np.float32)
