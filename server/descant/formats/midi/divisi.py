"""Parts a lane on which several voices are written together."""

from collections import Counter
from collections.abc import Sequence
from itertools import combinations, pairwise

from descant.formats.importing.input_file import ImportReport
from descant.formats.midi.lanes import UNDER, Lane, chords_in, onsets_of
from descant.score.imported import PlayedNote
from descant.score.pitch import pitch_name
from descant.score.time import Fraction

_MOST_VOICES = 4
_FEWEST_CHORDS = 3
_OFTEN = 0.2
_MOSTLY = 0.6
_NEARLY_ALL = 0.9
_LINGERING = Fraction(1, 4)


def _is_held(note: PlayedNote, beat: Fraction) -> bool:
    """Tell whether a note goes on past a beat, and by more than a late release."""
    return note.end - beat > min(_LINGERING, (beat - note.onset) / 2)


def _depths(lane: Lane) -> Counter[int]:
    """Count how often so many notes sound, at the moments when one starts."""
    depths: Counter[int] = Counter()
    sounding: list[PlayedNote] = []
    for chord in chords_in(lane.notes):
        held = (note for note in sounding[-2 * _MOST_VOICES :] if _is_held(note, chord[0].onset))
        sounding = [*held, *chord]
        depths[len(sounding)] += 1
    return depths


def steady_voices(lane: Lane) -> int:
    """Return how many voices a lane has all along, or 0 if that varies as a keyboard's does."""
    depths = _depths(lane)
    usual, total = max(sorted(depths), key=depths.__getitem__), depths.total()
    within = sum(times for depth, times in depths.items() if depth <= usual)
    is_steady = depths[usual] >= _MOSTLY * total and within >= _NEARLY_ALL * total
    return usual if is_steady and usual <= _MOST_VOICES else 0


def most_voices(lane: Lane) -> int:
    """Return how many notes sound together at most, but for a stray chord."""
    depths = sorted(_depths(lane).elements())
    return depths[int(0.97 * (len(depths) - 1))]


def divided(lane: Lane, report: ImportReport) -> list[Lane]:
    """Return a lane for each voice, from the top down."""
    depths = _depths(lane)
    total = depths.total()

    def times_with(voices: int) -> int:
        return sum(times for depth, times in depths.items() if depth >= voices)

    enough = max(_FEWEST_CHORDS, _OFTEN * total)
    count = max((n for n in range(2, _MOST_VOICES + 1) if times_with(n) >= enough), default=1)
    if count == 1:
        return [lane]
    # Voices that are nearly always apart are in unison elsewhere, and others are silent.
    has_unisons = times_with(count) >= _MOSTLY * total
    lines: list[list[PlayedNote]] = [[] for _ in range(count)]
    chords = chords_in(lane.notes)
    for chord, following in zip(chords, [*chords[1:], chords[-1]], strict=True):
        beat = chord[0].onset
        free = [line for line in lines if not line or not _is_held(line[-1], beat)] or lines[-1:]
        # Of two notes in unison, the shorter is that of the voice that moves away.
        highest = max(note.pitch for note in following)
        notes = sorted(chord, key=lambda n: (-n.pitch, n.end if highest > n.pitch else -n.end))
        for note in notes[len(free) :]:
            report.at_beat(UNDER, lane.name, note.onset, pitch_name(note.pitch))
        if has_unisons and len(notes) < len(free):
            notes = _with_unisons(notes, free)
        elif len(notes) < len(free):
            report.at_beat("Given to the upper voice, while a lower one rests", lane.name, beat)
        for line, note in zip(free, notes, strict=False):
            line.append(note)
        sounding = [
            line[-1].pitch for line in lines if line and line[-1].end > beat + _LINGERING / 2
        ]
        if any(upper <= lower for upper, lower in pairwise(sounding)):
            report.at_beat("Check which voice has which pitch, as they meet", lane.name, beat)
    names = [lane.name, *(f"{lane.name} low {n}".removesuffix(" 1") for n in range(1, count))]
    return [
        lane._replace(name=name, notes=line, onsets=onsets_of(line))
        for name, line in zip(names, lines, strict=True)
        if line
    ]


def _with_unisons(
    notes: Sequence[PlayedNote], lines: Sequence[Sequence[PlayedNote]]
) -> list[PlayedNote]:
    """Give each line one of fewer notes, so that all are sung and the lines move least."""

    def dealt(steps: tuple[int, ...]) -> list[PlayedNote]:
        return [notes[sum(step <= at for step in steps)] for at in range(len(lines))]

    def motion(way: Sequence[PlayedNote]) -> int:
        moves = zip(lines, way, strict=True)
        return sum(abs(line[-1].pitch - note.pitch) for line, note in moves if line)

    return min(map(dealt, combinations(range(1, len(lines)), len(notes) - 1)), key=motion)
