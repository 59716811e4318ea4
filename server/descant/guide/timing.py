"""Which moment of the speech is heard at each moment of the song.

A vowel starts on its note, with its consonants before it. Only its loudest part is stretched.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from descant.audio.signals import Numbers
from descant.guide.contour import joined
from descant.guide.matching import SyllableMatch
from descant.guide.pulses import Pulses

LONGEST_ONSET_SECONDS = 0.22
# The most of a syllable that the consonants after its vowel may take.
_CONSONANT_SHARE = 0.5
# A nasal carries the note, so it may take more: it is not squeezed below this share of a syllable.
_NASAL_SHARE = 0.22
# What the consonants get when the song starts with them, and there is no time before.
_HURRIED_SECONDS = 0.025
# How far from the engine's word for it a vowel's edge is looked for.
_DOUBT_SECONDS = 0.03
# A vowel has begun when it reaches this share of its peak.
_OPEN = 0.4
_SHORTEST_VOWEL_SECONDS = 0.05
# As a share of the line's highest level.
_SILENT = 0.015
# The end of a consonant says most about it, so this much is spared when it is squeezed.
_RELEASE_SECONDS = 0.04
# A vowel that is switched on after a rest seems to have a consonant: "a" becomes "the". So it
# swells, from this long before its note to as long after.
_SWELL_SECONDS = 0.03
_CORE_SECONDS = 0.015
_SLOWEST_GLIDE = 1.6


class Vowel(NamedTuple):
    # Seconds in the song.
    start: float
    end: float
    # The level of the speech at the part that is held.
    level: float

    @property
    def stretch(self) -> tuple[float, float]:
        return self.start, self.end


class Timing(NamedTuple):
    # Pairs of seconds in the song and in the speech, joined by straight lines.
    knots: Sequence[tuple[float, float]]
    sounding: Sequence[tuple[float, float]]
    vowels: Sequence[Vowel]
    # Seconds in the song, of those that follow a vowel.
    nasals: Sequence[tuple[float, float]]
    # Where a vowel rises out of silence.
    swells: Sequence[tuple[float, float]]


def sharpened(
    matches: Sequence[SyllableMatch], pulses: Pulses
) -> list[tuple[SyllableMatch, float]]:
    """Move each match's vowel edges to where the sound has them, and add the moment to hold."""
    strength = pulses.openness * (0.3 + pulses.voicing)
    found = []
    for match in [*matches[:-1], _without_silence(matches[-1], pulses)]:
        sharp, held = _sharpened(match, pulses.times, strength)
        # After a pause the engine's times are early, and leave only the vowel's attack to hold.
        end = min(sharp.vowel_start + _SHORTEST_VOWEL_SECONDS, match.end)
        if sharp.vowel_start > match.vowel_start and end > match.vowel_end:
            sharp, held = _sharpened(sharp._replace(vowel_end=end), pulses.times, strength)
        found.append((sharp, held))
    return found


def _without_silence(match: SyllableMatch, pulses: Pulses) -> SyllableMatch:
    """A line's last match, ending where its sound does.

    The silence after it would take its time from the last consonants.
    """
    heard = pulses.times[pulses.level > _SILENT * pulses.level.max()]
    return match._replace(end=float(np.clip(heard.max(initial=0), match.vowel_end, match.end)))


def _sharpened(
    match: SyllableMatch, times: Numbers, strength: Numbers
) -> tuple[SyllableMatch, float]:
    first, last = np.searchsorted(times, (match.vowel_start, match.vowel_end))
    first = min(first, len(times) - 1)
    last = max(last, first + 1)
    # A diphthong is held on its first sound.
    early = np.interp(np.linspace(0, 1, last - first), (0, 0.3, 0.5, 1), (0.5, 1, 0.95, 0.4))
    peak = first + int((strength[first:last] * early).argmax())
    held = float(np.clip(times[peak], match.vowel_start, match.vowel_end))
    closed = times[strength < _OPEN * strength[peak]]
    before = closed[(closed < held) & (closed > match.vowel_start - _DOUBT_SECONDS)]
    after = closed[(closed > held) & (closed < match.vowel_end)]
    start = max(before[-1], match.start) if len(before) else match.vowel_start
    end = after[0] if len(after) else match.vowel_end
    return match._replace(vowel_start=float(start), vowel_end=float(end)), held


def timing_of(
    held: Sequence[tuple[SyllableMatch, float]], pulses: Pulses, earliest: float
) -> Timing:
    """Lay the matches over their notes. Nothing sounds before `earliest`."""
    matches = [match for match, _ in held]
    onsets = [min(m.vowel_start - m.start, LONGEST_ONSET_SECONDS) for m in matches]
    codas = [min(m.end - m.vowel_end, _CONSONANT_SHARE * _length(m)) for m in matches]
    for at, (match, following) in enumerate(pairwise(matches)):
        rest = following.tones[0].start - match.tones[-1].end
        room = rest + _CONSONANT_SHARE * _length(match)
        squeeze = min(room / max(codas[at] + onsets[at + 1], 1e-6), 1)
        codas[at] *= squeeze
        onsets[at + 1] *= squeeze
    opens = [match.tones[0].start for match in matches]
    if opens[0] - onsets[0] < earliest:
        hurried = min(onsets[0], _HURRIED_SECONDS, _length(matches[0]) / 4)
        opens[0] = max(opens[0], earliest + hurried)
        onsets[0] = opens[0] - earliest
    starts = [vowel - onset for vowel, onset in zip(opens, onsets, strict=True)]

    knots: list[tuple[float, float]] = []
    sounding: list[tuple[float, float]] = []
    vowels, nasals, swells = [], [], []
    for at, (match, moment) in enumerate(held):
        end = min([match.tones[-1].end, *starts[at + 1 : at + 2]])
        nasal_end, hummed, after = _nasal(match, codas[at])
        closes = end - after - hummed
        early = opens[at] - _SWELL_SECONDS
        if not match.has_onset and early > (matches[at - 1].tones[-1].end if at else earliest):
            # Its first moments belong to the word before, which the rest has parted from it.
            match = match._replace(vowel_start=moment)
            swells.append((early, opens[at] + min(_SWELL_SECONDS, _length(match) / 4)))
            starts[at] = opens[at] = early
        else:
            knots += _onset(match, starts[at], opens[at])
        knots += _vowel(match, moment, opens[at], closes)
        if hummed:
            knots.append((end - after, nasal_end))
            nasals.append((closes, end - after))
        knots.append((end, match.end))
        # A vowel that is held across a rest stops for it.
        stretches = joined([tone.stretch for tone in match.tones])
        edges = [edge for stretch in stretches for edge in stretch]
        edges = [starts[at], *(min(edge, end) for edge in edges[1:-1]), end]
        sounding += zip(edges[::2], edges[1::2], strict=True)
        level = float(np.interp(moment, pulses.times, pulses.level))
        vowels.append(Vowel(opens[at], closes, level))
    return Timing(knots, joined(sounding), vowels, nasals, swells)


def _length(match: SyllableMatch) -> float:
    return match.tones[-1].end - match.tones[0].start


def _onset(match: SyllableMatch, start: float, end: float) -> list[tuple[float, float]]:
    """The knots of the consonants before a vowel, which are sung from `start` to `end`."""
    spared = min(_RELEASE_SECONDS, (end - start) / 2)
    if end - start >= match.vowel_start - match.start:
        return [(start, match.start)]
    return [(start, match.start), (end - spared, match.vowel_start - spared)]


def _nasal(match: SyllableMatch, coda: float) -> tuple[float, float, float]:
    """Share out the time after a vowel.

    Returns where its nasal ends in the speech, the time that the nasal gets, and the time for the
    consonants after that.
    """
    end = min(match.nasal_end or 0, match.end)
    spoken = end - match.vowel_end
    if spoken <= 0:
        return match.vowel_end, 0, coda
    squeezed = coda * spoken / (match.end - match.vowel_end)
    return end, max(squeezed, min(spoken, _NASAL_SHARE * _length(match))), coda - squeezed


def _vowel(
    match: SyllableMatch, moment: float, start: float, end: float
) -> list[tuple[float, float]]:
    """The knots of a vowel that is sung from `start` to `end`, and held at `moment`."""
    first, last = match.vowel_start, match.vowel_end
    if end - start <= last - first:
        return [(start, first), (end, last)]
    reach = min(_CORE_SECONDS, (moment - first) / 2, (last - moment) / 2)
    slowing = min((end - start) / max(last - first, 1e-6), _SLOWEST_GLIDE)
    return [
        (start, first),
        (start + moment - reach - first, moment - reach),
        (end - (last - moment - reach) * slowing, moment + reach),
        (end, last),
    ]
