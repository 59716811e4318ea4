"""Turns what a score marks into what is sung: ornaments, levels and dynamics become curves."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from descant.score.model import Note, Point, Score, Voice
from descant.score.options import NoteOptions
from descant.score.parameters import ADDED, PARAMETERS
from descant.score.time import ZERO, Clock, Fraction

# Times that are worked out from seconds are rounded to this part of a beat, which a project holds.
_FINEST = 9600


def performed(score: Score) -> Score:
    """The score as a project holds it, with its marks spent.

    Each voice's `curves` are then the sum of its written ones and its `shares`, its notes have
    their delay, and their options and its `levels` are only those that a project stores.
    """
    return score.with_each_voice(lambda voice: _performed(voice, score))


def beat_near(clock: Clock, seconds: float) -> Fraction:
    return Fraction(round(clock.beat_at(seconds) * _FINEST), _FINEST)


def _performed(voice: Voice, score: Score) -> Voice:
    stored = {options: options.stored() for options in {note.options for note in voice.notes}}
    levels = {name: each for name, each in voice.levels.items() if PARAMETERS[name].constant_key}
    is_marked = voice.dynamics or voice.added_curves or levels != voice.levels
    if not is_marked and all(marked == plain for marked, plain in stored.items()):
        return voice
    from descant.score.curve_sums import summed, with_share
    from descant.score.mark_shapes import eased, shares_of

    clock = score.clock()
    notes = list(delayed(voice.notes, clock))
    curves, shares = dict(voice.curves), {}
    added = shares_of(notes, voice.dynamics, clock)
    for written in voice.added_curves:
        name = written.removesuffix(ADDED)
        added[name] = summed([eased(curves.pop(written), clock), added.get(name, ())])
    for name, value in voice.levels.items():
        if name not in levels and (offset := value - PARAMETERS[name].default):
            constant = [Point(ZERO, offset), Point(score.end_of_sound, offset)]
            added[name] = summed([constant, added.get(name, ())])
    for name, share in added.items():
        curves[name], shares[name] = with_share(name, curves.get(name, ()), share)
    return voice._replace(
        notes=_plain(notes, stored), curves=curves, shares=shares, dynamics=(), levels=levels
    )


def _plain(notes: Sequence[Note], stored: Mapping[NoteOptions, NoteOptions]) -> list[Note]:
    return [note._replace(options=stored[note.options]) for note in notes]


def delayed(notes: Sequence[Note], clock: Clock) -> Iterator[Note]:
    """Move each note by its delay. One that would then run into the next ends at it instead."""
    moved = [_moved(note, clock) if note.options.delay else note for note in notes]
    # A note too short for that, before one with less delay, is left on the beat.
    for index in reversed(range(len(moved) - 1)):
        if moved[index] is not notes[index] and moved[index].onset >= moved[index + 1].onset:
            moved[index] = notes[index]
    for note, following in pairwise(moved):
        runs_into = note.options.delay and note.end > following.onset
        yield note._replace(duration=following.onset - note.onset) if runs_into else note
    yield from moved[-1:]


def _moved(note: Note, clock: Clock) -> Note:
    delay = note.options.delay or 0.0
    onset, end = (beat_near(clock, clock.seconds(edge) + delay) for edge in (note.onset, note.end))
    return note._replace(onset=onset, duration=end - onset) if onset < end else note
