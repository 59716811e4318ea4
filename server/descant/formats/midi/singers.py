"""Decides which lanes of a MIDI file are sung, and to which of its words."""

import re
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import NamedTuple

from descant.formats.importing.input_file import ImportReport
from descant.formats.midi.choir import choir_of, wordless_choir
from descant.formats.midi.lanes import Lane, fit, likely_voices
from descant.formats.midi.pairing import NEAR, share_near
from descant.formats.midi.syllables import TimedSyllable, times_of, words_of
from descant.source.wording import count, quoted

# Shares of the syllables that fall on a lane's notes.
_ITS_OWN = 0.5
CONVINCING = 0.75
_NEARLY_ALL = 0.9
_FEWEST_FOR_A_SECOND_SINGER = 8
_ONLY_FOR_WORDS = re.compile(r"(?i)lyrics?|words|karaoke|text")

_Syllables = Sequence[TimedSyllable]


class LaneWords(NamedTuple):
    syllables: _Syllables
    are_borrowed: bool = False


def singers_of(
    lanes: Sequence[Lane],
    sources: Mapping[int, _Syllables],
    asked: Sequence[int],
    report: ImportReport,
) -> dict[int, LaneWords]:
    """Return the words of each sung lane. `sources` are the syllables of each track with some."""
    if not sources:
        chosen = asked or wordless_choir(lanes) or likely_voices(lanes)
        return {at: LaneWords([]) for at in chosen}
    words: dict[int, LaneWords] = {}
    # Further words for a lane that has its own.
    spare: list[tuple[int, _Syllables]] = []
    with_notes = {lane.track for lane in lanes}
    beside = _lanes_above_their_words(lanes, sources)
    # A track's own words come before those of a track that has only words.
    for track in sorted(sources, key=lambda at: (at not in with_notes, -len(sources[at]))):
        syllables = sources[track]
        at = beside[track] if track in beside else _best_lane(lanes, syllables, track, asked)
        if at not in words:
            words[at] = LaneWords(syllables)
        elif share_near(times_of(syllables), times_of(words[at].syllables)) < 1 - CONVINCING:
            turns = sorted([*words[at].syllables, *syllables], key=lambda each: each.beat)
            words[at] = LaneWords(turns)
        else:
            spare.append((at, syllables))
    lent = [*(each.syllables for each in words.values()), *(each for _, each in spare)]
    times = sorted({time for each in lent for time in times_of(each)})
    borrowers = [at for at in asked or choir_of(lanes, list(words), times) if at not in words]
    if not asked and not borrowers:
        for at in list(words):
            words[at] = LaneWords(_share_out(lanes, at, words[at].syllables, words))
    for at in borrowers:
        words[at] = LaneWords(max(lent, key=lambda each: _suits(lanes[at], each)), True)
    for at, syllables in spare:
        is_sung = any(each.syllables is syllables for each in words.values())
        if not is_sung and _letters(words[at].syllables) != _letters(syllables):
            opening = quoted(" ".join(each.text for each in syllables[:12]).replace("- ", ""))
            size = count(len(syllables), "syllable")
            report.say(f"A second set of lyrics for the same notes is left out: {size}, {opening}.")
    return {at: words[at] for at in asked or words}


def _suits(lane: Lane, syllables: _Syllables) -> float:
    times = times_of(syllables)
    return share_near(times, lane.onsets) + share_near(lane.onsets, times)


def _lanes_above_their_words(
    lanes: Sequence[Lane], sources: Mapping[int, _Syllables]
) -> dict[int, int]:
    """Find each staff's words in a score that gives them the track after it, as LilyPond does."""
    by_track = {lane.track: at for at, lane in reversed(list(enumerate(lanes)))}
    found = {
        track: by_track[track - 1]
        for track, syllables in sources.items()
        if track not in by_track
        and track - 1 in by_track.keys() - sources.keys()
        and share_near(times_of(syllables), lanes[by_track[track - 1]].onsets) >= _NEARLY_ALL
    }
    return found if len(found) > 1 else {}


def _best_lane(
    lanes: Sequence[Lane], syllables: _Syllables, track: int, asked: Sequence[int]
) -> int:
    """Return the lane that sings a track's words: its own if that fits, or else the best."""
    times = times_of(syllables)
    own = [at for at, lane in enumerate(lanes) if lane.track == track]
    if len(own) == 1 and not lanes[own[0]].is_drums and fit(lanes[own[0]], times).share >= _ITS_OWN:
        # The notes on a karaoke's track of words may be there only to time them.
        is_for_words = not asked and _ONLY_FOR_WORDS.fullmatch(lanes[own[0]].name)
        voices = (at for at, lane in enumerate(lanes) if is_for_words and lane.is_voice)
        return next((at for at in voices if fit(lanes[at], times).share >= _NEARLY_ALL), own[0])
    return max(asked or range(len(lanes)), key=lambda at: fit(lanes[at], times).merit)


def _letters(syllables: _Syllables) -> str:
    return "".join(char for each in syllables for char in each.text.lower() if char.isalnum())


def _share_out(
    lanes: Sequence[Lane], main: int, syllables: _Syllables, words: dict[int, LaneWords]
) -> _Syllables:
    """Hand other lanes the words that fall in the main one's rests, and return the others.

    That happens in a duet, or a tune that changes instrument. `words` gains those lanes.
    """
    lane = lanes[main]
    lag = fit(lane, times_of(syllables)).lag
    onsets = [float(note.onset) for note in lane.notes]
    silent_from = [0.0, *accumulate((float(note.end) for note in lane.notes), max)]

    def is_in_a_rest(syllable: TimedSyllable) -> bool:
        time = float(syllable.beat) + lag + NEAR
        return silent_from[bisect_right(onsets, time)] < time

    while True:
        spare = list(filter(is_in_a_rest, syllables))
        free = [at for at in range(len(lanes)) if at != main and at not in words]
        if len(spare) < _FEWEST_FOR_A_SECOND_SINGER or not free:
            return syllables
        fits = {at: fit(lanes[at], times_of(spare)) for at in free}
        best = max(fits, key=lambda at: fits[at].merit)
        if fits[best].merit < _NEARLY_ALL:
            return syllables
        theirs, delay = lanes[best].onsets, fits[best].lag
        # Its phrases may start or end while the main lane still sounds.
        taken = {
            at
            for word in words_of(syllables)
            for times in [times_of([syllables[at] for at in word])]
            if share_near(times, theirs, delay) and not share_near(times, lane.onsets, lag)
            for at in word
        }
        if not taken:
            return syllables
        words[best] = LaneWords([each for at, each in enumerate(syllables) if at in taken])
        syllables = [each for at, each in enumerate(syllables) if at not in taken]
