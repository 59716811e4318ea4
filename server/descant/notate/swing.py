"""Finds the swing in a sequenced tune, so that it can be written straight under `swing:`."""

from collections.abc import Sequence
from itertools import groupby
from statistics import median
from typing import NamedTuple

from descant.notate.values import as_float
from descant.notate.voices import TextVoice
from descant.score.swing import beat_around, stretched
from descant.score.time import Bars, Fraction

# Where in its beat a note starts, if it is the second of two eighths, or of a triplet.
_EIGHTH, _TRIPLET = (0.45, 0.73), (0.28, 0.39)
_LIGHTEST = 0.57
# In beats: how near a note is to a beat that it is played on, at worst and as a rule.
_ON_THE_BEAT = 0.15
_STEADY = 0.06
_FEWEST_SWUNG = 8
# In beats, how far swing may put a drawn note's edge from its place, or a played note's.
_DRAWN_SLACK, _ONSET_SLACK, _END_SLACK = 0.01, 0.125, 0.25
_THIRD = Fraction(1, 3)
# The places in a beat that swing moves, and how much nearer a sixteenth must be than the eighth.
_PLACES = ((Fraction(1, 2), 0.0), (Fraction(1, 4), 0.07), (Fraction(3, 4), 0.07))


class _Edge(NamedTuple):
    """A note's start or end."""

    # As the readable rhythm has it.
    beat: Fraction
    played: Fraction
    is_onset: bool


def straightened(
    voices: Sequence[TextVoice], bars: Bars
) -> tuple[list[TextVoice], Fraction] | None:
    """The voices written straight, and the swing that makes them sound as they were played.

    None unless they are plainly swung, and every beat of them can be written so.
    """
    # A score spells its pitches, and its triplets are written as they are meant.
    is_score = any(note.played.spelling for voice in voices for note in voice.notes[:1])
    is_in_threes = any(meter.is_compound for _, meter in bars.changes)
    if is_score or is_in_threes or not (share := _share(voices)):
        return None
    written = []
    for voice in voices:
        if (moved := _straight_edges(voice, share, bars)) is None:
            return None
        notes = [
            note._replace(
                onset=moved.get(note.onset, note.onset), end=moved.get(note.end, note.end)
            )
            for note in voice.notes
        ]
        written.append(voice._replace(notes=notes))
    return written, share


def _share(voices: Sequence[TextVoice]) -> Fraction | None:
    """The share of a beat that its first half takes, if most notes between beats are swung."""
    places = [as_float(note.played.onset) % 1 for voice in voices for note in voice.notes]
    swung, triplets = (
        [at for at in places if low < at < high] for low, high in (_EIGHTH, _TRIPLET)
    )
    early_or_late = [at - round(at) for at in places if abs(at - round(at)) < _ON_THE_BEAT]
    between = len(places) - len(early_or_late) - len(triplets)
    if len(swung) < max(_FEWEST_SWUNG, 2 * len(triplets), 0.8 * between, len(places) / 10):
        return None
    # Even notes look swung where the file's beats are not the music's.
    if 3 * len(early_or_late) < len(swung) or median(map(abs, early_or_late)) > _STEADY:
        return None
    # Nor does a player swing who is a little late on every note.
    share = median(swung) - max(median(early_or_late), 0)
    is_set = max(swung) - min(swung) < _DRAWN_SLACK and abs(share - round(share, 2)) < 0.002
    if abs(share - 2 / 3) < 0.025 and not is_set:
        return Fraction(667, 1000)
    return Fraction(round(share * 100), 100) if share >= _LIGHTEST else None


def _straight_edges(
    voice: TextVoice, share: Fraction, bars: Bars
) -> dict[Fraction, Fraction] | None:
    """Where each edge that swing is to move is written. None if one would move that must not."""
    edges = {note.end: _Edge(note.end, note.played.end, False) for note in voice.notes}
    edges |= {note.onset: _Edge(note.onset, note.played.onset, True) for note in voice.notes}
    moved: dict[Fraction, Fraction] = {}
    for beat, found in groupby(sorted(edges.values()), lambda edge: beat_around(edge.beat, bars)):
        inside = [edge for edge in found if edge.beat != beat]
        if beat is None or not inside:
            continue
        # A triplet stays as it is, in one beat or over two, since swing leaves it alone.
        thirds = [beat + _THIRD] if beat + 1 in edges else [beat + _THIRD, beat + 1 + _THIRD]
        is_triplet = any(third in edges and edges[third].is_onset for third in thirds)
        can_stay = any(4 % (edge.beat - beat).denominator for edge in inside)
        if is_triplet and can_stay:
            continue
        places = [_straight(edge, beat, share, voice.part.is_notated) for edge in inside]
        straight = sorted({place for place in places if place})
        if straight == places:
            moved |= {edge.beat: beat + at for edge, at in zip(inside, straight, strict=True)}
        elif not can_stay:
            return None
    return moved


def _straight(edge: _Edge, beat: Fraction, share: Fraction, is_drawn: bool) -> Fraction | None:
    """The place in its beat from which swing takes an edge to where it was played, if any."""
    slack = _DRAWN_SLACK if is_drawn else _ONSET_SLACK if edge.is_onset else _END_SLACK
    if not is_drawn:
        # A loosely played note may be about as far off as the readable rhythm has it.
        slack = max(slack, abs(as_float(edge.beat - edge.played)) + _STEADY)
    errors = (
        (abs(as_float(beat + stretched(place, share) - edge.played)), cost, place)
        for place, cost in _PLACES
    )
    near = [(error + cost, place) for error, cost, place in errors if error <= slack]
    return min(near)[1] if near else None
