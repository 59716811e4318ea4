"""Picks the sung lines out of an arrangement, and makes each one that a voice can sing.

A lane is one channel of one track.
"""

import re
from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise
from math import ceil
from statistics import median
from typing import NamedTuple

from descant.formats.importing.assembly import SHORTENED
from descant.formats.importing.input_file import ImportReport
from descant.formats.importing.text_pieces import name_text
from descant.formats.midi.events import MidiTrack
from descant.formats.midi.pairing import NEAR, lag_of, share_near
from descant.score.imported import PlayedNote
from descant.score.pitch import pitch_name
from descant.score.time import Fraction
from descant.source.grouping import rows_while

_DRUMS = 9
_VOICE = re.compile(
    r"(?i)vo[ck]al|voice|\bvox\b|\bvo\b|melod|\bmelo\b|\bsing|\bcant[oe]\b|\bvo[zi]x?\b"
    r"|\bvoce\b|gesang|\bchant\b|^lead$"
    r"|メロ|ボーカル|ヴォーカル|歌|主旋律|人声|멜로디|보컬"
)
_BASS = r"b|bass(?:e|es|i|o|us)?|bajos?|baixos?|bas|バス|男低音"
_PART = (
    rf"{_BASS}|s?saa?|t?tbb?|sat?b|[sat]|sop|sopr[aá]n\w*|mezzo\w*|(?:contr)?alt(?:o|os|i|us)?|ten"
    r"|t[eé]nor(?:e|es|i|s)?|bari(?:ton[eo]?s?)?|cantus|superius|quintus|descant|trebles?|women|men"
    r"|ladies|ソプラノ|アルト|テノール|テナー|女高音|女低音|男高音"
)
_NUMBERED = r"(?:[\s.:/&+,_-]|\d|\b(?:i{1,3}|and|solo|choir|channel|voice)\b)"
_CHOIR_PART = re.compile(rf"(?i){_NUMBERED}*+(?:(?:{_PART})(?![^\W\d_]){_NUMBERED}*+){{1,4}}")
_CHOIR_BASS = re.compile(rf"(?i)(?:{_BASS}){_NUMBERED}*+")
_LOWEST_USUAL, _HIGHEST_USUAL = 50, 84
# So long without a syllable, a lane is free to play something else.
_INTERLUDE = 4.0
_BASS_GUITARS = range(32, 40)
_USUAL_COMPASS = 18
_MOSTLY = 0.75
# In beats. Notes that start so close together, and overlap, are a chord.
_SPREAD = Fraction(1, 12)
_SHORTEST = Fraction(1, 32)
_LIFT = Fraction(1, 5)
_LONGEST_LIFT = Fraction(1, 2)
_LENGTHENED = "Lengthened over a slight gap"
UNDER = "Left out, sounding under a higher note"


class Lane(NamedTuple):
    name: str
    track: int
    notes: Sequence[PlayedNote]
    # When its notes start. A chord counts once.
    onsets: Sequence[float]
    is_drums: bool
    channel: int
    # General MIDI's number for its instrument, from 0, which is also that of a channel with none.
    program: int

    @property
    def is_voice(self) -> bool:
        """Whether it is named as a voice. `Bass` alone is as often an instrument."""
        is_part = self.is_choir_part and not _CHOIR_BASS.fullmatch(self.name)
        return is_part or (not self.is_drums and bool(_VOICE.search(self.name)))

    @property
    def is_choir_part(self) -> bool:
        return not self.is_drums and bool(_CHOIR_PART.fullmatch(self.name))


class LaneFit(NamedTuple):
    merit: float
    # The share of the syllables that are on a note.
    share: float
    lag: float


def lanes_of(tracks: Sequence[MidiTrack], codec: str) -> list[Lane]:
    lanes: list[Lane] = []
    programs = {channel: each for track in tracks for channel, each in track.programs.items()}
    for index, track in enumerate(tracks):
        name = " ".join(name_text(track.name, codec).split())
        for channel, notes in sorted(track.notes.items()):
            own = name or f"Track {len(lanes) + 1}"
            if len(track.notes) > 1:
                own = (
                    f"{name} channel {channel + 1}" if name and index else f"Channel {channel + 1}"
                )
            # A singing editor numbers its channels past the drums' without a thought.
            is_drums = channel == _DRUMS and not (track.lyrics and len(track.notes) == 1)
            program = track.programs.get(channel, programs.get(channel, 0))
            lanes.append(Lane(own, index, notes, onsets_of(notes), is_drums, channel, program))
    return lanes


def onsets_of(notes: Sequence[PlayedNote]) -> list[float]:
    return [float(chord[0].onset) for chord in chords_in(notes)]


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
    # Of two parts in one rhythm, the tune is the higher.
    merit -= max(67 - median(note.pitch for note in lane.notes), 0) / 600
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
    basses = [at for at, lane in enumerate(lanes) if lane.is_choir_part and not lane.is_voice]
    if any(lanes[at].is_choir_part for at in named):
        # A choir's basses follow its other parts, and an orchestra's come further down.
        for at in basses:
            if at - 1 in named and lanes[at].program not in _BASS_GUITARS:
                named.append(at)
    is_found = any(at in named for at in basses)
    if not is_found and len(named) > 1 and not any(lane.is_drums for lane in lanes):
        named += [at for at in basses[:1] if lanes[at].program not in _BASS_GUITARS]
    return sorted(set(named))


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
        # A singer repeats notes, and keeps within a twelfth or so.
        repeats = sum(old == new for old, new in pairwise(pitches)) / len(pitches)
        ordered = sorted(pitches)
        compass = ordered[len(ordered) * 19 // 20] - ordered[len(ordered) // 20]
        is_singable = (repeats > 0.05 or len(pitches) < 40) + (compass <= _USUAL_COMPASS)
        penalty = 9 if lane.is_drums else 0
        return 3 * _tunefulness(lane) + variety + presence + 2 * height + is_singable / 4 - penalty

    return [max(range(len(lanes)), key=merit)]


def chords_in(notes: Sequence[PlayedNote]) -> list[list[PlayedNote]]:
    """Group the notes that start together. A note alone is a group of one."""

    def joins(chord: list[PlayedNote], note: PlayedNote) -> bool:
        delay = note.onset - chord[0].onset
        return delay <= _SPREAD and 2 * delay <= chord[0].end - chord[0].onset

    return rows_while(notes, joins)


def top_line(
    notes: Sequence[PlayedNote], syllables: Sequence[float], track: str, report: ImportReport
) -> list[PlayedNote]:
    """Keep the highest note of each chord, and a lower, later one only if it has words."""
    line: list[PlayedNote] = []
    for chord in chords_in(notes):
        note = max(chord, key=lambda each: (each.pitch, each.end))
        for other in chord:
            if other is not note:
                report.at_beat(UNDER, track, other.onset, pitch_name(other.pitch))
        if line and line[-1].pitch > note.pitch and 2 * line[-1].end > note.onset + note.end:
            nearest = bisect_left(syllables, float(note.onset - _SPREAD))
            has_words = nearest < len(syllables) and syllables[nearest] <= note.onset + _SPREAD
            # A finger that lingers on one key overlaps the next for less than it sounded alone.
            lingers = line[-1].end - note.onset < min(note.onset - line[-1].onset, _LIFT * 2)
            if not has_words and not lingers:
                report.at_beat(UNDER, track, note.onset, pitch_name(note.pitch))
                continue
        line.append(note._replace(end=max(note.end, note.onset + _SHORTEST)))
    return line


def legato(notes: Sequence[PlayedNote], track: str, report: ImportReport) -> list[PlayedNote]:
    """Close slight gaps and overlaps: a key is let go early or late where a voice goes on."""
    joined = list(notes)
    for index, (note, following) in enumerate(pairwise(notes)):
        if note.end > following.onset:
            report.at_beat(SHORTENED, track, note.onset, note.lyric.rstrip("-"))
        elif note.end == following.onset or not _is_lift(note, following):
            continue
        else:
            report.at_beat(_LENGTHENED, track, note.onset)
        joined[index] = note._replace(end=following.onset)
    for index, note in enumerate(joined):
        half = Fraction(ceil(2 * note.end), 2)
        beat = half if half - note.end <= _LIFT else Fraction(ceil(note.end))
        is_free = index + 1 == len(joined) or joined[index + 1].onset > beat
        if is_free and note.end.denominator > 4 and 8 * (beat - note.end) <= beat - note.onset:
            report.at_beat(_LENGTHENED, track, note.onset)
            joined[index] = note._replace(end=beat)
    return joined


def _is_lift(note: PlayedNote, following: PlayedNote) -> bool:
    """Tell whether the gap between two notes is a lifted finger, and no written rest."""
    gap, stride = following.onset - note.end, following.onset - note.onset
    if gap <= _LIFT:
        return True
    is_on_grid = abs(note.end * 4 - round(note.end * 4)) < Fraction(1, 20)
    if note.lyric.endswith("-") or following.lyric in ("-", "+"):
        return gap < _LONGEST_LIFT or (gap == _LONGEST_LIFT and not is_on_grid)
    return not is_on_grid and gap < _LONGEST_LIFT and 4 * gap <= stride
