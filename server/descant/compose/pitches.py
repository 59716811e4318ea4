"""The pitches of one line: a beam search along each of a few shapes, and the best of those."""

from collections.abc import Sequence
from functools import lru_cache
from heapq import nsmallest
from itertools import pairwise
from random import Random
from typing import NamedTuple

from descant.score.chords import Chord
from descant.score.pitch import Key, Pitch

# By semitones. Tritones and sevenths are not sung.
_INTERVALS = (1.0, 0.0, 0.0, 0.7, 0.8, 1.3, 14.0, 1.7, 3.0, 3.0, 14.0, 14.0, 5.0)
_AUGMENTED = 6.0
_UNRESOLVED = 2.2
_UNRECOVERED = 1.3
_GESTURE = 2.8
_BEAM = 14

# Semitones from the section's centre, at even places along a line.
_OPENING_SHAPES = (
    (-4, 0, 3, 1, -1),
    (-3, 3, 2, 0, -1),
    (3, 2, 0, -2, -1),
    (-4, -2, 0, 3, 2),
    (1, -2, -1, 3, 0),
    (-2, -2, 4, 1, -2),
    (2, 3, -1, 1, -3),
    (0, -3, 0, 2, 3),
)
_CLOSING_SHAPES = ((0, 4, 3, 1, 0), (3, 4, 1, 0, 0), (-1, 1, 4, 2, 0), (2, 0, 3, 1, 0))
_HOMEWARD = (0, 0, 0.3, 0.7, 1)
_TILTED = (-0.5, -0.25, 0, 0.25, 0.5)
_RISING_SHAPES = ((-3, -1, 0, 2, 4), (-2, 1, 0, 2, 3), (0, -2, 0, 2, 4))
# Intervals above a root that come from raising a note of the scale: the major third and so on.
_RAISED = (2, 4, 9, 11)


class OpenNote(NamedTuple):
    """A note that has its time and wants a pitch."""

    # The chords that it sounds over, the one at its start first.
    chords: tuple[Chord | None, ...]
    # What a note outside the chord costs here: little in passing, much when long.
    exposure: float
    is_stressed: bool
    is_quick: bool
    # The note in the same place of the line that this one echoes.
    echo: Pitch | None = None
    # The line's one gesture: a leap up to this note.
    is_peak: bool = False


class Aim(NamedTuple):
    """Where a line's pitches should lie, and how it should move and end."""

    key: Key
    low: int
    centre: float
    high: int
    # `tonic` closes, `away` asks for more, `up` climbs on, and `any` is left to the chord.
    ending: str
    # From 0 to 1: how far the line keeps to five notes, and how gladly it repeats one.
    pentatonic: float
    chant: float
    previous: Pitch | None
    # Lines that this one should not be mistaken for.
    unlike: Sequence[Sequence[Pitch]] = ()
    # Semitones by which a line that need not close or climb ends higher than its shape does.
    tilt: float = 0.0


class _PitchChoice(NamedTuple):
    pitch: Pitch
    # What it costs by itself, and its friction with the chord.
    cost: float
    rub: float


def pitches(notes: Sequence[OpenNote], aim: Aim, random: Random) -> list[Pitch]:
    shapes: Sequence[Sequence[float]]
    if aim.ending == "up":
        shapes = _RISING_SHAPES
    elif aim.ending == "tonic":
        # The line makes its way to the nearest tonic, and does not drop there at the last moment.
        tonics = [at for at in range(aim.low, aim.high + 1) if (at - aim.key.tonic.midi) % 12 == 0]
        home = min((at - aim.centre for at in tonics), key=abs, default=0)
        shapes = _bent(_CLOSING_SHAPES, _HOMEWARD, home)
    else:
        shapes = _bent(_OPENING_SHAPES, _TILTED, aim.tilt)
    echoes = sum(note.echo is not None for note in notes) > len(notes) / 2
    tries = []
    for shape in random.sample(shapes, 1 if echoes else 3):
        cost, line = _search(notes, aim, _columns(notes, aim, shape, random))
        tries.append((cost + _dullness(line, aim), line))
    _, best = min(tries)
    return list(best)


def _bent(
    shapes: Sequence[Sequence[float]], shares: Sequence[float], semitones: float
) -> list[list[float]]:
    return [
        [height + semitones * share for height, share in zip(shape, shares, strict=True)]
        for shape in shapes
    ]


def _columns(
    notes: Sequence[OpenNote], aim: Aim, shape: Sequence[float], random: Random
) -> list[list[_PitchChoice]]:
    """The choices for each note, if the line is to follow a shape."""
    five = _gapped_scale(aim.key)
    columns = []
    for index, note in enumerate(notes):
        along = index / max(len(notes) - 1, 1) * (len(shape) - 1)
        left = min(int(along), len(shape) - 2)
        target = aim.centre + shape[left] + (shape[left + 1] - shape[left]) * (along - left)
        if note.is_peak:
            target = aim.centre + 4
        elif index + 1 < len(notes) and notes[index + 1].is_peak:
            target = aim.centre - 3
        pull = 0.015 if note.echo else 0.08
        column = []
        for pitch in _pitches_over(aim.key, note.chords[0], aim.low, aim.high):
            tone = pitch.midi % 12
            rubs = [friction(tone, chord) for chord in note.chords]
            cost = note.exposure * (rubs[0] + 0.7 * sum(rubs[1:]))
            cost += pull * (pitch.midi - target) ** 2 + 0.5 * random.random()
            if tone not in five:
                cost += aim.pentatonic * (2.5 if rubs[0] else 1.5)
            if note.echo and note.echo.step != pitch.step:
                cost += 1.3
            if index == len(notes) - 1:
                cost += _ending(pitch, rubs[0], aim)
            column.append(_PitchChoice(pitch, cost, rubs[0]))
        columns.append(column)
    return columns


def _ending(pitch: Pitch, rub: float, aim: Aim) -> float:
    degree = (pitch.midi - aim.key.tonic.midi) % 12
    if rub:
        return 40.0
    if aim.ending == "tonic":
        return 0.0 if degree == 0 else 20.0 if degree == 7 else 21.0
    return 2.5 if aim.ending != "any" and degree == 0 else 1.0 if degree == 11 else 0.0


def _search(
    notes: Sequence[OpenNote], aim: Aim, columns: Sequence[Sequence[_PitchChoice]]
) -> tuple[float, tuple[Pitch, ...]]:
    """The cheapest line through the choices, after its cost."""
    beam: list[tuple[float, tuple[Pitch, ...], float]] = [
        (cost + _entry(aim.previous, pitch) + 0.5 * rub, (pitch,), rub)
        for pitch, cost, rub in columns[0]
    ]
    for index in range(1, len(notes)):
        closes = index == len(notes) - 1 and aim.ending == "tonic"
        best: dict[tuple[Pitch, ...], tuple[float, tuple[Pitch, ...], float]] = {}
        for so_far, line, last_rub in beam:
            for pitch, cost, rub in columns[index]:
                leap = abs(pitch.midi - line[-1].midi)
                if leap >= len(_INTERVALS):
                    continue
                total = so_far + cost + _motion(line, pitch, notes[index - 1], notes[index], aim)
                # A note outside the chord passes by step, in and out.
                total += (_UNRESOLVED if leap > 2 else 0.5 if leap == 0 else 0) * last_rub
                total += (1.2 * rub if leap > 2 else 0) + 0.6 * rub * last_rub
                if closes:
                    total += 4 if leap > 4 else 2 if leap > 2 else 1 if leap == 0 else 0
                ending = (*line[-2:], pitch)
                if ending not in best or total < best[ending][0]:
                    best[ending] = (total, (*line, pitch), rub)
        beam = nsmallest(_BEAM, best.values())
    cost, line, _ = min(beam)
    return cost, line


def _entry(previous: Pitch | None, pitch: Pitch) -> float:
    leap = abs(pitch.midi - previous.midi) if previous else 0
    return 0.35 * max(leap - 4, 0) + (2.5 if leap == 6 or leap > 9 else 0)


def _motion(
    line: Sequence[Pitch], pitch: Pitch, before: OpenNote, note: OpenNote, aim: Aim
) -> float:
    """The cost of going on to a pitch from the line so far. Easy, singable moves cost least."""
    last = line[-1]
    move, steps = pitch.midi - last.midi, pitch.step - last.step
    leap = abs(move)
    cost = _INTERVALS[leap]
    if leap == 0:
        # Quick repeated notes are speech; slow ones stand still.
        cost *= (1 - 0.8 * aim.chant) * (1.5 if before.exposure > 2 else 1)
    elif note.is_peak and move > 4:
        cost -= _GESTURE
    if abs(steps) == 1 and leap > 2:
        cost += _AUGMENTED
    elif leap and not steps:
        cost += _AUGMENTED / 2
    if leap > 4:
        # A leap up to a stressed note is a gesture; anywhere else it is a stumble.
        cost += (1.5 if before.is_quick else 0) + (-0.7 if move > 0 and note.is_stressed else 0.5)
    elif leap == 3:
        cost -= 0.4 * aim.pentatonic
    cost += 0.35 if before.is_stressed and not note.is_stressed and move > 2 else 0
    if before.echo and note.echo:
        # The same steps from another note make a sequence, which is heard as the same idea.
        wanted = note.echo.step - before.echo.step
        cost += 0 if steps == wanted else 0.8 if steps * wanted > 0 else 1.4
    if len(line) < 2:
        return cost
    prior = last.midi - line[-2].midi
    if abs(prior) > 4 and not (prior * move < 0 and leap <= 4):
        cost += _UNRECOVERED * (2 if prior * move > 0 and leap > 2 else 1)
    elif abs(prior) > 2 and leap > 2:
        cost += 0.6 + (2.0 if abs(prior + move) in (6, 10, 11) else 0)
    is_stuck = len(line) > 2 and line[-3] == last
    if not prior and not move:
        cost += 0.9 - 0.6 * aim.chant + (2.0 if is_stuck else 0)
    elif move == -prior:
        # Rocking between two notes goes nowhere.
        cost += 0.25 + (1.6 if is_stuck else 0)
    return cost


def _dullness(line: Sequence[Pitch], aim: Aim) -> float:
    """The cost of what only shows in a whole line: few notes, no leap, or likeness to another."""
    if len(line) < 4:
        return 0.0
    heights = [pitch.midi for pitch in line]
    moves = [abs(after - before) for before, after in pairwise(heights)]
    cost = 1.5 * max(min(len(line) // 2 + 1, 4) - len(set(heights)), 0)
    cost += 0.6 * max(heights.count(max(heights)) - 2, 0) + (0.8 if max(moves) <= 2 else 0)
    cost += 0.8 * max(max(heights) - min(heights) - 9, 0)
    for other in aim.unlike:
        alike = sum(ours == theirs for ours, theirs in zip(line, other, strict=False))
        cost += 4 * max(alike / len(line) - 0.4, 0)
    return cost


@lru_cache(maxsize=1024)
def _pitches_over(key: Key, chord: Chord | None, low: int, high: int) -> tuple[Pitch, ...]:
    """The key's notes, with those that the chord alters replaced: G# for G over E in A minor."""
    scale = key.tones
    shifts: dict[int, int] = {}
    for tone in sorted(chord.tones - scale) if chord else ():
        assert chord
        interval = (tone - chord.root) % 12
        is_raised = interval in _RAISED or (interval == 7 and chord.root in scale)
        is_raised = is_raised or (interval == 0 and 6 in chord.intervals)
        for shift in (1, -1) if is_raised else (-1, 1):
            if (tone - shift) % 12 in scale - chord.tones - shifts.keys():
                shifts[(tone - shift) % 12] = shift
                break
    first = 7 * ((low - key.tonic.midi) // 12) - 1
    unaltered = map(key.degree, range(first, first + 7 * ((high - low) // 12 + 3)))
    altered = (Pitch(step, midi + shifts.get(midi % 12, 0)) for step, midi in unaltered)
    return tuple(pitch for pitch in altered if low <= pitch.midi <= high)


@lru_cache(maxsize=4096)
def friction(tone: int, chord: Chord | None) -> float:
    """How a pitch class sits against a chord: 0 in it, and most a semitone above a note of it."""
    if chord is None or tone in chord.tones:
        return 0.0
    if (tone - 1) % 12 in chord.tones:
        return 1.5
    return 1.25 if (tone - chord.root) % 12 == 6 else 1.0


def _gapped_scale(key: Key) -> frozenset[int]:
    """The pitch classes of the key's pentatonic scale."""
    left_out = (1, 5) if key.has_minor_third else (3, 6)
    kept = (semitones for degree, semitones in enumerate(key.scale) if degree not in left_out)
    return frozenset((key.tonic.midi + semitones) % 12 for semitones in kept)
