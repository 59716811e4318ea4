"""Notes as a keyboard played them, made into one line that a voice can sing."""

from bisect import bisect_left
from collections.abc import Sequence
from itertools import pairwise
from math import ceil

from descant.formats.importing.assembly import SHORTENED
from descant.formats.importing.report import ImportReport
from descant.score.imported import PlayedNote
from descant.score.pitch import pitch_name
from descant.score.time import Fraction

# In beats. Notes that start so close together, and overlap, are a chord.
_SPREAD = Fraction(1, 12)
_SHORTEST = Fraction(1, 32)
_LIFT = Fraction(1, 5)
_LONGEST_LIFT = Fraction(1, 2)
_LENGTHENED = "Lengthened over a slight gap"
_UNDER = "Left out, sounding under a higher note"


def chords_of(notes: Sequence[PlayedNote]) -> list[list[PlayedNote]]:
    """Group the notes that start together. A note alone is a group of one."""
    chords: list[list[PlayedNote]] = []
    for note in notes:
        first = chords[-1][0] if chords else None
        delay = note.onset - first.onset if first else 1
        if first and delay <= _SPREAD and 2 * delay <= first.end - first.onset:
            chords[-1].append(note)
        else:
            chords.append([note])
    return chords


def top_line(
    notes: Sequence[PlayedNote], syllables: Sequence[float], track: str, report: ImportReport
) -> list[PlayedNote]:
    """Keep the highest note of each chord, and a lower, later one only if it has words."""
    line: list[PlayedNote] = []
    for chord in chords_of(notes):
        note = max(chord, key=lambda each: (each.pitch, each.end))
        for other in chord:
            if other is not note:
                report.at_beat(_UNDER, track, other.onset, pitch_name(other.pitch))
        if line and line[-1].pitch > note.pitch and 2 * line[-1].end > note.onset + note.end:
            nearest = bisect_left(syllables, float(note.onset - _SPREAD))
            has_words = nearest < len(syllables) and syllables[nearest] <= note.onset + _SPREAD
            # A finger that lingers on one key overlaps the next for less than it sounded alone.
            lingers = line[-1].end - note.onset < min(note.onset - line[-1].onset, _LIFT * 2)
            if not has_words and not lingers:
                report.at_beat(_UNDER, track, note.onset, pitch_name(note.pitch))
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
        beat = Fraction(ceil(note.end))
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
    if note.lyric.endswith("-") or following.lyric in ("-", "+"):
        return gap <= _LONGEST_LIFT
    is_on_grid = abs(note.end * 4 - round(note.end * 4)) < Fraction(1, 20)
    return not is_on_grid and gap < _LONGEST_LIFT and 4 * gap <= stride
