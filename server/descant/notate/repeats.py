"""Finds the passages of a song that repeat an earlier one, nearly or exactly, at any pitch."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from descant.notate.phrases import Phrasing
from descant.notate.values import as_float
from descant.notate.voices import TextNote
from descant.score.model import BREATH, HOLD_VOWEL, NEXT_SYLLABLE, NO_WORDS
from descant.score.time import Bars

# In bars. A short phrase at another pitch is a sequence, and no change of key.
SHORTEST_REPEAT = 4
_SHORTEST_TRANSPOSED = 7
_FURTHEST_FOLLOWED = 96
_FEWEST_NOTES = 8
# A bar is heard in sixteenths, and no more than so many.
_SLOTS = 32
_ALL_PITCHES = (1 << 12 * _SLOTS) - 1
# Bars of one song that have nothing to do with each other are about 0.3 alike.
ALIKE = 0.55
# How much unlikeness ends a repeat, and how much likeness makes one, summed over its bars.
_MOST_LOST = 0.6
_LEAST_GAINED = 0.75
# A figure is looked for at so many of the first, and of the latest, places that had it.
_PLACES_TRIED = 3
NO_WORD = frozenset((BREATH, HOLD_VOWEL, NEXT_SYLLABLE, NO_WORDS))


class TuneRepeat(NamedTuple):
    """Some bars, from `copy` on, that have much the tune of those from `source` on."""

    source: int
    copy: int
    length: int
    semitones: int


class BarTune(NamedTuple):
    """What is heard in one bar: the tune of the foremost voice that sings in it."""

    notes: Sequence[TextNote] = ()
    # A bit for each sixteenth on which a note starts.
    onsets: int = 0
    # For each pitch class, a bit for each sixteenth in which it sounds.
    pitches: int = 0
    words: tuple[str, ...] = ()
    # It has no notes but a pickup to the next bar.
    only_leads_on: bool = True

    def has_words_of(self, other: "BarTune") -> bool:
        ours, theirs = set(self.words), set(other.words)
        return 10 * len(ours & theirs) > 3 * (len(ours) + len(theirs))

    def likeness(self, source: "BarTune", semitones: int) -> float:
        """How much of another bar this one has, at some interval: 1 for the same tune."""
        turned = source.pitches << semitones % 12 * _SLOTS
        tune = _overlap(self.pitches, (turned | turned >> 12 * _SLOTS) & _ALL_PITCHES)
        rhythm = _overlap(self.onsets, source.onsets) if self.onsets or source.onsets else tune
        for_words = 0.25 if len(self.words) > 1 and self.has_words_of(source) else 0
        return min(0.78 * tune + 0.22 * rhythm + for_words, 1)


def _overlap(ours: int, theirs: int) -> float:
    return 2 * (ours & theirs).bit_count() / (ours.bit_count() + theirs.bit_count() or 1)


def tunes_of(phrasings: Sequence[Phrasing], bars: Bars, total: int) -> list[BarTune]:
    """The tune of each bar. The voices come foremost first."""
    tunes = [BarTune()] * total
    for phrasing in phrasings:
        for bar, tune in _bars_of(phrasing, bars):
            # A voice that only holds a note gives way to one that has the tune.
            if bar < total and (
                not tunes[bar].pitches or len(tune.notes) > 3 * len(tunes[bar].notes)
            ):
                tunes[bar] = tune
    return tunes


def _bars_of(phrasing: Phrasing, bars: Bars) -> Iterator[tuple[int, BarTune]]:
    sung = [
        (note, bar)
        for note, bar in zip(phrasing.notes, phrasing.note_bars, strict=True)
        if note.played.lyric != BREATH
    ]
    onsets = [as_float(note.onset) for note, _ in sung]
    held, last_bar = (0, 0.0), -1
    for bar, found in groupby(range(len(sung)), lambda index: bars.at(sung[index][0].onset)):
        for silent in range(last_bar + 1, bar):
            if not (pitches := _sounding(*held, bars, silent)):
                break
            yield silent, BarTune(pitches=pitches)
        indexes, start = list(found), as_float(bars.start(bar))
        struck, pitches = 0, _sounding(*held, bars, bar)
        for index in indexes:
            note = sung[index][0]
            # How soon a note is left is a matter of performance, so it fills a short rest.
            following = onsets[index + 1] if index + 1 < len(sung) else float("inf")
            held = note.pitch, min(as_float(note.end) + 0.5, following)
            slot = min(round(4 * (onsets[index] - start)), _SLOTS - 1)
            struck |= 1 << slot
            pitches |= _sounding(*held, bars, bar, slot)
        notes = [sung[index][0] for index in indexes]
        words = tuple(n.played.lyric.lower() for n in notes if n.played.lyric not in NO_WORD)
        yield bar, BarTune(notes, struck, pitches, words, sung[indexes[0]][1] > bar)
        last_bar = bar


def _sounding(pitch: int, end: float, bars: Bars, bar: int, first_slot: int = 0) -> int:
    """The bits of a pitch that sounds in a bar, from one of its sixteenths until some beat."""
    beats = min(end - as_float(bars.start(bar)), as_float(bars.length(bar)))
    slots = min(round(4 * beats), _SLOTS) - first_slot
    return ((1 << slots) - 1) << first_slot + pitch % 12 * _SLOTS if slots > 0 else 0


def repeats_in(tunes: Sequence[BarTune]) -> list[TuneRepeat]:
    """Every repeat. Each is found from a figure that it shares with its source."""
    repeats = []
    followed_to: dict[tuple[int, int], int] = {}
    for source, copy, semitones in _shared_figures(tunes):
        distance = copy - source
        if distance < SHORTEST_REPEAT or copy < followed_to.get((distance, semitones), 0):
            continue
        back = range(copy - 1, max(distance, copy - _FURTHEST_FOLLOWED) - 1, -1)
        on = range(copy, min(len(tunes), copy + _FURTHEST_FOLLOWED))
        before, gained = _followed(tunes, back, distance, semitones)
        after, more = _followed(tunes, on, distance, semitones)
        first, stop = copy - before, copy + after
        followed_to[distance, semitones] = max(stop, copy + 1)
        while first < stop and (
            tunes[first].only_leads_on or tunes[first - distance].only_leads_on
        ):
            first += 1
        may_be_sequence = semitones and not tunes[first - 1].only_leads_on
        if (
            stop - first >= (_SHORTEST_TRANSPOSED if may_be_sequence else SHORTEST_REPEAT - 1)
            and gained + more >= _LEAST_GAINED * (2 if semitones else 1)
            and sum(len(tune.notes) for tune in tunes[first:stop]) >= _FEWEST_NOTES
        ):
            repeats.append(TuneRepeat(first - distance, first, stop - first, semitones))
    return list(dict.fromkeys(repeats))


def _followed(
    tunes: Sequence[BarTune], along: range, distance: int, semitones: int
) -> tuple[int, float]:
    """For how many of some bars the tune stays like that of earlier ones, and how like."""
    length, best, gained = 0, 0.0, 0.0
    for count, bar in enumerate(along, 1):
        ours, theirs = tunes[bar], tunes[bar - distance]
        is_silent = not (ours.pitches or theirs.pitches)
        gained += -0.1 if is_silent else ours.likeness(theirs, semitones) - ALIKE
        if gained > best:
            length, best = count, gained
        elif gained < best - _MOST_LOST:
            break
    return length, best


def _shared_figures(tunes: Sequence[BarTune]) -> Iterator[tuple[int, int, int]]:
    """Pairs of bars that open with the same figure or words, with the interval between them."""
    places: dict[object, list[tuple[int, int]]] = {}
    for bar, tune in enumerate(tunes):
        if not tune.notes:
            continue
        ahead = (note.pitch for each in tunes[bar : bar + 3] for note in each.notes)
        line = [pitch for pitch, _ in groupby(ahead)][:6]
        steps = tuple(new - old for old, new in pairwise(line))
        # With the pitch that each figure starts on, if it is looked for at other pitches too.
        figures = [(tune.pitches, 0), (tuple(line[:3]), 0), (steps, line[0])]
        figures += [(tune.words[:3], 0)] if len(tune.words) > 1 else []
        for kind, (figure, pitch) in enumerate(figures):
            earlier = places.setdefault((kind, figure), [])
            for source, its_pitch in earlier:
                yield source, bar, pitch - its_pitch
            earlier.append((bar, pitch))
            del earlier[_PLACES_TRIED:-_PLACES_TRIED]
