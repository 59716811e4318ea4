"""Finds long notes that rub against their chord."""

from collections.abc import Iterator
from operator import attrgetter

from descant.advice.passage import Advice, Passage
from descant.score.chords import Chord
from descant.score.model import Note
from descant.score.pitch import Key
from descant.score.spelling import chord_in, key_at, on_fifths, tone_in
from descant.score.time import Fraction, beats, slice_during

_ONSET = attrgetter("onset")
_LONG_BEATS = Fraction(3, 2)
_LONG_SECONDS = 0.6
_LONGEST_SUSPENSION = 2


def review_clashes(passage: Passage) -> Iterator[Advice]:
    """Advise on long notes that clash with the chord under them."""
    chords, notes = passage.score.chords, passage.pitched
    for index, note in enumerate(notes):
        if note.duration < _LONG_BEATS:
            continue
        for onset, duration, chord, _ in chords[slice_during(chords, note.onset, note.end, _ONSET)]:
            start = max(note.onset, onset)
            end = min(note.end, onset + duration)
            is_long = end - start >= _LONG_BEATS and passage.seconds(start, end) >= _LONG_SECONDS
            if chord is None or not is_long:
                continue
            key = key_at(passage.score, start)
            rubbed = _rubbed(note.pitch, chord, key)
            after = notes[index + 1] if index + 1 < len(notes) else None
            is_suspension = end - start <= _LONGEST_SUSPENSION and _resolves(note, after, chord)
            if rubbed is None or is_suspension:
                continue
            symbol, tone = chord_in(key, chord), tone_in(key, chord, rubbed).name
            problem = (
                f"{passage.described(note)} is held for {beats(end - start)} over {symbol}, "
                f"a semitone from its {tone}."
            )
            nearby = (note.pitch + step for step in (-1, 1, -2, 2, -3, 3))
            near = [passage.name(each, start) for each in nearby if each % 12 in chord.tones]
            own = on_fifths(note.pitch, key).name
            instead = " or ".join(near[:2]) or tone
            remedy = f"Sing {instead}, shorten it, or use a chord that has {own}."
            yield passage.advice("clash", start, problem, remedy)


def _rubbed(pitch: int, chord: Chord, key: Key | None) -> int | None:
    """Find the chord's tone that a pitch clashes with. Sixths, sevenths and ninths are colour."""
    tones = chord.tones | {chord.bass}
    if pitch % 12 in tones:
        return None
    if (pitch - 1) % 12 in tones:
        # The flat ninth or flat sixth of a dominant is meant.
        is_dominant = {4, 10} <= set(chord.intervals)
        return None if is_dominant and (pitch - chord.root) % 12 != 5 else pitch - 1
    is_in_key = key is None or (pitch - key.tonic.midi) % 12 in key.scale
    above_root = (pitch - chord.root) % 12
    is_blue = above_root in (3, 6) and 10 in chord.intervals
    # A minor third against a major chord clashes even where the key has it.
    is_wrong = not is_in_key or above_root == 3
    return pitch + 1 if (pitch + 1) % 12 in tones and is_wrong and not is_blue else None


def _resolves(note: Note, after: Note | None, chord: Chord) -> bool:
    """Whether a note goes straight on, by a step, to a tone of the chord."""
    if after is None or after.onset != note.end:
        return False
    return abs(after.pitch - note.pitch) <= 2 and after.pitch % 12 in chord.tones
