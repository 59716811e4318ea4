"""What VOCALOID's three formats agree on: a note's words, and the silent bars before the song."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from descant.formats.importing.assembly import StatedTiming, bars_of
from descant.formats.importing.report import ImportReport
from descant.lyrics.languages import LANGUAGES
from descant.score.imported import PlayedNote
from descant.score.model import BREATH
from descant.score.time import Fraction

TUNING_LEFT_OUT = "Pitch bends, vibrato, dynamics and the choice of singer are left out."
_PARTICLES = {("は", "w a"): "わ", ("へ", "e"): "え"}


class VocaloidLyric(NamedTuple):
    lyric: str
    phonemes: str
    # The phonemes were typed in, and may not be the lyric's own.
    is_locked: bool


def sung_note(
    onset: Fraction,
    length: Fraction,
    pitch: int,
    sound: VocaloidLyric,
    track: str,
    report: ImportReport,
) -> PlayedNote:
    """Make a note, whose lyric follows its phonemes where they show a breath or a particle."""
    lyric = sound.lyric
    if re.fullmatch(r"br\d", sound.phonemes) or re.fullmatch(r"br\d", lyric):
        lyric = BREATH
    elif sound.phonemes == "Sil" and lyric not in ("っ", "ッ"):
        report.at_beat("Written as `sil`, being silent", track, onset, lyric)
        lyric = "sil"
    elif spoken := _PARTICLES.get((lyric, sound.phonemes)):
        report.at_beat("Spelled as pronounced", track, onset, f"{lyric} as {spoken}")
        lyric = spoken
    elif sound.is_locked:
        what = "Sung from the lyric, without the phonemes that were typed in"
        report.at_beat(what, track, onset, f"{lyric} [{sound.phonemes}]")
    return PlayedNote(onset, onset + length, pitch, lyric)


def lead_in(timing: StatedTiming, pre_measures: int, first_note: Fraction) -> tuple[int, Fraction]:
    """Return the number of bars before bar 1, and their beats. A bar with a note is not one."""
    bars = bars_of(timing.meters)
    silent = max(min(pre_measures, bars.at(first_note)), 0)
    return silent, bars.start(silent)


def from_bar_one(timing: StatedTiming, bars: int, beats: Fraction) -> StatedTiming:
    """Move tempos, meters and markers back by the length of the lead-in."""
    return StatedTiming(
        [(beat - beats, bpm) for beat, bpm in timing.tempos],
        [(bar - bars, numerator, unit) for bar, numerator, unit in timing.meters],
        [(beat - beats, name) for beat, name in timing.markers if beat >= beats],
    )


def language_of_parts(numbers: Sequence[int]) -> str:
    """Return the commonest language among these, which go by VOCALOID's numbers for them."""
    commonest = max(numbers, key=numbers.count, default=-1)
    return next((name for name, each in LANGUAGES.items() if each.vocaloid_number == commonest), "")
