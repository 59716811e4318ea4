"""One line as sound."""

from typing import NamedTuple

from descant.audio.signals import Samples
from descant.guide import contour
from descant.guide.contour import Expression
from descant.guide.lines import GuideLine, GuideSyllable
from descant.guide.matching import matches_of
from descant.guide.psola import sing_speech
from descant.guide.pulses import pulses_of
from descant.guide.speech import Speech
from descant.guide.timing import LONGEST_ONSET_SECONDS, sharpened, timing_of
from descant.guide.vowel import breath, sing_vowel

# No line's sound starts further ahead of its first note.
LEAD_SECONDS = LONGEST_ONSET_SECONDS + 0.03
_TAIL_SECONDS = 0.02


class GuideWindow(NamedTuple):
    """The seconds of the song to sing. Notes outside them are left out."""

    start: float
    end: float

    @property
    def opens(self) -> float:
        """When its sound starts, with time for a first consonant unless the song starts there."""
        return max(self.start - LEAD_SECONDS, 0.0)

    def clipped(self, tones: GuideSyllable) -> GuideSyllable:
        return [
            tone._replace(start=max(tone.start, self.start), end=min(tone.end, self.end))
            for tone in tones
            if tone.end > self.start and tone.start < self.end
        ]


def sing(
    line: GuideLine, speech: Speech | None, expression: Expression, window: GuideWindow
) -> tuple[float, Samples] | None:
    """A line's first second, and its sound in mono; or None if it is outside the window.

    Without speech it is sung on a vowel.
    """
    syllables = [tones for each in line.syllables if (tones := window.clipped(each))]
    if not syllables:
        return None
    start, end = syllables[0][0].start, syllables[-1][-1].end
    if line.is_breath:
        return breath(start, end)
    times = contour.steps_over(max(start - LEAD_SECONDS, window.opens), end + _TAIL_SECONDS)
    hertz = contour.hertz_over(line, expression, times)
    matches = matches_of(line, speech.phones) if speech and speech.pcm else []
    matches = [m._replace(tones=tones) for m in matches if (tones := window.clipped(m.tones))]
    if speech and matches:
        pulses = pulses_of(speech.pcm)
        timing = timing_of(sharpened(matches, pulses), pulses, window.opens)
        sound = sing_speech(pulses, timing, hertz, times)
    else:
        sound = sing_vowel(syllables, hertz, times)
    decibels = contour.smoothed(expression.at("loudness", times), 5)
    return float(times[0]), sound * contour.for_each_frame(10 ** (decibels / 20))
