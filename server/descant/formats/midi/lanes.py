"""Picks the sung lines out of an arrangement. A lane is one channel of one track."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise
from statistics import median
from typing import NamedTuple

from descant.formats.importing.text_pieces import name_text
from descant.formats.midi.alignment import NEAR, lag_of, share_near
from descant.formats.midi.events import MidiTrack
from descant.formats.midi.playing import chords_of
from descant.score.imported import PlayedNote

_DRUMS = 9
_VOICE = re.compile(
    r"(?i)vo[ck]al|voice|\bvox\b|\bvo\b|melod|\bmelo\b|\bsing|\bsopran|\bcant[oe]\b|\bvo[zi]x?\b"
    r"|\bvoce\b|gesang|\bchant\b|^lead$|^alto?\s*\d?$|^tenore?\s*\d?$|^baritone$|^[sat]\d?$"
    r"|メロ|ボーカル|ヴォーカル|歌|主旋律|人声|멜로디|보컬"
)
_CHOIR_BASS = re.compile(r"(?i)b\d?|bass[eo]?\s*\d?")
_LOWEST_USUAL, _HIGHEST_USUAL = 50, 84
# So long without a syllable, a lane is free to play something else.
_INTERLUDE = 4.0
_MOSTLY = 0.75


class Lane(NamedTuple):
    name: str
    track: int
    notes: Sequence[PlayedNote]
    # When its notes start. A chord counts once.
    onsets: Sequence[float]
    is_drums: bool

    @property
    def is_voice(self) -> bool:
        return not self.is_drums and bool(_VOICE.search(self.name))


class LaneFit(NamedTuple):
    merit: float
    # The share of the syllables that are on a note.
    share: float
    lag: float


def lanes_of(tracks: Sequence[MidiTrack], codec: str) -> list[Lane]:
    lanes: list[Lane] = []
    for index, track in enumerate(tracks):
        name = " ".join(name_text(track.name, codec).split())
        for channel, notes in sorted(track.notes.items()):
            own = name or f"Track {len(lanes) + 1}"
            if len(track.notes) > 1:
                own = (
                    f"{name} channel {channel + 1}" if name and index else f"Channel {channel + 1}"
                )
            onsets = [float(chord[0].onset) for chord in chords_of(notes)]
            # A singing editor numbers its channels past the drums' without a thought.
            is_drums = channel == _DRUMS and not (track.lyrics and len(track.notes) == 1)
            lanes.append(Lane(own, index, notes, onsets, is_drums))
    return lanes


def fit(lane: Lane, times: Sequence[float]) -> LaneFit:
    """Rate how well a lane's notes and some syllables account for each other."""
    lag = lag_of(times, lane.onsets)
    times = [time + lag for time in times]
    share = share_near(times, lane.onsets)
    while_sung = [
        onset
        for onset in lane.onsets
        if (at := bisect_left(times, onset + NEAR)) > 0 and onset - times[at - 1] < _INTERLUDE
    ]
    worded = share_near(while_sung, times)
    merit = share * (1 + worded) / 2 + 0.15 * _tunefulness(lane)
    if lane.is_voice:
        merit += 0.08
    if lag:
        merit -= 0.05
    if lane.is_drums:
        merit -= 1
    return LaneFit(merit, share, lag)


def _tunefulness(lane: Lane) -> float:
    """Rate a lane from 0 to 1: one note at a time, in a singer's range, mostly by step."""
    pitches = [note.pitch for note in lane.notes]
    alone = len(lane.onsets) / len(pitches)
    in_range = 1 if _LOWEST_USUAL <= median(pitches) <= _HIGHEST_USUAL else 0
    leaps = sum(abs(new - old) > 4 for old, new in pairwise(pitches)) / len(pitches)
    return (alone + in_range + 1 - leaps) / 3


def named_voices(lanes: Sequence[Lane]) -> list[int]:
    """Return the lanes that are named as voices. A bass counts only in a choir."""
    named = [at for at, lane in enumerate(lanes) if lane.is_voice]
    is_choir = len(named) > 1 and not any(lane.is_drums for lane in lanes)
    basses = [at for at, lane in enumerate(lanes) if _CHOIR_BASS.fullmatch(lane.name)]
    return sorted(named + basses[:1]) if is_choir else named


def moves_with(lane: Lane, other: Lane) -> bool:
    """Tell whether a lane is like a harmony: single notes, in range, in the other's rhythm."""
    is_too_low = median(note.pitch for note in lane.notes) < _LOWEST_USUAL
    if lane.is_drums or is_too_low or len(lane.onsets) < _MOSTLY * len(lane.notes):
        return False
    shares = share_near(lane.onsets, other.onsets), share_near(other.onsets, lane.onsets)
    return min(shares) >= _MOSTLY


def likely_voices(lanes: Sequence[Lane]) -> list[int]:
    """Choose lanes in a file with no lyrics: those named as voices, or the likeliest tune."""
    if named := named_voices(lanes):
        return named
    longest = max(len(lane.onsets) for lane in lanes)

    def merit(at: int) -> float:
        lane = lanes[at]
        pitches = [note.pitch for note in lane.notes]
        variety = min(len(set(pitches)), 7) / 7
        presence = min(4 * len(lane.onsets) / longest, 1)
        height = min(median(pitches), 72) / 72
        penalty = 9 if lane.is_drums else 0
        return 3 * _tunefulness(lane) + variety + presence + 2 * height - penalty

    return [max(range(len(lanes)), key=merit)]
