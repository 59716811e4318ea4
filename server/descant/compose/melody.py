"""A section's tune: which line answers which, then each line's rhythm and its pitches."""

from bisect import bisect_right
from collections.abc import Sequence
from fractions import Fraction
from itertools import pairwise
from random import Random
from typing import NamedTuple

from descant.compose.layout import BEAT, OFFBEAT, STRONG, Grid, LineSlot, Syllables, easy_ticks
from descant.compose.pitches import Aim, OpenNote, pitches
from descant.compose.progressions import SectionBrief
from descant.compose.rhythm import RhythmBrief, onsets
from descant.lyrics.stress import Stress
from descant.score.chords import Chord
from descant.score.model import ChordChange
from descant.score.pitch import Pitch

# In seconds.
_BREATH = 0.25
_LONGEST_HOLD = 2.6
_LONG_NOTE = 0.7


class DraftNote(NamedTuple):
    # In ticks.
    start: int
    end: int
    pitch: Pitch


class LineTune(NamedTuple):
    """The notes that one line is set to."""

    slot: LineSlot
    notes: Sequence[DraftNote]


class TuneBrief(NamedTuple):
    """All that a section's words are set to."""

    section: SectionBrief
    grid: Grid
    # From the section's first downbeat.
    chords: Sequence[ChordChange]
    # MIDI numbers: the middle of this section's tune, and the singer's limits.
    centre: int
    compass: tuple[int, int]
    # Beats of silence before the section, which a pickup may use.
    room_before: Fraction


def set_lines(
    lines: Sequence[Syllables],
    slots: Sequence[LineSlot],
    brief: TuneBrief,
    model: Sequence[LineTune],
) -> list[LineTune]:
    """Give each line a tune, as near as it can be to that of the `model`, an earlier verse."""
    writer, key, role = _TuneWriter(brief), brief.section.key, brief.section.role
    slots = [
        _trimmed(slot, line, brief.grid, is_last=slot is slots[-1] and len(slots) > 1)
        for slot, line in zip(slots, lines, strict=True)
    ]
    times = writer.time(lines, slots, model)
    tunes: list[LineTune] = []
    for index, (line, slot, spans) in enumerate(zip(lines, slots, times, strict=True)):
        is_last = index == len(lines) - 1
        source = _echoed(index, len(lines))
        echo = tunes[source] if source is not None else None
        # A second verse keeps the first's ending too; an answering line makes its own.
        keeps_ending = index < len(model) and is_last == (index == len(model) - 1)
        echo = model[index] if index < len(model) else echo
        free = 0 if keeps_ending else (len(line) + 1) // 3 if is_last or index == 1 else 0
        # A climb is a sequence: the same steps, from a higher note.
        if echo and is_last and role.climb > 1 and not keeps_ending:
            raised = [at._replace(pitch=key.at_step(at.pitch.step + 2)) for at in echo.notes]
            echo = echo._replace(notes=raised)
        open_notes = writer.open_notes(line, slot, spans, echo, free)
        chosen = pitches(open_notes, writer.aim(index, len(lines), tunes, echo), writer.random)
        notes = [DraftNote(*span, pitch) for span, pitch in zip(spans, chosen, strict=True)]
        tunes.append(LineTune(slot, [*notes[:-1], writer.released(notes[-1])]))
    return tunes


def _echoed(index: int, count: int) -> int | None:
    """The line that a line takes its tune from: A A', A A' B, A B A B', A B A B' C C' A B''."""
    if count <= 3:
        return 0 if index == 1 else None
    if index >= 4 and index == count - 1:
        return 3 if count != 5 else None
    return (None, None, 0, 1, None, 4, 0, 1)[index % 8] if index < 8 else index - 8


def _trimmed(slot: LineSlot, line: Syllables, grid: Grid, *, is_last: bool) -> LineSlot:
    """Shorten the slot of a few words in many bars, which are sung at their own pace."""
    first, last = (grid.bars.at(tick * grid.tick) for tick in slot)
    bars = last - first
    while bars > 2 and grid.bar_start(bars) > 4 * easy_ticks(line, grid):
        bars = (bars + 1) // 2
    if bars == last - first:
        return slot
    if is_last:
        return LineSlot(grid.bar_start(last - bars), slot.end)
    return LineSlot(slot.start, grid.bar_start(first + bars))


class _TuneWriter:
    def __init__(self, brief: TuneBrief) -> None:
        self._brief, self._section = brief, brief.section
        self._grid = grid = brief.grid
        self._changes = [float(change.onset / grid.tick) for change in brief.chords]
        self._breath = max(grid.quick, round(_BREATH / grid.seconds))
        self.random = Random(f"{brief.section.seed} pitches")

    def _chord_at(self, tick: float) -> Chord | None:
        at = bisect_right(self._changes, tick) - 1
        return self._brief.chords[at].chord if at >= 0 else None

    def _chords_in(self, start: int, end: int) -> tuple[Chord | None, ...]:
        within = self._changes[bisect_right(self._changes, start) :]
        return tuple(self._chord_at(tick) for tick in (start, *within[:8]) if tick < end)

    def _cadence_cost(self, tick: int) -> float:
        chord, tonic = self._chord_at(tick), self._section.key.tonic.midi % 12
        if chord is None or chord.root == tonic:
            return 0.0
        return 7.0 if tonic in chord.tones else 18.0

    def time(
        self, lines: Sequence[Syllables], slots: Sequence[LineSlot], model: Sequence[LineTune]
    ) -> list[list[tuple[int, int]]]:
        """The start and end of every note."""
        grid, section = self._grid, self._section
        starts: list[list[int]] = []
        for index, (line, slot) in enumerate(zip(lines, slots, strict=True)):
            free_from = self._breath - grid.ticks(self._brief.room_before)
            if starts:
                free_from = starts[-1][-1] + 2 * grid.quick + self._breath
            earliest = min(max(free_from, slot.start - 2 * grid.quick), slot.start)
            if not starts:
                earliest = max(earliest, 1 - grid.bar_start(1))
            source = _echoed(index, len(lines))
            echo = [] if source is None else [at - slots[source].start for at in starts[source]]
            if index < len(model):
                echo = [note.start - model[index].slot.start for note in model[index].notes]
            closes = section.closes and index == len(lines) - 1
            ending = self._cadence_cost if closes else lambda _: 0.0
            seed = f"{section.seed} {index // 4 % 2}"
            syncopation, reach = section.idiom.syncopation, section.mood.effect("reach")
            wanted = RhythmBrief(slot, earliest, ending, echo, seed, syncopation, reach)
            starts.append(onsets(line, wanted, grid))
        limits = [each[0] for each in starts[1:]] + [slots[-1].end]
        return [
            self._spans(line, each, limit, is_last=each is starts[-1])
            for line, each, limit in zip(lines, starts, limits, strict=True)
        ]

    def _spans(
        self, line: Syllables, starts: Sequence[int], limit: int, *, is_last: bool
    ) -> list[tuple[int, int]]:
        grid = self._grid
        spans = []
        for at, (start, end) in enumerate(pairwise(starts)):
            rests = line[at].pause and end - start >= 3 * grid.quick and not line[at + 1].is_held
            spans.append((start, end - grid.quick if rests else end))
        start = starts[-1]
        longest = _LONGEST_HOLD * (1.4 if is_last else 1)
        if line[-1].stress == Stress.WEAK and not is_last:
            longest /= 2
        # The section's last rest is long enough for the next one's pickup.
        leaves_room = is_last and limit - start >= 7 * grid.quick
        breath = self._breath + 2 * grid.quick if leaves_room else self._breath
        latest = min(limit - breath, start + max(round(longest / grid.seconds), grid.quick))
        ends = range(max(latest, start + grid.shortest), start + grid.shortest - 1, -1)
        tidy = (end for end in ends if grid.strength(end) >= BEAT and end - start >= 2 * grid.quick)
        return [*spans, (start, next(tidy, ends[0]))]

    def open_notes(
        self,
        line: Syllables,
        slot: LineSlot,
        spans: Sequence[tuple[int, int]],
        echo: LineTune | None,
        free: int,
    ) -> list[OpenNote]:
        """What each note of a line asks of its pitch. The last `free` notes echo nothing."""
        grid = self._grid
        echoes = _matched([start - slot.start for start, _ in spans], echo)
        open_notes = []
        for index, (syllable, (start, end)) in enumerate(zip(line, spans, strict=True)):
            strength, seconds = grid.strength(start), (end - start) * grid.seconds
            exposure = 1.3 if strength >= STRONG else 0.5 if strength > OFFBEAT else 0.15
            if seconds >= _LONG_NOTE or ((end - start) * grid.tick >= 1.5 and seconds > 0.45):
                exposure += 6
            elif end - start > grid.quick:
                exposure += 0.5
            chords = self._chords_in(start, end)
            if index == len(line) - 1:
                # It will be let go when a chord comes that it does not belong to.
                chords = self._chords_in(start, min(end, start + 2 * grid.quick))
            is_stressed = syllable.stress > Stress.FREE or strength >= STRONG
            echoed = echoes[index] if index < len(line) - free else None
            open_notes.append(OpenNote(chords, exposure, is_stressed, seconds < 0.2, echoed))
        peaks = [
            at
            for at in range(1, len(line) - 2)
            if open_notes[at].is_stressed
            and not open_notes[at - 1].is_quick
            and not open_notes[at].is_quick
        ]
        if peaks and echo is None and self.random.random() < self._section.role.leaps:
            at = max(peaks, key=lambda at: open_notes[at].exposure + 2 * self.random.random())
            open_notes[at] = open_notes[at]._replace(is_peak=True)
        return open_notes

    def aim(
        self, index: int, count: int, earlier: Sequence[LineTune], echo: LineTune | None
    ) -> Aim:
        """What one of `count` lines should aim for, given the lines before it and any it echoes."""
        brief, section = self._brief, self._section
        is_last = index == count - 1
        ending = "away" if index % 2 else "any"
        if is_last:
            ending = "tonic" if section.closes else "up" if section.role.climb else "away"
        # A line with new material moves away from the first; a climbing section always rises.
        lift = (0, 1.5 * self.random.choice((-1, 1)), 1, 0, 2.5, 2, 0, 0)[index % 8]
        lift += section.role.climb * (index / max(count - 1, 1) - 0.5)
        low, high = brief.compass
        ceiling = min(brief.centre + 6, high)
        # A tonic just under the floor is worth reaching for.
        floor = ceiling - 13 if (ceiling - 1 - section.key.tonic.midi) % 12 == 0 else ceiling - 12
        return Aim(
            section.key,
            max(floor, low),
            brief.centre + lift,
            ceiling,
            ending,
            section.idiom.pentatonic,
            min(section.idiom.chant + section.role.chant, 1),
            earlier[-1].notes[-1].pitch if earlier else None,
            [] if echo else [[note.pitch for note in tune.notes] for tune in earlier[-4:]],
            section.mood.effect("tilt"),
        )

    def released(self, note: DraftNote) -> DraftNote:
        """End a line's last note where a chord comes that it does not belong to."""
        for tick in range(note.start + self._grid.quick, note.end):
            chord = self._chord_at(tick)
            if chord and note.pitch.midi % 12 not in chord.tones:
                return note._replace(end=tick)
        return note


def _matched(starts: Sequence[int], echo: LineTune | None) -> list[Pitch | None]:
    """For each note, the echoed line's note. Lines of unequal length share their head and tail."""
    if echo is None:
        return [None] * len(starts)
    theirs = [note.pitch for note in echo.notes]
    shared = min(len(theirs), len(starts))
    # The head is what is recognised, so the difference is made up after it. An extra syllable
    # that comes early is an upbeat, though, and goes before it.
    first = echo.notes[0].start - echo.slot.start
    upbeats = min(sum(start < first for start in starts), len(starts) - shared, 2)
    head = max(shared - 2, min(shared - 1, 4))
    passing = len(starts) - shared - upbeats
    return [*[None] * upbeats, *theirs[:head], *[None] * passing, *theirs[head - shared :]]
