"""Judges which lanes sing along with those that have the words, and which only accompany them."""

import re
from bisect import bisect_left
from collections.abc import Sequence
from statistics import median

from descant.formats.importing.assembly import LOWEST_MIDDLE
from descant.formats.importing.input_file import ImportReport
from descant.formats.midi.divisi import divided, most_voices, steady_voices
from descant.formats.midi.lanes import Lane, named_voices
from descant.formats.midi.pairing import NEAR, share_near

_KEYBOARD = re.compile(
    r"(?i)pian|\bpno|klav|clav|orgu|orgel|organ|key|harp|cemb|guit|gitar|\bgtr|lute(?<!flute)|synth"
    r"|accomp|contin|reduc|chord|string|\b[lr]\.?h\b|\bhand\b|ピアノ|伴奏|钢琴"
)
_BACKING = re.compile(r"(?i)choir|chor(?:us|al|ale)?\b|\bcoro\b|ch(?:oe|œ)ur|harmon[yi]e?s?\b|back")
_TUNE = re.compile(r"(?i)melo|lead|メロ|旋律|멜로디")
_UNNAMED = re.compile(r"(?i)(?:track|channel|staff|part|instrument|midi|untitled|\W|\d)*+")
# General MIDI's programs, from 0.
_VOICES = (52, 53, 54, 85)
_KEYS_AND_GUITARS = range(40)
_HORNS = range(56, 72)
_LOWEST, _HIGHEST = 36, 84
_LARGEST_CHOIR = 12
# In beats. So far from any syllable, a note is an interlude's.
_INTERLUDE = 6.0
_THIRD, _HALF, _MOSTLY, _NEARLY_ALL = 1 / 3, 0.5, 0.7, 0.9


def choir_of(lanes: Sequence[Lane], worded: Sequence[int], times: Sequence[float]) -> list[int]:
    """Return the lanes that sing without words of their own. `times` are the syllables', sorted."""
    leads = [lanes[at] for at in worded]
    named = named_voices(lanes)
    is_named_choir = sum(lanes[at].is_choir_part for at in named) > 1
    is_band = any(lane.is_drums for lane in lanes)
    singers: list[int] = []
    unnamed: list[int] = []
    for at, lane in enumerate(lanes):
        # A band's `Alto` and `Tenor` are saxophones.
        if (
            at in worded
            or lane.is_drums
            or (is_band and lane.is_choir_part and lane.program in _HORNS)
        ):
            continue
        if at in named and lane.is_choir_part and (is_named_choir or _follows(lane, times)):
            singers.append(at)
        elif at in named or _is_backing(lane):
            is_new = not any(
                _doubles(lane, each) for each in [*leads, *(lanes[n] for n in singers)]
            )
            if is_new and _follows(lane, times) and _is_in_range(lane):
                singers.append(at)
        else:
            unnamed.append(at)
    if is_named_choir or is_band:
        return singers
    return sorted(singers + _unnamed_singers(lanes, leads, unnamed, times))


def _unnamed_singers(
    lanes: Sequence[Lane], leads: Sequence[Lane], others: Sequence[int], times: Sequence[float]
) -> list[int]:
    """Choose among lanes that are named by an instrument or not at all, by what they play."""
    lead = leads[0]
    fitting = [at for at in others if _could_sing(lanes[at], lead, times)]
    # A right hand plays the tune among other notes, and the left comes next.
    hands = {
        hand
        for at in others
        if lanes[at].program not in _VOICES
        and steady_voices(lanes[at]) != 1
        and _doubles(lead, lanes[at], octaves=False)
        for hand in (at, at + 1)
    }
    fitting = [at for at in fitting if at not in hands or lanes[at].program in _VOICES]
    # Both of a pianist's hands have one channel, though one of them plays a single line.
    played = {lanes[at].channel for at in others if at not in fitting} - {lead.channel}
    fitting = [at for at in fitting if lanes[at].channel not in played]
    is_alone = len(fitting) == len(others) > 1
    chosen: list[int] = []
    for at in fitting:
        lane, taken = lanes[at], [*leads, *(lanes[each] for each in chosen)]
        is_in_step = _follows(lane, times) and share_near(times, lane.onsets) >= _MOSTLY
        if (is_alone or is_in_step) and not any(_doubles(lane, each) for each in taken):
            chosen.append(at)
    # Beside a piano or an organ there is room for a choir, but a band has lines of its own.
    is_band = len(others) - len(chosen) > max(2, len(chosen))
    return [] if is_band or len(chosen) > _LARGEST_CHOIR else chosen


def _could_sing(lane: Lane, lead: Lane, times: Sequence[float]) -> bool:
    """Tell whether a lane is written as a part of the lead's choir would be."""
    if lane.program in _VOICES:
        is_alike = True
    elif lead.program in _VOICES or (lead.is_voice and not _UNNAMED.fullmatch(lane.name)):
        is_alike = False
    elif _KEYBOARD.search(lane.name):
        is_alike = bool(_KEYBOARD.search(lead.name)) and steady_voices(lead) == 1
    else:
        is_alike = lane.program not in _KEYS_AND_GUITARS or lane.program == lead.program
    most = 1 if _KEYBOARD.search(lane.name) else 2
    if not is_alike or not 0 < steady_voices(lane) <= most or not _is_in_range(lane):
        return False
    in_songs = sum(_is_within(onset, times, _INTERLUDE) for onset in lane.onsets)
    return in_songs >= _NEARLY_ALL * len(lane.onsets) and len(lane.onsets) < 3 * len(times)


def _is_backing(lane: Lane) -> bool:
    return bool(_BACKING.search(lane.name)) and not _KEYBOARD.search(lane.name)


def voices_on(
    lane: Lane, lanes: Sequence[Lane], has_words: bool, report: ImportReport
) -> list[Lane]:
    """Part a sung lane into its voices, unless its notes that sound together are only chords."""
    if lane.is_choir_part:
        return divided(lane, report)
    if (
        _is_backing(lane)
        or lane.program in _VOICES
        or (lane.is_voice and not _TUNE.search(lane.name))
    ):
        has_voices = True
    elif lane.is_voice:
        has_voices = has_words and most_voices(lane) == 2
    else:
        is_played = _KEYBOARD.search(lane.name) or any(each.is_drums for each in lanes)
        has_voices = has_words and not is_played and steady_voices(lane) > 1 and _is_in_range(lane)
    top, *lower = divided(lane, ImportReport()) if has_voices else [lane]
    return [lane] if all(_doubles(each, top) for each in lower) else divided(lane, report)


def wordless_choir(lanes: Sequence[Lane]) -> list[int]:
    """Return all lanes of a file with no lyrics, if they are the parts of a choir and no more."""
    are_parts = all(
        (lane.program in _VOICES or (not lane.program and _UNNAMED.fullmatch(lane.name)))
        and not lane.is_drums
        and steady_voices(lane) == 1
        and _is_in_range(lane)
        and share_near(lanes[0].onsets, lane.onsets) >= _MOSTLY
        for lane in lanes
    )
    return list(range(len(lanes))) if are_parts and 2 < len(lanes) <= _LARGEST_CHOIR else []


def _is_in_range(lane: Lane) -> bool:
    pitches = [note.pitch for note in lane.notes]
    within = sum(_LOWEST <= pitch <= _HIGHEST for pitch in pitches)
    return within >= 0.98 * len(pitches) and median(pitches) >= LOWEST_MIDDLE


def _follows(lane: Lane, times: Sequence[float]) -> bool:
    """Tell whether a lane has the words' rhythm while it plays, as a pad of long chords has not."""
    during = [time for time in times if _is_within(time, lane.onsets, _INTERLUDE / 2)]
    # Passing notes may double its count.
    worded, kept = share_near(lane.onsets, times), share_near(during, lane.onsets)
    return kept >= _HALF and worded >= (_THIRD if kept >= _MOSTLY else _HALF)


def _is_within(time: float, others: Sequence[float], reach: float) -> bool:
    at = bisect_left(others, time - reach)
    return at < len(others) and others[at] <= time + reach


def _doubles(lane: Lane, other: Lane, *, octaves: bool = True) -> bool:
    """Tell whether a lane only plays what another has, in any octave or else in the same."""
    span = 12 if octaves else 128
    onsets: dict[int, list[float]] = {}
    for note in other.notes:
        onsets.setdefault(note.pitch % span, []).append(float(note.onset))
    same = sum(
        _is_within(float(note.onset), onsets.get(note.pitch % span, ()), 2 * NEAR)
        for note in lane.notes
    )
    return same >= _NEARLY_ALL * len(lane.notes)
